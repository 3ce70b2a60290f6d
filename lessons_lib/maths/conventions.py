"""Other ways to write the penalty's strength, turned into this course's λ."""


def lam_from_a(a: float) -> float:
    """λ for the cost (sum of squared misses) + (a/2) Σ w²."""
    return a / 2


def lam_from_C(C: float) -> float:
    """λ for the cost C · (sum of squared misses) + ½ Σ w²."""
    return 1 / (2 * C)
