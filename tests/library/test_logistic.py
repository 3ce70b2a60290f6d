"""Logistic regression, against scikit-learn, linear programming and finite differences."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime, linprog
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from lessons_lib import (
    NoOptimumError,
    accuracy,
    fit_logistic,
    log_loss,
    logistic_cost,
    logistic_gradient,
    logistic_path,
    polynomial_features,
    scaled_polynomial,
    sigmoid,
)
from lessons_lib.datasets import oval_sample


@pytest.mark.parametrize("m", [80, 3000])
@pytest.mark.parametrize("lam", [0.01, 1, 1e4])
def test_the_fit_and_its_scores_match_scikit_learn(m, lam):
    x, y = oval_sample(m)
    X = polynomial_features(x, 3)
    theirs = LogisticRegression(C=1 / lam, solver="newton-cholesky", tol=1e-12).fit(X[:, 1:], y)
    theta = fit_logistic(X, y, lam)
    assert theta == pytest.approx(np.append(theirs.intercept_, theirs.coef_), abs=1e-7)
    assert log_loss(theta, X, y) == pytest.approx(
        metrics.log_loss(y, theirs.predict_proba(X[:, 1:]))
    )
    assert accuracy(theta, X, y) == theirs.score(X[:, 1:], y)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("scaled", [False, True])
def test_the_cost_is_within_1e_10_of_the_least_at_degree_10(seed, scaled):
    x, y = oval_sample(40 * (seed + 1), seed)
    X = scaled_polynomial(x, 10)(x) if scaled else polynomial_features(x, 10)
    lams = [1e-8, 1, 1e-4]
    for lam, from_path in zip(lams, logistic_path(X, y, lams)):
        for theta in (fit_logistic(X, y, lam), from_path):
            # Weak duality: these multipliers bound the least cost from below.
            misses = sigmoid(X @ theta) - y
            assert abs(misses.sum()) < 1e-9
            gap = np.sum((X[:, 1:].T @ misses + lam * theta[1:]) ** 2) / (2 * lam * len(y))
            assert gap < 1e-10


def separable(X, y):
    """Is there a θ that raises some margins and lowers none?"""
    signed = X * (2 * y - 1)[:, None]
    limits = np.repeat([0, 1], len(y))
    return (
        linprog(-signed.sum(0), np.vstack([-signed, signed]), limits, bounds=(None, None)).fun
        < -0.5
    )


@pytest.mark.parametrize("whole_numbers", [False, True])  # whole numbers put ties on the boundary
def test_no_optimum_is_reported_exactly_when_the_classes_separate(whole_numbers):
    outcomes = set()
    for seed in range(60):
        x, y = oval_sample(12 + seed, seed)
        X = polynomial_features(x.round() if whole_numbers else x, 2)
        outcomes.add(expected := separable(X, y))
        if expected:
            with pytest.raises(NoOptimumError, match="separable"):
                fit_logistic(X, y, 0)
        else:
            assert logistic_gradient(fit_logistic(X, y, 0), X, y, 0) == pytest.approx(0, abs=1e-9)
    assert outcomes == {False, True}


def test_the_gradient_matches_finite_differences():
    x, y = oval_sample(20)
    X, theta = polynomial_features(x, 2), np.random.default_rng(0).normal(size=6)
    numerical = approx_fprime(theta, logistic_cost, 1e-7, X, y, 3)
    assert logistic_gradient(theta, X, y, 3) == pytest.approx(numerical, abs=1e-6)


def test_a_confident_model_has_a_finite_cost():
    X = [[1, 1], [1, -1]]
    assert logistic_cost([0, 1000], X, [1, 0], 0) == 0
    assert logistic_cost([0, 1000], X, [0, 1], 0) == 1000
    assert sigmoid(np.array([-1000, 0, 1000])).tolist() == [0, 0.5, 1]


@pytest.mark.parametrize(("y", "cause"), [([-1, 1, 1], "0 or 1"), ([1, 1, 1], "both classes")])
def test_bad_labels(y, cause):
    with pytest.raises(ValueError, match=cause):
        fit_logistic(polynomial_features([1, 2, 3], 1), y, 1)
