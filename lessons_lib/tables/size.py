"""Refuse a search that would take too long or too much memory, before it starts."""

from math import comb

from ..maths.checks import whole_number

MAX_DEGREE, MAX_ROWS, MAX_NUMBERS = 10, 200_000, 6_000_000
MAX_SIDE = 1_000  # a fit's time grows as the square of the shorter side of X


def check_size(m: int, n: int, highest_degree: int) -> int:
    """How many numbers the features hold, over all degrees up to the highest, if not too many."""
    if whole_number("The highest degree", highest_degree, 1) > MAX_DEGREE:
        raise ValueError(f"The highest degree is {highest_degree}. The limit is {MAX_DEGREE}.")
    if m > MAX_ROWS:
        raise ValueError(f"There are {m:,} rows. The limit is {MAX_ROWS:,}: use a random sample.")
    widths = [comb(n + k, k) - 1 for k in range(1, highest_degree + 1)]
    for k, width in enumerate(widths, 1):
        if m * sum(widths[:k]) > MAX_NUMBERS or min(m, width) > MAX_SIDE:
            mend = f"Lower the highest degree to {k - 1}" if k > 1 else "Use fewer rows"
            raise ValueError(
                f"Degree {highest_degree} on {n:,} features makes {widths[-1]:,} columns of {m:,} "
                f"rows, and the search needs {m * sum(widths):,} numbers in all. The limit is "
                f"{MAX_NUMBERS:,} numbers, and {MAX_SIDE:,} columns once there are over "
                f"{MAX_SIDE:,} rows. {mend}, or choose fewer features."
            )
    return m * sum(widths)
