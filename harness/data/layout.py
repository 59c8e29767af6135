"""Finds the table on a page of cells, which may also hold a title, empty rows and totals."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harness.data.table import name_key
from harness.errors import InputError

TOP_ROWS = 100
_FIGURE = re.compile(r"[-+($€£' ]*\.?\d[-+\d.,:/eETZ' ]*[)%$€£]?")
_LETTER = re.compile(r"[^\W\d]")
_TOTAL = re.compile(r"(?i)\s*(grand |sub)?(totals?|sum)\s*:?\s*")


def find_start(rows: Sequence[Sequence[str]], expected: Collection[str]) -> tuple[int, bool]:
    """The first row of the table, and whether it is a header. `expected` are names that the user gave."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(filled):
        raise InputError("The file is empty.")
    named = [count_names(row, expected) for row in rows]
    usual = float(np.median([count for count in filled if count]))
    wide = [number for number, count in enumerate(filled) if count > usual / 2]
    start = max(wide, key=lambda number: named[number])
    # A mistaken name may be some cell's value, as "fraud" often is.
    if named[start] and (start == wide[0] or _is_header(rows[start], rows[start + 1 :])):
        return start, True
    start = wide[0]
    if _is_header(rows[start], rows[start + 1 :]):
        return start, True
    # Without a header, the first rows of the table may be as sparse as a title.
    while start and len(rows[start - 1]) == len(rows[start]) and any(map(_FIGURE.fullmatch, rows[start - 1])):
        start -= 1
    return start, False


def count_names(cells: Sequence[str], expected: Collection[str]) -> int:
    # A few names are enough, and a saved model may expect thousands. A number may well be a cell.
    keys = {name_key(name) for name in islice(expected, 20) if not name.isdigit()}
    return len(keys.intersection(map(name_key, filter(_LETTER.search, cells)))) if keys else 0


def _is_header(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    cells = [cell.strip() for cell in row]
    if any(cells == [str(first + step) for step in range(len(cells))] for first in (0, 1)):
        return True
    repeats = figures = False
    for position, cell in enumerate(cells):
        column = [text for other in below if position < len(other) and (text := other[position].strip())]
        if _FIGURE.fullmatch(cell):
            figures = True
        elif len(cell) > 0 and cell.lower() not in ("?", "na", "n/a", "nan", "null"):
            if column and all(map(_FIGURE.fullmatch, column)):
                return True
            repeats |= cell in column
    return not (figures or repeats)


def filled_rows(columns: Sequence[pa.ChunkedArray]) -> np.ndarray | None:
    """The rows that hold anything, or None if all do."""
    empty = np.ones(len(columns[0]), bool)
    for column in sorted(columns, key=lambda column: pa.types.is_string(column.type)):
        if pa.types.is_string(column.type):
            empty &= pc.equal(pc.utf8_trim_whitespace(column), "").fill_null(True).to_numpy()
        else:
            empty &= column.is_null().to_numpy()
        if not empty.any():
            return None
    return np.flatnonzero(~empty)


def refuse_totals(columns: Sequence[pa.ChunkedArray], place: Callable[[int], str]) -> None:
    last = len(columns[0]) - 1
    if last < 1:
        return
    cells = [column[last].as_py() for column in columns]
    for column, cell in zip(columns, cells, strict=True):
        if cell not in ("", None):
            heads_totals = isinstance(cell, str) and _TOTAL.fullmatch(cell)
            if heads_totals and pc.index(column, cell).as_py() == last:
                raise InputError(f"The table ends with totals, on {place(last)}. Delete that row.")
            return
