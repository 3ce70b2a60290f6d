"""The maths beside scikit-learn's fastest route to the same answer, with input checks on."""

import time
import timeit
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge, ridge_regression
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from lessons_lib import cross_validate, fit_logistic, k_folds, ridge_path, scaled_polynomial
from lessons_lib.datasets import cubic_sample, oval_sample

LAMS, DEGREES = np.logspace(-4, 3, 40), range(1, 11)


def by_class(solver, A, y):
    """Every λ in one call, as so many copies of the target."""
    model = Ridge(alpha=LAMS, solver=solver).fit(A, np.tile(y[:, None], len(LAMS)))
    return np.column_stack([model.intercept_, model.coef_.reshape(len(LAMS), -1)])


def by_function(solver, A, y):
    mean, targets = A.mean(axis=0), np.tile(y[:, None] - y.mean(), len(LAMS))
    slopes = ridge_regression(A - mean, targets, LAMS, solver=solver).reshape(len(LAMS), -1)
    return np.column_stack([y.mean() - slopes @ mean, slopes])


RIDGE_ROUTES = {
    f"{name} {solver}": partial(route, solver)
    for name, route in [("Ridge", by_class), ("ridge_regression", by_function)]
    for solver in ("svd", "cholesky")
}


def their_cross_validation(route, x, y, folds):
    """By hand, which is far quicker than GridSearchCV. Lower degrees reuse the columns."""
    powers = PolynomialFeatures(max(DEGREES), include_bias=False).fit_transform(x[:, None])
    errors = np.empty((len(DEGREES), len(folds), len(LAMS)))
    for i, fold in enumerate(folds):
        rest = np.delete(np.arange(len(y)), fold)
        A = StandardScaler().fit(powers[rest]).transform(powers)
        for k in DEGREES:
            thetas = route(A[rest, :k], y[rest])
            misses = thetas[:, :1] + thetas[:, 1:] @ A[fold, :k].T - y[fold]
            errors[k - 1, i] = np.mean(misses**2, axis=1)
    return errors


def their_logistic(solver, tol, X, y, lam):
    model = LogisticRegression(C=1 / lam, solver=solver, tol=tol, max_iter=9999).fit(X[:, 1:], y)
    return np.append(model.intercept_, model.coef_)


def race(name, ours, routes, target):
    def milliseconds(job):
        time.sleep(0.25)  # the last job's BLAS threads spin for a while, and would slow this one
        number = max(1, int(0.05 / timeit.timeit(job, number=1)))
        return 1000 * min(timeit.repeat(job, number=number, repeat=2)) / number

    answer = ours()
    same = {n: job for n, job in routes.items() if np.allclose(job(), answer, 1e-4, 1e-4)}
    rounds = [  # in turns, so that a slow spell of the machine does not fall on one side
        (milliseconds(ours), min((milliseconds(job), name) for name, job in same.items()))
        for _ in range(4)
    ]
    mine, (theirs, route) = map(min, zip(*rounds))
    print(
        f"{name}: {mine:.3g} ms against {theirs:.3g} ({route}), {theirs / mine:.1f}× (≥ {target})"
    )


def at_size(m, target):
    x, y = cubic_sample(m, seed=7)
    X, folds = scaled_polynomial(x, 10)(x), k_folds(m, 5)
    routes = {name: partial(route, X[:, 1:], y) for name, route in RIDGE_ROUTES.items()}
    race(f"λ path, {m} rows", partial(ridge_path, X, y, LAMS), routes, target)
    race(
        f"cross-validation over k and λ, {m} rows",
        partial(cross_validate, x, y, LAMS, folds, degree=DEGREES),
        {n: partial(their_cross_validation, r, x, y, folds) for n, r in RIDGE_ROUTES.items()},
        target,
    )
    points, labels = oval_sample(m, seed=7)
    problem = scaled_polynomial(points, 6)(points), labels, 1.0
    routes = {
        f"{solver}, tol {tol}": partial(their_logistic, solver, tol, *problem)
        for solver in ("newton-cholesky", "newton-cg", "lbfgs")
        for tol in (1e-4, 1e-6, 1e-8)
    }
    race(f"logistic fit, {m} rows", partial(fit_logistic, *problem), routes, target)


def report():
    at_size(100, 3)
    at_size(10_000, 1)
