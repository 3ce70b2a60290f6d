"""From a file to named columns of text. Whatever is not a plain table is refused."""

import csv
import re
import unicodedata
from collections import Counter
from itertools import islice
from pathlib import Path

MAX_BYTES, MAX_CELLS, MAX_COLUMNS = 150_000_000, 8_000_000, 5_000
_TOO_LARGE = "The file has {:,} {}, and the limit is {:,}. Save a smaller part of it."
_NUMERAL = re.compile(r"[-+−]?[\d.,]*\d([eE][-+]?\d+)?").fullmatch
_TOTALS = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


def tidy(name: str) -> str:
    """A column's name as it would be typed: single spaces, and one spelling of each accent."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def read_rows(path: Path) -> tuple[dict[int, list[str]], str]:
    """The cells of each row that is not empty, under its line number, and their separator."""
    text = _text(path)
    separator = max("\t;|,", key=lambda mark: _regularity(text, mark))  # the first wins a tie
    if (count := text.count(separator) + text.count("\n")) > MAX_CELLS:
        raise ValueError(_TOO_LARGE.format(count, "cells", MAX_CELLS))
    text = re.sub(rf'" +(?=[{separator}\n]|\Z)', '"', text)
    lines = (match[0] for match in re.finditer(r".*\n?", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = {}, 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                rows[line] = cells
            line = reader.line_num + 1
    except csv.Error:
        raise ValueError(
            f'Line {line} has a quotation mark (") that is not closed at the end of its cell. '
            "Close it or delete it, and separate the cells by commas, semicolons or tabs."
        ) from None
    if len(rows) < 2:
        raise ValueError(f"{path.name} needs a line of column names, then a line for each example.")
    return _without_titles(rows), separator


def _without_titles(rows: dict[int, list[str]]) -> dict[int, list[str]]:
    """Drop leading lines of one cell, if what follows is plainly a header and its rows."""
    top = next((line for line, row in rows.items() if sum(map(bool, row)) > 1), 0)
    below = {line: row for line, row in rows.items() if line >= top}
    header, *body = below.values()
    regular = len({len(row) for row in body}) == 1 and not any(map(_NUMERAL, header))
    labelled = len(header) == 2 and not next(iter(rows.values()))[0]  # ",a" is a header
    return below if regular and not labelled else rows


def _text(path: Path) -> str:
    try:
        if (size := path.stat().st_size) > MAX_BYTES:
            raise ValueError(_TOO_LARGE.format(size, "bytes", MAX_BYTES))
        text = path.read_text(encoding="utf-8-sig")
        if "\0" in text:
            raise UnicodeError
    except OSError as error:
        raise ValueError(
            f"Cannot open {path.absolute()}: {error.strerror}. "
            "Put the file beside the notebook, or give its full path."
        ) from None
    except UnicodeError:
        raise ValueError(
            f"{path.name} is not UTF-8 text: it has another encoding, or is a workbook. "
            'Open it in a spreadsheet and save it as "CSV UTF-8".'
        ) from None
    return text


def _regularity(text: str, separator: str) -> int:
    """How many of the first lines this separator cuts into the same number of cells."""
    unquoted = re.sub(r'"[^"]*"', "_", text[:1_000_000])
    lines = islice((line for line in unquoted.split("\n") if line.strip()), 100)
    counts = Counter(line.count(separator) for line in lines)
    return max((lines for count, lines in counts.items() if count), default=0)


def name_columns(rows: dict[int, list[str]]) -> dict[str, tuple[str, ...]]:
    """Each column's cells, under the name that the first row gives it."""
    (top, header), *body = rows.items()
    width = Counter(len(row) for _, row in body).most_common(1)[0][0]
    if any(header[width:]):
        width = len(header)
    if width > MAX_COLUMNS:
        raise ValueError(_TOO_LARGE.format(width, "columns", MAX_COLUMNS))
    if width == 1 and all(" " in row[0] for row in rows.values()):
        raise ValueError(
            "The cells seem to be separated by spaces. Use commas, semicolons or tabs."
        )
    names = [tidy(name) for name in header[:width]] + [""] * (width - len(header))
    if not names[0] and width > 1 and all(names[1:]):  # as pandas and R save their row labels
        names[0] = "row label"
    columns = list(zip(*(row for _, row in body if len(row) == width)))
    for place, (name, cells) in enumerate(zip(names, columns), 1):
        if not name and any(cells):
            raise ValueError(
                f"Line {top} has no name for column {place} of {width}. If that line is a title, "
                "delete everything above the column names. If not, name every column, and see "
                "that no decimal comma is cutting a number in two."
            )
    for line, row in body:
        if len(row) != width:
            raise ValueError(
                f"Line {line} has {len(row)} cell(s), but the table has {width} columns. Give it "
                "one cell for each, with quotes round any that holds a comma. If it is a note, "
                f"or line {top} is a title, delete that."
            )
        if row == header:
            raise ValueError(f"Line {line} repeats line {top}. Keep one header, at the top.")
    line, last = body[-1]
    if _TOTALS.fullmatch(last[0]) and columns[0].count(last[0]) == 1:
        raise ValueError(f"Line {line} begins {last[0]!r}, so it is not an example. Delete it.")
    return _distinct(top, [(name, cells) for name, cells in zip(names, columns) if name])


def _distinct(top: int, named: list[tuple[str, tuple[str, ...]]]) -> dict[str, tuple[str, ...]]:
    for name, count in Counter(name for name, _ in named).items():
        if _NUMERAL(name):
            raise ValueError(
                f"Line {top} holds the number {name}, so the header seems to be missing. Add a "
                "first line of column names. If that is a name, put a letter in front of it."
            )
        if count > 1:
            raise ValueError(f"Line {top} names {count} columns {name!r}. Give each its own name.")
    return dict(named)
