"""`read_table`: which columns are numbers, and what the points and commas in them mean."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .cells import name_columns, read_rows, tidy

if TYPE_CHECKING:
    import pandas as pd

MISSING = ["", "?", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"]
_SPACERS = " '’\u00a0\u202f"
_THOUSANDS = {".": "," + _SPACERS, ",": "." + _SPACERS}  # for each decimal mark
_NUMBER = {
    mark: re.compile(
        rf"[-+−]?(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+|[1-9]\d?\d?(?:[{thousands}]\d{{3}})+"
        rf"(?:[{mark}]\d*)?)(?:[eE](?:-\d+|\+?0?\d\d?))?"
    ).fullmatch
    for mark, thousands in _THOUSANDS.items()
}


def read_table(path: str | Path, columns: Sequence[str] | None = None) -> pd.DataFrame:
    """A CSV file, or some of its columns, as floats and text, with NaN where a value is missing.

    Where the file could mean two things, a ValueError says where, and how to mend it.
    """
    import pandas as pd

    rows, separator = read_rows(Path(path).expanduser())
    cells = pd.DataFrame(name_columns(rows), index=list(rows)[1:], dtype=object)
    wanted = list(cells.columns) if columns is None else [find(name, cells) for name in columns]
    filled = {name: cells[name][~cells[name].isin(MISSING)] for name in cells.columns}
    fits = {name: [m for m in ".," if all(map(_NUMBER[m], filled[name].array))] for name in filled}
    shown = {marks[0] for marks in fits.values() if len(marks) == 1}
    table = {name: _convert(filled[name], fits[name], shown, separator) for name in wanted}
    return pd.DataFrame(table, index=cells.index).reset_index(drop=True)


def find(name: str, table: pd.DataFrame) -> str:
    """The table's spelling of a column's name."""
    if (found := tidy(str(name))) not in table.columns:
        names = ", ".join(map(repr, table.columns))
        raise ValueError(f"There is no column {name!r}. The columns are {names}.")
    return found


def _convert(cells: pd.Series, marks: list[str], shown: set[str], separator: str) -> pd.Series:
    """`marks` are the decimal marks that suit this column. Other columns insist on `shown`."""
    if not marks:
        _refuse_spoilt_numbers(cells)
        return cells
    mark = marks[0]
    if len(marks) == 2 and len(doubtful := cells[cells.str.contains("[.,]")]):
        if len(shown) == 1 and separator not in shown:
            (mark,) = shown
        elif shown or separator != "," or cells.str.contains(",").any():
            raise ValueError(
                f"{_place(doubtful)}, whose mark could be a decimal mark or separate thousands. "
                "Save the file without thousands separators. If these are decimals, add a 0 to "
                "the end of one of them."
            )
    plain = str.maketrans(f"−{mark}", "-.", _THOUSANDS[mark])
    try:
        return (cells if mark == "." else cells.str.translate(plain)).astype(float)
    except ValueError:  # only now is the slow clean-up needed
        return cells.str.translate(plain).astype(float)


def _refuse_spoilt_numbers(cells: pd.Series) -> None:
    """A column that is half numbers, or more, is taken for a column of numbers."""
    point, comma = (cells.map(_NUMBER[mark]).notna() for mark in ".,")
    if (point | comma).all():
        odd = cells[~point] if point.sum() >= comma.sum() else cells[~comma]
        raise ValueError(f"{_place(odd)}, but other rows use the other decimal mark. Keep to one.")
    if (point | comma).mean() >= 0.5:
        text = cells[~(point | comma)]
        raise ValueError(
            f"{_place(text)}, which is not a number ({len(text):,} such in the column). Correct "
            "the cell, empty it if the value is missing, or choose columns other than this one."
        )


def _place(cells: pd.Series) -> str:
    return f"In row {cells.index[0]} of the file, column {cells.name!r} holds {cells.iloc[0]!r}"
