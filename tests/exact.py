"""Ridge regression in exact fractions: an oracle that shares no code with the library."""

from fractions import Fraction

import numpy as np


def exact_ridge(X, y, lam, penalise_intercept=False):
    """Solve the normal equation by Gauss-Jordan elimination, with no rounding until the end."""
    A = np.vectorize(Fraction, otypes=[object])(np.column_stack([X, y]).astype(float))
    rows = A[:, :-1].T @ A
    for j in range(0 if penalise_intercept else 1, len(rows)):
        rows[j, j] += Fraction(lam)
    for j in range(len(rows)):
        rows[j] /= rows[j, j]
        for i in range(len(rows)):
            if i != j:
                rows[i] -= rows[i, j] * rows[j]
    return rows[:, -1].astype(float)
