"""Run a student's function on an exercise's cases, and say what is wrong with it."""

import contextlib
import copy
import inspect
import io
import re
import traceback
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from .exercise import Exercise, course_exercises
from .verdict import Status, Verdict

_TIPS = {  # what numpy's and Python's own messages mean for a beginner
    "truth value of an array": "`if` and `max` take single numbers. For a whole array, use "
    "`np.where` or `np.maximum`.",
    r"bitwise_xor|for \^": "In Python a power is `**`, not `^`.",
    "broadcast|mismatch in its core|not aligned": "Two shapes do not fit. Print them to see which. "
    "`X` has a row for each example, and the inputs come in several sizes.",
    "Singular matrix": "The matrix that you gave to the solver has no inverse.",
}


class Run(NamedTuple):
    answer: Any
    printed: str
    changed: list[int]  # the positions of the arguments that the function altered


def check(exercise: str | Exercise, function: Callable[..., Any]) -> Verdict:
    """Check a function against an exercise, or against the course's exercise of that name."""
    if isinstance(exercise, str):
        if exercise not in course_exercises():
            names = ", ".join(course_exercises())
            raise ValueError(f"There is no exercise {exercise!r}. There are: {names}.")
        exercise = course_exercises()[exercise]
    if not callable(function):
        raise ValueError("check needs the function itself: give its name, with no brackets.")
    runs = []
    for case in exercise.cases:
        try:
            runs.append(_run(function, case))
        except Exception as error:
            own_lines = traceback.format_list(traceback.extract_tb(error.__traceback__)[2:3])
            detail = "".join([*own_lines, *traceback.format_exception_only(error)])
            tip = next((tip for sign, tip in _TIPS.items() if re.search(sign, str(error))), "")
            return Verdict(exercise, "error", tip, f"{detail}\n{_inputs(exercise, case)}")
    status, message, detail = _assess(exercise, runs)
    if status == "wrong":
        message += _borrowed_variables(function)
    if printed := runs[0].printed.strip():
        detail = f"{detail}\n\nOn the first input it printed:\n{printed[:2000]}".strip()
    return Verdict(exercise, status, message, detail)


def _run(function: Callable[..., Any], case: tuple[Any, ...]) -> Run:
    arguments = copy.deepcopy(case)
    with contextlib.redirect_stdout(io.StringIO()) as printed, np.errstate(all="ignore"):
        answer = function(*arguments)
        answer = list(answer) if isinstance(answer, Iterator) else answer
    changed = [
        position
        for position, (before, after) in enumerate(zip(case, arguments))
        if isinstance(before, np.ndarray) and not _unchanged(before, after)
    ]
    return Run(answer, printed.getvalue(), changed)


def _unchanged(before: np.ndarray, after: np.ndarray) -> bool:
    """Adding a little and taking it off again counts as leaving it alone."""
    return before.shape == after.shape and np.allclose(before, after, 1e-12, 1e-12, equal_nan=True)


def _assess(exercise: Exercise, runs: list[Run]) -> tuple[Status, str, str]:
    if all(run.answer is ... for run in runs):
        return "not attempted", "Replace the `...` with your code, then run this cell again.", ""
    for run in runs:
        if run.answer is None:
            fault = "prints, but returns nothing" if run.printed else "returns nothing"
            return "mistake", f"Your function {fault}. End it with `return` and the answer.", ""
        if run.changed:
            name = exercise.parameters[run.changed[0]]
            return "mistake", f"Your function changed `{name}`, which its caller still needs.", ""
    for case, run in zip(exercise.cases, runs):
        if exercise.judge:
            if complaint := exercise.judge(run.answer, *case):
                return "mistake", complaint, _inputs(exercise, case, yours=run.answer)
        elif not _same(run.answer, expected := _run(exercise.reference, case).answer):
            detail = _inputs(exercise, case, yours=run.answer, expected=expected)
            for wrong, message in exercise.mistakes:
                if all(
                    _same(r.answer, _run(wrong, c).answer) for c, r in zip(exercise.cases, runs)
                ):
                    return "mistake", message, detail
            if (found := _form(run.answer, expected)) != (wanted := _form(expected, expected)):
                return "wrong", f"The answer should be {wanted}, but yours is {found}.", detail
            return "wrong", "Your answer differs on this input.", detail
    return "right", f"It passes on all {len(runs)} test inputs.", ""


def _form(answer: Any, expected: Any) -> str:
    """The shape of an answer, in words."""
    if isinstance(expected, tuple) and isinstance(answer, tuple | list):
        if len(answer) == len(expected):
            return ", then ".join(map(_form, answer, expected))
    try:
        array = np.asarray(answer)
        if array.dtype.kind not in "biuf":
            array = np.array([value + 0.0 for value in array.flat], float).reshape(array.shape)
    except (TypeError, ValueError):
        return f"of type {type(answer).__name__}"
    return f"an array of shape {array.shape}" if array.ndim else "a single number"


def _same(answer: Any, expected: Any) -> bool:
    """Equal up to rounding. One NaN or infinity is as good as another, to match mistakes."""
    if _form(answer, expected) != _form(expected, expected):
        return False
    if isinstance(expected, tuple):
        return all(map(_same, answer, expected))
    answer, expected = np.asarray(answer, float), np.asarray(expected, float)
    close = np.isclose(answer, expected, rtol=1e-6, atol=1e-9)
    return bool(np.all(close | ~(np.isfinite(answer) | np.isfinite(expected))))


def _borrowed_variables(function: Callable[..., Any]) -> str:
    used = inspect.getclosurevars(function).globals if inspect.isfunction(function) else {}
    names = [f"`{name}`" for name, v in used.items() if isinstance(v, np.ndarray | int | float)]
    return f" It reads {', '.join(names)} from the notebook: use its arguments." if names else ""


def _inputs(exercise: Exercise, case: tuple[Any, ...], **answers: Any) -> str:
    named = dict(zip(exercise.parameters, case)) | answers
    return "\n".join(f"{name:>8} = {_brief(value)}" for name, value in named.items())


def _brief(value: Any) -> str:
    if isinstance(value, tuple | list):
        return "[" + ", ".join(map(_brief, value[:12])) + (", …]" if len(value) > 12 else "]")
    if isinstance(value, np.ndarray):
        return _brief(value.tolist())
    if isinstance(value, float | np.number):
        return f"{value:z.6g}"
    return getattr(value, "__name__", None) or repr(value)
