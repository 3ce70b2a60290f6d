"""Ridge regression, against exact fractions, scikit-learn and finite differences."""

import numpy as np
import pytest
from exact import exact_ridge
from scipy.optimize import approx_fprime
from sklearn.linear_model import Ridge

from lessons_lib import (
    fit_ridge,
    gradient_descent,
    linear_cost,
    linear_gradient,
    mean_squared_error,
    polynomial_features,
    ridge_path,
    shrink_factor,
)


def hard_problem(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-9, -3, 80)
    return polynomial_features(x, 10), np.sin(x) + rng.normal(0, 0.3, 80)


def random_problem(seed):
    """Tall or wide, with columns of very different sizes."""
    rng = np.random.default_rng(seed)
    m, n = rng.integers(1, 14, 2)
    x = rng.normal(1, 1, (m, n)) * 10.0 ** rng.integers(-2, 4, n)
    return polynomial_features(x, 1), rng.normal(3, 2, m)


def test_degree_10_on_raw_powers_keeps_its_digits():
    digits = []
    for X, y in map(hard_problem, range(15)):
        theta, exact = fit_ridge(X, y, 0), exact_ridge(X, y, 0)
        digits.append(-np.log10(abs(theta / exact - 1).max()))
        assert abs(X @ (theta - exact)).max() < 1e-7
    assert np.median(digits) >= 6


@pytest.mark.parametrize("lam", [1e-12, 1e-6, 1, 1e4, 1e8])
@pytest.mark.parametrize("copies", [[], [1], [10], [10, 10, 4]])
def test_every_lambda_and_copied_columns_on_raw_powers(lam, copies):
    X, y = hard_problem(0)
    X = np.column_stack([X, X[:, copies]])
    assert fit_ridge(X, y, lam) == pytest.approx(exact_ridge(X, y, lam), rel=1e-4)


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("penalise_intercept", [False, True])
def test_any_shape_matches_exact_arithmetic(seed, penalise_intercept):
    X, y = random_problem(seed)
    for lam in (0, 1e-3, 50):  # the minimum-norm answer is the limit as λ goes to 0
        theta = fit_ridge(X, y, lam, penalise_intercept=penalise_intercept)
        exact = exact_ridge(X, y, lam or 1e-40, penalise_intercept)
        assert theta == pytest.approx(exact, rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("m", [40, 5000])
def test_copies_share_the_work_and_a_constant_column_gets_none(m):
    x = np.random.default_rng(0).normal(size=m)
    X = np.column_stack([np.ones(m), x, -2 * x + 5, np.full(m, 1e9 / 3), np.zeros(m)])
    assert fit_ridge(X, 1 + 5 * x, 0) == pytest.approx([11, 1, -2, 0, 0], abs=1e-9)


def test_no_features_gives_the_mean():
    assert fit_ridge(np.ones((3, 1)), [1, 2, 6], 1) == pytest.approx([3])
    assert fit_ridge([[1, 7], [1, 7]], [1, 3], 0) == pytest.approx([2, 0])


def test_integer_x_does_not_overflow():
    x = np.arange(100, 300, 10)
    X = polynomial_features(x, 10)
    assert X[-1, -1] == pytest.approx(290.0**10)
    assert X @ fit_ridge(X, x % 7, 1) == pytest.approx(X @ exact_ridge(X, x % 7, 1), abs=1e-6)


@pytest.mark.parametrize("m", [30, 3000])
def test_the_path_matches_scikit_learn_and_shrinks(m):
    rng = np.random.default_rng(m)
    X, y = polynomial_features(rng.normal(size=(m, 3)), 2), rng.normal(size=m)
    lams = np.logspace(-3, 5, 9)
    path = ridge_path(X, y, lams)
    for lam, theta in zip(lams, path):
        theirs = Ridge(alpha=lam).fit(X[:, 1:], y)
        assert theta == pytest.approx(np.append(theirs.intercept_, theirs.coef_))
    assert (np.diff(np.linalg.norm(path[:, 1:], axis=1)) < 0).all()
    assert (np.diff(mean_squared_error(path, X, y)) > 0).all()


def test_the_cost_by_hand():
    X, y = [[1, 0], [1, 1], [1, 3]], [2, 1, 4]
    assert mean_squared_error([1, 2], X, y) == pytest.approx((1 + 4 + 9) / 3)
    assert linear_cost([1, 2], X, y, 4) == pytest.approx((14 + 4 * 4) / 6)


@pytest.mark.parametrize("seed", range(5))
def test_the_gradient_matches_finite_differences(seed):
    rng = np.random.default_rng(seed)
    X, y, theta = polynomial_features(rng.normal(size=9), 3), rng.normal(size=9), rng.normal(size=4)
    numerical = approx_fprime(theta, linear_cost, 1e-7, X, y, 3)
    assert linear_gradient(theta, X, y, 3) == pytest.approx(numerical, abs=1e-4)


def test_descent_arrives_or_stops_before_it_overflows():
    X, y = polynomial_features([-1, 0, 1, 2], 1), [1, 0, 3, 4]
    path = gradient_descent([0, 0], X, y, 0.3, 2, 200)
    assert len(path) == 201 and path[-1] == pytest.approx(exact_ridge(X, y, 2))
    path = gradient_descent([0, 0], X, y, 30, 2, 10_000)
    assert len(path) < 100 and np.isfinite(linear_cost(path[-1], X, y, 2))
    assert (shrink_factor(0.05, 10, 10), shrink_factor(0.01, 1, 10)) == (0.95, 0.999)
