"""What must hold in every notebook."""

import itertools
import re
import warnings

import pytest
from lesson_runner import NUMBERS, Lesson, lesson

from lessons_lib import check
from lessons_lib.exercises.exercise import course_exercises
from lessons_lib.exercises.verdict import Verdict
from lessons_lib.explorer.widget import Explorer

every_lesson = pytest.mark.parametrize("number", NUMBERS)


def drive(explorer, **values):
    """Set the controls as a user would, and return the frame."""
    for name, value in values.items():
        explorer.controls[name].value = value
    assert explorer.error is None, f"{explorer} at {values}: {explorer.error!r}"
    assert not re.search(r"\b(nan|inf)\b", explorer.frame.text), f"{explorer} at {values}"
    return explorer.frame


@every_lesson
def test_each_control_works_over_its_range_and_at_the_corners(number):
    run = lesson(number)
    assert run.explorers
    for index, explorer in enumerate(run.explorers):
        start = {name: control.value for name, control in explorer.controls.items()}
        ranges = {name: run.values(index, name) for name in start}
        with warnings.catch_warnings(action="error"):
            for name, values in ranges.items():
                pictures = {drive(explorer, **start | {name: value}).elements for value in values}
                assert len(pictures) > len(values) / 2, f"{name} hardly changes {explorer}"
            for corner in itertools.product(*((v[0], v[-1]) for v in ranges.values())):
                drive(explorer, **dict(zip(ranges, corner)))
        assert not explorer.scene._altered, f"{explorer} redraws its background, which is slow"
        assert drive(explorer, **start) == run.first_frames[index], "a later cell changed it"


@every_lesson
def test_cells_can_be_run_again_in_reverse_order(number):
    run = Lesson(number)
    for source, (printed, result) in reversed(list(zip(run.code, run.outputs))):
        printed_again, result_again = run.run(source)
        assert printed_again == printed, source
        if isinstance(result, Explorer):
            assert result_again.frame == result.frame, source


@every_lesson
def test_stubs_are_open_and_solutions_pass_when_pasted_in(number):
    run = lesson(number)
    verdicts = [result for _, result in run.outputs if isinstance(result, Verdict)]
    assert len(verdicts) in ((1,) if number == "00" else (2, 3))
    for verdict in verdicts:
        assert verdict.status in ("not attempted", "mistake")  # the second for a bug to find
        notebook = dict(run.variables)
        exec(verdict.exercise.solution, notebook)
        pasted = notebook[verdict.exercise.reference.__name__]
        assert check(verdict.exercise, pasted).status == "right"


def test_every_exercise_is_in_a_lesson():
    code = "\n".join(source for number in NUMBERS for source in lesson(number).code)
    assert set(re.findall(r'check\("(\w+)"', code)) == set(course_exercises())


@every_lesson
def test_saved_with_pictures_and_their_text_alternatives(number):
    run = lesson(number)
    saved = run.path.read_text(encoding="utf-8")
    assert "widget-view" not in saved and "widget-state" not in saved
    outputs = [output for cell in run.cells for output in cell.get("outputs", [])]
    assert not any(output.get("name") == "stderr" for output in outputs)
    assert not any("image/png" in output.get("data", {}) for output in outputs), "use show()"
    pages = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    assert pages.count("lessons-still") == len(run.explorers)
    assert len(re.findall(r'<img alt="[^"]{30,}"', pages)) == pages.count("<img")


@every_lesson
def test_links_lead_somewhere_and_cells_are_tagged(number):
    run = lesson(number)
    for target in re.findall(r"\]\(([^)]+)\)", run.prose):
        assert (run.path.parent / target).exists()
    for cell in run.cells:
        tags = cell.metadata.get("tags", [])
        if "<details>" in cell.source or "**Predict.**" in cell.source:
            assert "question" in tags, cell.source
        if cell.source.startswith("**Exercise") or re.search(r'^check\("', cell.source, re.M):
            assert "exercise" in tags, cell.source


@pytest.mark.parametrize(
    ("number", "old", "new"),
    [
        *(
            (number, "15, 433, 1", new)
            for number in ("01", "02")
            for new in ("3, 1, 0", "200, 7, 10")
        ),
        *(("05", "SEED = 80, 0", new) for new in ("SEED = 12, 3", "SEED = 400, 1")),
        *(("07", "SEED = 25, 103", new) for new in ("SEED = 10, 1", "SEED = 40, 2")),
        *(("08", "NOISE = 12, 1", new) for new in ("NOISE = 4, 0", "NOISE = 50, 5")),
        ("09", "NOISE = 1 ", "NOISE = 6 "),
        *(("10", "15, 433, 0.1", new) for new in ("5, 1, 0.1", "60, 2, 0.2", "15, 433, 0.02")),
    ],
)
def test_an_edited_sample_size_seed_or_noise_still_runs(number, old, new):
    run = Lesson(number, {old: new})
    for index, explorer in enumerate(run.explorers):
        ends = {name: run.values(index, name) for name in explorer.controls}
        with warnings.catch_warnings(action="error"):
            for corner in itertools.product(*((v[0], v[-1]) for v in ends.values())):
                drive(explorer, **dict(zip(ends, corner)))
