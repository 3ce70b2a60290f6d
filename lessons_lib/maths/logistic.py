"""Regularised logistic regression: J = mean log-loss + λ/(2m) Σ θⱼ², leaving out θ₀."""

import numpy as np

from .checks import checked
from .decomposition import decompose


class NoOptimumError(ValueError):
    """The classes are separable and λ = 0, so every θ is beaten by a larger one."""


def sigmoid(z: np.ndarray) -> np.ndarray:
    """1 / (1 + e^−z), written so that no z overflows."""
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


@checked(labels=True, several="theta")
def log_loss(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The mean of −log(the probability given to the right label), one for each row of theta."""
    z = theta @ X.T
    return np.mean(np.logaddexp(0, np.where(y == 1, -z, z)), axis=-1)


@checked(labels=True, several="theta")
def accuracy(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The share of examples on the right side of the boundary, one for each row of theta."""
    return np.mean((theta @ X.T > 0) == y, axis=-1)


@checked(labels=True)
def logistic_cost(theta: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float) -> float:
    """The log-loss plus the penalty."""
    return log_loss(theta, X, y) + lam * np.sum(theta[1:] ** 2) / (2 * len(y))


@checked(labels=True)
def logistic_gradient(theta: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """The slope of `logistic_cost` along each parameter."""
    gradient = X.T @ (sigmoid(X @ theta) - y)
    gradient[1:] += lam * theta[1:]
    return gradient / len(y)


@checked(labels=True)
def logistic_path(X: np.ndarray, y: np.ndarray, lams: np.ndarray) -> np.ndarray:
    """One row of θ for each λ. Each fit starts from that of the next larger λ."""
    return _solve(X, y, lams)


@checked(labels=True)
def fit_logistic(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """The θ of least cost. Raises NoOptimumError for separable classes at λ = 0."""
    return _solve(X, y, np.array([lam]))[0]


def _solve(X: np.ndarray, y: np.ndarray, lams: np.ndarray) -> np.ndarray:
    if y.min() == y.max():
        raise ValueError(f"Every label in y is {y[0]:g}. A fit needs examples of both classes.")
    # Fit on uncorrelated features U, where Newton's equations keep their digits, then turn back.
    mean = X[:, 1:].mean(axis=0)
    U, s, Vt = decompose(X[:, 1:], mean)
    signed = np.ones((len(s) + 1, len(y)))
    signed[1:] = U.T
    signed *= 2 * y - 1
    w = np.zeros(len(signed))
    path = np.empty((len(lams), len(w)))
    for i in np.argsort(-lams):
        path[i] = w = _newton(signed, np.append(0, lams[i] / s**2), w)
    slopes = path[:, 1:] / s @ Vt
    return np.column_stack([path[:, 0] - slopes @ mean, slopes])


def _newton(signed: np.ndarray, penalty: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Minimise Σ log(1 + e^−margin) + Σ penalty·w²/2, where the margins are w @ signed."""

    def measure(w: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        margins = w @ signed  # positive where an example is on its own side of the boundary
        losses = np.maximum(-margins, 0) + np.log1p(np.exp(-abs(margins)))
        return losses.sum() + penalty @ w**2 / 2, margins, losses

    cost, margins, losses = measure(w)
    unpenalised, weighted = not penalty.any(), np.empty_like(signed)
    for _ in range(1000):
        if unpenalised and margins.min() > 0:
            raise NoOptimumError(_SEPARABLE)
        doubt = -np.expm1(-losses)  # the probability given to the wrong label
        downhill = signed @ doubt - penalty * w
        np.multiply(signed, np.sqrt(doubt * np.exp(-losses)), out=weighted)
        hessian = weighted @ weighted.T
        hessian.flat[:: len(w) + 1] = hessian.diagonal() * (1 + 1e-15) + penalty
        step = np.linalg.solve(hessian, downhill)
        gain = downhill @ step  # twice what the cost has left to lose
        if abs(gain) <= 1e-11 * cost:
            # Near a true optimum the steps die away. With classes that are separable but for
            # examples on the boundary, each step still adds 1 to some margin, for ever.
            if not unpenalised or (step @ signed).max() < 0.5:
                return w + step
            if abs(gain) <= 1e-14 * cost:
                raise NoOptimumError(_SEPARABLE)
        for halvings in range(60):
            trial = w + step / 2**halvings
            lower, margins, losses = measure(trial)
            if lower <= cost * (1 + 1e-14) - 1e-4 * abs(gain) / 2**halvings:
                break
        else:
            break
        w, cost = trial, lower
    raise ValueError("The logistic fit did not converge. Scale the features, or raise λ.")


_SEPARABLE = (
    "The classes are separable, so at λ = 0 the cost has no minimum: it keeps falling as θ grows. "
    "Use λ > 0."
)
