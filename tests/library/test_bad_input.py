"""Every formula refuses bad input in plain words, and changes nothing that it is given."""

import inspect

import numpy as np
import pytest

import lessons_lib
from lessons_lib import cross_validate, k_folds, polynomial_features, split

x = np.array([0.0, 1, 2, 3, 4, 5])
GOOD = {
    "x": x,
    "X": polynomial_features(x, 1),
    "y": np.array([0.0, 1, 0, 1, 1, 0]),
    "theta": np.array([1.0, 2]),
    "lam": 1,
    "lams": np.array([1.0, 2]),
    "alpha": 0.1,
    "degree": 2,
    "steps": 3,
    "m": 4,
    "n_folds": 2,
    "folds": [np.array([0, 1, 2]), np.array([3, 4, 5])],
}
BAD = [
    ("lam", -1, "cannot be negative"),
    ("lam", np.nan, "NaN"),
    ("lam", [1, 2], "a single number"),
    ("lam", None, "real numbers"),
    ("lams", [1, -1], "cannot be negative"),
    ("alpha", -0.1, "cannot be negative"),
    ("y", GOOD["y"][:, None], r"y\.ravel\(\)"),
    ("y", GOOD["y"][1:], "must match"),
    ("y", [0, 1, np.nan, 1, 0, 1], "index 2"),
    ("y", list("abcdef"), "real numbers"),
    ("X", GOOD["X"][:, ::-1], "all ones"),
    ("X", x, "a table"),
    ("X", np.ones((0, 2)), "empty"),
    ("X", [[1, 2], [1]], "equal length"),
    ("X", GOOD["X"] + [0, np.inf], "infinity"),
    ("x", [], "empty"),
    ("x", x + 1j, "real numbers"),
    ("theta", [1, 2, 3], "one entry for each column"),
    ("theta", [[1], [2]], "shape"),
    ("degree", 2.5, "whole number"),
    ("degree", -1, "whole number"),
    ("m", 0, "whole number"),
    ("n_folds", 1, "2 or more"),
    ("n_folds", 5, "at most 4"),
    ("folds", 3, "k_folds"),
    ("folds", [np.array([0, 1, 2]), np.array([2, 3, 4, 5])], "just once"),
]
FORMULAS = {
    function: [name for name in inspect.signature(function).parameters if name in GOOD]
    for function in map(vars(lessons_lib).get, lessons_lib.__all__)
    if inspect.isfunction(function) and ".maths." in function.__module__
    if function is not lessons_lib.sigmoid
}


@pytest.mark.parametrize(("name", "value", "cause"), BAD)
def test_each_formula_names_the_cause(name, value, cause):
    takers = {function: names for function, names in FORMULAS.items() if name in names}
    assert takers
    for function, names in takers.items():
        with pytest.raises(ValueError, match=cause):
            function(**{n: GOOD[n] for n in names} | {name: value})


@pytest.mark.parametrize("function", FORMULAS)
def test_arguments_and_global_random_state_are_left_alone(function):
    def state():
        return repr((GOOD, np.random.get_state()))  # noqa: NPY002

    before = state()
    function(**{name: GOOD[name] for name in FORMULAS[function]})
    assert state() == before


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: polynomial_features(np.ones((100, 50)), 6), "32,468,436 columns.*limit"),
        (lambda: polynomial_features([1e200], 2), "too large"),
        (lambda: lessons_lib.fit_ridge([[1, 1e200], [1, 0]], [1, 2], 1), "too large"),
        (lambda: lessons_lib.scaled_polynomial(x, 2)(np.ones((3, 2))), "learnt on 3 columns"),
        (lambda: split(x, x, 6), "none to hold out"),
        (lambda: cross_validate(x, x, [1], k_folds(6, 2), model="lasso"), "ridge"),
        (lambda: cross_validate(x, x > 4, [1], k_folds(6, 2), model="logistic"), "one class"),
    ],
)
def test_other_refusals(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
