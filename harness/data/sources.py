"""Opens a DataFrame or a file of any supported kind as a `Table`."""

import lzma
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from harness.data import limits
from harness.data.column_options import ColumnOptions
from harness.data.layout import TOP_ROWS, filled_rows, find_start, refuse_totals
from harness.data.table import Table, name_key
from harness.data.wording import listed, quoted
from harness.errors import InputError

Source: TypeAlias = Path | str | pd.DataFrame
_DAMAGE = (OSError, EOFError, pa.ArrowInvalid, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


def open_table(source: Source, options: ColumnOptions, expected: Collection[str]) -> Table:
    """`expected` are column names that the caller will ask for, which help to find the header."""
    table = _frame(source) if isinstance(source, pd.DataFrame) else _file(Path(source), options, expected)
    limits.check_shape(table.length, len(table.headings))
    if not table.length:
        raise InputError("The table has no rows.")
    return table


def _file(path: Path, options: ColumnOptions, expected: Collection[str]) -> Table:
    if not path.is_file():
        raise InputError(f"There is no file {path}. Name a CSV, Parquet or Excel file.")
    try:
        if path.suffix.lower() in (".parquet", ".pq"):
            return _parquet(path)
        if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
            return _workbook(path, options, expected)
        from harness.data.delimited import read_delimited

        return read_delimited(path, options, expected)
    except UnicodeError:
        raise InputError(
            f"The file {quoted(path.name)} is not text in one encoding. Name its --encoding, or save it again."
        ) from None
    except _DAMAGE as error:
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: Exception) -> InputError:
    return InputError(f"The file {quoted(path.name)} cannot be read: {quoted(error)}. Export it again.")


def _frame(frame: pd.DataFrame) -> Table:
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    if levels:
        frame = frame.reset_index(levels)
    return Table([str(name) for name in frame.columns], len(frame), lambda at: _arrow(frame.iloc[:, at]))


def _arrow(cells: pd.Series) -> pa.ChunkedArray:
    if isinstance(cells.dtype, pd.PeriodDtype):
        cells = cells.dt.start_time
    elif cells.dtype == "category" and isinstance(cells.cat.categories, pd.IntervalIndex | pd.PeriodIndex):
        cells = cells.cat.rename_categories(str)
    try:
        values = pa.array(cells, from_pandas=True)
        # Arrow cuts every stamp to its day if the first is a bare date, as a workbook's midnights are.
        if cells.dtype == object and pa.types.is_date(values.type):
            values = pa.array(pd.to_datetime(cells))
    except (
        pa.ArrowException,
        OverflowError,
        TypeError,
        ValueError,
    ):  # Cells of several types, which their text settles.
        values = pa.array(cells.astype(object).astype("str"), pa.string())
    return values if isinstance(values, pa.ChunkedArray) else pa.chunked_array([values])


def _parquet(path: Path) -> Table:
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(path)
    names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    size = sum(group.total_byte_size for group in groups)
    limits.check_size(size, size)

    def read(position: int) -> pa.ChunkedArray:
        name = names[position]
        try:
            return file.read([name]).column(names[:position].count(name))
        except _DAMAGE as error:
            raise _unreadable(path, error) from None

    return Table(names, file.metadata.num_rows, read)


def _workbook(path: Path, options: ColumnOptions, expected: Collection[str]) -> Table:
    rows, notes = _sheet(path, options.sheet)
    top = [[_heading(cell) for cell in row] for row in rows[: TOP_ROWS + (options.header_line or 0)]]
    start, headed = find_start(top, expected)
    if options.header_line is not None:
        start, headed = (options.header_line - 1, True) if options.header_line else (start, False)
    body = rows[start + headed :]
    if not body:
        raise InputError("The sheet has a header but no rows.")
    # A table need not start in column A.
    used = [at for at, cells in enumerate(zip(*rows[start:], strict=True)) if set(cells) != {""}]
    positions = range(min(used, default=0), len(body[0]))
    columns = [
        _arrow(pd.Series([None if row[at] == "" else row[at] for row in body], dtype=object))
        for at in positions
    ]
    kept = filled_rows(columns)
    if kept is not None:
        columns = [column.take(kept) for column in columns]

    def place(row: int) -> str:
        return f"row {start + headed + 1 + (row if kept is None else kept[row])}"

    refuse_totals(columns, place)
    headings = [top[start][at] if headed else "" for at in positions]
    return Table(headings, len(columns[0]), columns.__getitem__, place, notes=notes)


def _heading(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _sheet(path: Path, wanted: str | None) -> tuple[list[list[Any]], list[str]]:
    from python_calamine import CalamineError, CalamineWorkbook

    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            limits.check_size(sum(member.file_size for member in archive.infolist()), path.stat().st_size)
    try:
        with CalamineWorkbook.from_path(path) as book:
            names = book.sheet_names
            fitting = [name for name in names if wanted is None or name_key(name) == name_key(wanted)]
            if not fitting:
                raise InputError(f"There is no sheet {quoted(wanted)}. The sheets are {listed(names)}.")
            sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in fitting)
            sheet = max(sheets, key=lambda sheet: sheet.height)
            limits.check_shape(sheet.height, sheet.width)
            note = f"The longest sheet, {quoted(sheet.name)}, is read; --sheet names another."
            return sheet.to_python(skip_empty_area=False), [note] if len(fitting) > 1 else []
    except CalamineError as error:
        raise _unreadable(path, error) from None
