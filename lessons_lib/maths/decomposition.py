"""The singular value decomposition on which both ridge and logistic fits stand."""

import numpy as np

EPSILON = np.finfo(float).eps


def decompose(A: np.ndarray, mean: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """U, s, Vt with A − mean = U diag(s) Vt, less the directions that are only rounding error.

    Raw powers differ in size by many factors of ten, and a small column is not a redundant one.
    So the rank is decided with every column at length 1, and the sizes are put back afterwards.
    """
    lengths = np.sqrt(np.einsum("ij,ij->j", A, A))
    longest, precision = lengths.max(initial=0), max(*A.shape, 10) * EPSILON
    if longest == np.inf:
        raise ValueError("X holds numbers too large to square. Scale the features first.")
    if longest <= 4 * lengths.min(initial=np.inf):  # as for scaled features: one SVD will do
        U, s, Vt = np.linalg.svd(A - mean, full_matrices=False)
        rank = np.count_nonzero(s > precision * s.max(initial=longest))
        return U[:, :rank], s[:rank], Vt[:rank]
    lengths[lengths == 0] = 1
    U, s, Vt = np.linalg.svd((A - mean) / lengths, full_matrices=False)
    rounding = precision * s.max(initial=1)
    rank = np.count_nonzero(s > rounding)
    columns = s[:rank, None] * Vt[:rank]
    if 0 < rank < len(lengths):
        columns, group, share = _merge_copies(columns, lengths, rounding)
    else:
        columns, group, share = columns * lengths, np.arange(len(lengths)), np.ones(len(lengths))
    order = np.argsort(-abs(columns).sum(axis=0))  # largest first: the small keep their digits
    V, s, Wt = np.linalg.svd(columns[:, order].T, full_matrices=False)
    return U[:, :rank] @ Wt.T, s, V[np.argsort(order)[group]].T * share


def _merge_copies(
    columns: np.ndarray, lengths: np.ndarray, rounding: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Merge columns that are multiples of one another, and leave out those that are constant.

    Otherwise the rounding between two copies of a huge column could pass for a small feature.
    Returns the merged columns at full size, and each original's merged column and share of it.
    """
    sizes = np.linalg.norm(columns, axis=0)
    kept = np.flatnonzero(sizes > rounding / np.sqrt(len(sizes)))
    # Copies have the same shadow on any one direction, so sorting by it makes them neighbours.
    shadow = np.cos(np.arange(len(columns))) @ columns[:, kept] / sizes[kept]
    order = np.argsort(abs(shadow))
    kept, signed = kept[order], np.copysign(sizes[kept], shadow)[order]
    directions = columns[:, kept] / signed
    new = np.append(True, np.linalg.norm(np.diff(directions), axis=0) > 10 * rounding)
    group, share = np.zeros(len(sizes), int), np.zeros(len(sizes))
    group[kept], share[kept] = np.cumsum(new) - 1, signed * lengths[kept]
    totals = np.sqrt(np.bincount(group, share**2))
    return directions[:, new] * totals, group, share / totals[group]
