"""From a table to x and y, with a note of everything that was left out or recoded."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .reading import find, read_table

if TYPE_CHECKING:
    import pandas as pd

FEWEST = 10  # rows, and rows of each class
GAP_CODES = {-99, *(sign * (10**digits - 1) for sign in (-1, 1) for digits in range(3, 10))}


class Examples(NamedTuple):
    """x keeps its gaps, as NaN. `classes` says what y = 0 and 1 mean, and is empty otherwise."""

    x: np.ndarray
    y: np.ndarray
    names: list[str]
    classes: list[str]
    notes: list[str]


def read_examples(path: str | Path, target: str, features: Sequence[str] | None = None) -> Examples:
    """Read a file with `read_table`. With no `features`, use every column that can serve."""
    features = [features] if isinstance(features, str) else features
    table = read_table(path, None if features is None else [target, *features])
    target = find(target, table)
    if features is not None and target in [find(name, table) for name in features]:
        raise ValueError(f"{target!r} is the target, so it cannot be a feature too.")
    notes = [f"The file has {len(table):,} rows."]
    if summed := _summed(table):
        notes.append(f"Left out the last row: it is a total, as in column {summed[0]!r}.")
        table = table.iloc[:-1]
    counters = [name for name in table if features is None and _counts_rows(table[name])]
    if lost := table[target].isna().sum():
        notes.append(f"Left out {lost:,} of them, in which {target!r} is missing.")
    table = table.dropna(subset=[target])
    y, classes = _target(table[target])
    if classes:
        notes.append(f"In {target!r}, {classes[0]!r} is 0 and {classes[1]!r} is 1.")
    kept = {}
    for name in table.columns.drop(target):
        column, values = _coded(table[name])
        if column.nunique() < 2:
            notes.append(f"Left out {name!r}: it is {'constant' if column.count() else 'empty'}.")
        elif column.dtype != float:
            cell = table[name].dropna().iloc[0]
            mend = " If it is a quantity, remove the units." if _has_units(cell) else ""
            notes.append(f"Left out {name!r}: it is text, such as {cell!r}.{mend}")
        elif name in counters:
            notes.append(
                f"Left out {name!r}: it rises by 1 a row. To use it, list it as a feature."
            )
        else:
            kept[name] = column
            if values:
                notes.append(f"In {name!r}, {values[0]!r} is 0 and {values[1]!r} is 1.")
            if gaps := column.isna().sum():
                notes.append(f"{name!r} is missing in {gaps:,} of {len(y):,} rows, to be filled.")
    if not kept:
        raise ValueError(" ".join(["No column of numbers is left to predict from.", *notes]))
    if repeats := table.duplicated().sum():
        notes.append(f"Kept {repeats:,} row(s) with the same values as an earlier row.")
    for name in table[[target, *kept]].select_dtypes(float).columns:
        column = table[name]
        for code in sorted(GAP_CODES & {column.min(), column.max()}):
            found = f"{name!r} is {code:.0f} in {(column == code).sum():,} row(s)"
            notes.append(f"Warning: {found}. If that marks a gap, empty those cells.")
    return Examples(np.column_stack(list(kept.values())), y, list(kept), classes, notes)


def _summed(table: pd.DataFrame) -> list[str]:
    """The columns that end in their own sum, to within rounding, if that is hardly chance."""
    numbers = table.select_dtypes(float)
    above, last = numbers.iloc[:-1], numbers.iloc[-1]
    ratios = (last.abs() / above.abs().max())[np.isclose(above.sum(), last, rtol=0.01, atol=0)]
    ratios = ratios[ratios > 1]
    return list(ratios.index) if len(ratios) > 1 or (ratios > 3).any() else []


def _has_units(cell: str) -> bool:
    return bool(re.fullmatch(r"-?[$£€] ?-?[\d., ]+|-?[\d., ]+[^\d]{1,5}", cell))


def _counts_rows(column: pd.Series) -> bool:
    return column.dtype == float and bool((np.diff(column) == 1).all())


def _coded(column: pd.Series) -> tuple[pd.Series, list[str]]:
    """Text with two values as 0 and 1, and those values. Capitals make no difference."""
    if column.dtype == float:
        return column, []
    column = column.map(str.lower, na_action="ignore")
    if len(values := sorted(column.dropna().unique())) != 2:
        return column, []
    return column.map({values[0]: 0, values[1]: 1}).astype(float), values


def _target(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    name = f"The target {column.name!r}"
    if len(column) < FEWEST:
        raise ValueError(f"{name} has a value in {len(column)} rows. It needs {FEWEST} or more.")
    column, classes = _coded(column)
    counts = column.value_counts().sort_index()
    if len(counts) == 1:
        raise ValueError(f"{name} is the same in every row, so there is nothing to predict.")
    if column.dtype != float:
        some = ", ".join(f"{value!r} ({count:,})" for value, count in counts.nlargest(5).items())
        raise ValueError(
            f"{name} is text with {len(counts):,} different values, among them {some}. "
            "It must hold plain numbers, with no units, or just two values such as yes and no."
        )
    if len(counts) > 2:
        return column.to_numpy(), []
    classes = classes or [f"{value:.15g}" for value in counts.index]
    if counts.min() < FEWEST:
        raise ValueError(
            f"{name} is {classes[counts.argmin()]!r} in only {counts.min()} row(s). "
            f"Each class needs {FEWEST} or more."
        )
    return (column == counts.index[1]).to_numpy(float), classes


def plain(value: float, figures: int = 3) -> str:
    """A number to so many significant figures, written as 28,400 and not as 2.84e+04."""
    return f"{float(f'{value:.{figures}g}'):,.15g}"


def learn_filling(x: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """Learn each column's mean from x. Returns the function that puts them in the gaps."""
    means = np.nansum(x, axis=0) / np.maximum(np.sum(~np.isnan(x), axis=0), 1)
    return lambda inputs: np.where(np.isnan(inputs), means, inputs)
