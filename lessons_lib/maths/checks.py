"""Input checks, kept apart so that each formula reads as it does in the lessons."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")


def numbers(name: str, value: Any, *dimensions: int) -> np.ndarray:
    """`value` as an array of finite floats that has one of the given numbers of dimensions."""
    try:
        array = np.asarray(value)
        if array.dtype.kind == "c" or value is None:
            raise TypeError
        array = array.astype(float, copy=False)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must hold real numbers only, in rows of equal length.") from None
    if array.ndim not in dimensions:
        kinds = ("a single number", "a flat array", "a table with one row for each example")
        mend = f" Use {name}.ravel()." if array.shape[1:] == (1,) and 1 in dimensions else ""
        raise ValueError(
            f"{name} must be {kinds[dimensions[0]]}, but its shape is {array.shape}.{mend}"
        )
    if array.size == 0:
        raise ValueError(f"{name} is empty.")
    if not np.isfinite(array).all():
        where = f", first at index {np.argwhere(~np.isfinite(array))[0][0]}" if array.ndim else ""
        raise ValueError(f"{name} holds NaN or infinity{where}.")
    return array


def whole_number(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, but it is {value!r}.")
    return int(value)


def _not_negative(name: str, value: Any, dimensions: int) -> Any:
    array = numbers(name, value, dimensions)
    if array.min() < 0:
        raise ValueError(f"{name} cannot be negative, but it is {array.min():g}.")
    return array if dimensions else float(array)


def _design_matrix(value: Any) -> np.ndarray:
    X = numbers("X", value, 2)
    if (X[:, 0] != 1).any():
        raise ValueError(
            "The first column of X must be all ones, for θ₀. polynomial_features(x, 1) adds it."
        )
    return X


_BY_NAME: dict[str, Callable[[Any], Any]] = {
    "x": lambda value: numbers("x", value, 1, 2),
    "X": _design_matrix,
    "y": lambda value: numbers("y", value, 1),
    "lam": lambda value: _not_negative("λ (lam)", value, 0),
    "lams": lambda value: _not_negative("λ (lams)", value, 1),
    "alpha": lambda value: _not_negative("α (alpha)", value, 0),
    "degree": lambda value: whole_number("The degree", value, 0),
    "steps": lambda value: whole_number("The number of steps", value, 0),
    "m": lambda value: whole_number("The number of examples m", value, 1),
    "n_folds": lambda value: whole_number("The number of folds K", value, 2),
    "seed": lambda value: whole_number("The seed", value, 0),
    "theta": lambda value: numbers("theta", value, 1),
}
_SEVERAL: dict[str, Callable[[Any], Any]] = {
    "theta": lambda value: numbers("theta", value, 1, 2),
    "degree": lambda value: (
        [_BY_NAME["degree"](k) for k in value]
        if np.size(value) and np.ndim(value)
        else _BY_NAME["degree"](value)
    ),
}


def _check_together(values: dict[str, Any], labels: bool) -> None:
    name = "X" if "X" in values else "x"
    table, y, theta = values.get(name), values.get("y"), values.get("theta")
    if table is not None and y is not None and len(table) != len(y):
        raise ValueError(
            f"{name} has {len(table)} rows but y has {len(y)} values: they must match."
        )
    if table is not None and theta is not None and theta.shape[-1] != table.shape[1]:
        raise ValueError(
            f"theta has shape {theta.shape} but X has {table.shape[1]} columns: "
            "it needs one entry for each column, θ₀ first."
        )
    if "n_folds" in values and (K := values["n_folds"]) > (m := values["m"]):
        raise ValueError(f"{m} examples cannot fill K = {K} folds. K can be at most {m}.")
    if labels and y is not None and (other := y[(y != 0) & (y != 1)]).size:
        raise ValueError(f"The labels in y must be 0 or 1, but one is {other[0]:g}.")


def checked(
    *, labels: bool = False, several: str | None = None
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Check a formula's arguments by their names, and hand them on as floats.

    With `labels`, y must hold 0 and 1 only. The argument named by `several` may be a list.
    """
    checks = _BY_NAME | ({several: _SEVERAL[several]} if several else {})

    def decorate(formula: Callable[..., R]) -> Callable[..., R]:
        signature = inspect.signature(formula)
        names = list(signature.parameters)

        @functools.wraps(formula)
        def wrapper(*args: Any, **kwargs: Any) -> R:
            given = dict(zip(names, args))  # far quicker than binding, and enough for most calls
            if kwargs or len(args) != len(names) or formula.__kwdefaults__:
                try:
                    given = signature.bind(*args, **kwargs).arguments
                except TypeError:  # let Python say what is wrong: its message names the function
                    return formula(*args, **kwargs)
            values = {name: checks[name](v) if name in checks else v for name, v in given.items()}
            _check_together(values, labels)
            return formula(**values)

        return wrapper

    return decorate
