"""Each declared exercise: its reference passes, and each known mistake gets its own message."""

import pytest

from lessons_lib import check
from lessons_lib.exercises.exercise import course_exercises

every_exercise = pytest.mark.parametrize("name", course_exercises())


@every_exercise
def test_the_reference_is_right_and_a_stub_is_not_attempted(name):
    exercise = course_exercises()[name]
    assert check(name, exercise.reference).status == "right"
    assert check(name, lambda *arguments: ...).status == "not attempted"
    assert len(exercise.hints) >= 2 and len(exercise.mistakes) >= 2


@every_exercise
def test_each_mistake_is_named(name):
    for mistake in course_exercises()[name].mistakes:
        verdict = check(name, mistake.function)
        assert (verdict.status, verdict.message) == ("mistake", mistake.message)


@every_exercise
@pytest.mark.parametrize("answer", [None, "12", 12345.6, [], [[1, 2], [3]], {}, print, (1, 2, 3)])
def test_a_senseless_answer_gets_a_verdict(name, answer):
    verdict = check(name, lambda *arguments: answer)
    assert verdict.status in ("mistake", "wrong")
    assert verdict.message
