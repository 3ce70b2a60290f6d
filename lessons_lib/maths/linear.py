"""Regularised linear regression: J = (‖Xθ − y‖² + λ Σ θⱼ²) / 2m, where the sum leaves out θ₀."""

import numpy as np

from .checks import checked
from .decomposition import decompose


@checked(several="theta")
def mean_squared_error(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The mean squared miss. Given one row of theta for each fit, it gives one error for each."""
    misses = theta @ X.T - y  # for a single theta, the same as X @ theta - y
    return np.mean(misses**2, axis=-1)


@checked()
def linear_cost(theta: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float) -> float:
    """The squared misses plus the penalty, over 2m."""
    misses = X @ theta - y
    penalty = lam * np.sum(theta[1:] ** 2)
    return (np.sum(misses**2) + penalty) / (2 * len(y))


@checked()
def linear_gradient(theta: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """The slope of `linear_cost` along each parameter."""
    gradient = X.T @ (X @ theta - y)
    gradient[1:] += lam * theta[1:]
    return gradient / len(y)


def _solve(X: np.ndarray, y: np.ndarray, lams: np.ndarray) -> np.ndarray:
    """Centring takes θ₀ out of the problem: the fit passes through the means."""
    x_mean, y_mean = X[:, 1:].mean(axis=0), y.mean()
    slopes = _shrunken(X[:, 1:], x_mean, y - y_mean, lams)
    return np.column_stack([y_mean - slopes @ x_mean, slopes])


def _shrunken(A: np.ndarray, mean: np.ndarray, y: np.ndarray, lams: np.ndarray) -> np.ndarray:
    """Along each direction of the SVD, ridge replaces least squares' 1/s by s/(s² + λ)."""
    U, s, Vt = decompose(A, mean)
    return (s / (s**2 + lams[:, None]) * (y @ U)) @ Vt


@checked()
def ridge_path(X: np.ndarray, y: np.ndarray, lams: np.ndarray) -> np.ndarray:
    """One row of θ for each λ, all from one decomposition."""
    return _solve(X, y, lams)


@checked()
def fit_ridge(
    X: np.ndarray, y: np.ndarray, lam: float, *, penalise_intercept: bool = False
) -> np.ndarray:
    """The θ of least cost. Where λ = 0 leaves a choice, the one with the smallest slopes."""
    if penalise_intercept:
        return _shrunken(X, np.zeros(X.shape[1]), y, np.array([lam]))[0]
    return _solve(X, y, np.array([lam]))[0]
