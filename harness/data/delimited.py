"""Reads CSV and its relatives. Cells stay text, but for columns that plainly hold decimal numbers."""

import codecs
import csv
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from harness.data import limits
from harness.data.column_options import ColumnOptions
from harness.data.layout import TOP_ROWS, count_names, filled_rows, find_start, refuse_totals
from harness.data.numbers import NO_NUMBER, is_plain_decimal
from harness.data.table import SEPARATORS, Table
from harness.data.text_files import BLOCK_BYTES, find_encoding, open_bytes, read_lines
from harness.data.wording import counted, quoted
from harness.errors import InputError


def read_delimited(path: Path, options: ColumnOptions, expected: Collection[str]) -> Table:
    encoding = find_encoding(path, options.encoding)
    head = "".join(islice(read_lines(path, encoding), TOP_ROWS))
    separator = (
        options.separator if options.separator and options.separator in head else _separator(head, expected)
    )
    mark = re.escape(separator)
    file = _File(
        path, encoding, separator, spaced=bool(re.search(rf'(?m)^[^"\n]*{mark} "|"{mark} "[^"]', head))
    )
    top = list(islice(file.records(), max(TOP_ROWS, (options.header_line or 0) + 1)))
    if options.header_line:
        top = [(line, cells) for line, cells in top if line >= options.header_line]
        if not top:
            raise InputError(f"The file ends before line {options.header_line}. Check --header-line.")
    start, headed = find_start([cells for _, cells in top], expected)
    if options.header_line is not None:
        start, headed = (0, True) if options.header_line else (start, False)
    width, body = len(top[start][1]), top[start + headed :]
    limits.check_shape(len(body), width)
    if not body:
        raise InputError("The file has a header but no rows.")
    first_line = body[0][0]
    full = [cells for _, cells in body if len(cells) == width]
    decimal = [position for position in range(width) if is_plain_decimal([cells[position] for cells in full])]
    # Allowing for line breaks inside cells costs a fifth more time, and a table of numbers has none.
    wordy = any(re.search(r"[^\W\deE_]", "".join(cells)) for cells in full)
    columns = file.columns(first_line, width, decimal, wordy=wordy)
    kept = filled_rows(columns)

    def tidy(column: pa.ChunkedArray) -> pa.ChunkedArray:
        return column if kept is None else column.take(kept)

    def place(row: int) -> str:
        return file.place(first_line, width, row if kept is None else int(kept[row]))

    def read_verbatim(position: int) -> pa.ChunkedArray:
        if pa.types.is_string(columns[position].type):
            return columns[position]
        return tidy(file.columns(first_line, width, only=position)[0])

    columns = [tidy(column) for column in columns]
    _refuse_open_quotes(columns, file.separator, place)
    refuse_totals(columns, place)
    notes = [f"The table starts on line {top[start][0]}; what is above it is left out."] if start else []
    legacy = None if codecs.lookup(encoding).name.startswith("utf") else encoding
    if legacy and not options.encoding:
        notes.append(f"The text is read as {encoding}; --encoding names another.")
    headings = top[start][1] if headed else [""] * width
    return Table(
        headings, len(columns[0]), columns.__getitem__, place, read_verbatim, file.separator, legacy, notes
    )


def _separator(top: str, expected: Collection[str]) -> str:
    """From the header if it shows itself by an expected name, else from the lines below any title."""
    lines = top.splitlines()
    cells = [re.split(r'[\t;,|"]+', line) for line in lines]
    named = [(count_names(row, expected), len(row), line) for row, line in zip(cells, lines, strict=True)]
    count, _, header = max(named, default=(0, 0, ""))
    sniffer = csv.Sniffer()
    sniffer.preferred = SEPARATORS
    try:
        sample = header if count else "\n".join(lines[len(lines) // 4 :])
        return sniffer.sniff(re.sub('"[^"]*"|\'', "x", sample), "".join(SEPARATORS)).delimiter
    except csv.Error:
        return ","


@dataclass(frozen=True)
class _File:
    path: Path
    encoding: str
    separator: str
    spaced: bool
    """Whether a space comes between the separator and a quote, which Arrow cannot read."""

    def records(self) -> Iterator[tuple[int, list[str]]]:
        """Each record that is not a blank line, with the number of its first line. Slow but exact."""
        lines, line = read_lines(self.path, self.encoding), 1
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=self.spaced)
        try:
            for cells in reader:
                if cells:
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error:
            raise InputError(
                f"Line {line} has a cell of more than 128 KB. Look for an unclosed quote."
            ) from None

    def place(self, first_line: int, width: int, row: int) -> str:
        lines = (line for line, cells in self.records() if line >= first_line and len(cells) == width)
        return f"line {next(islice(lines, row, None))}"

    def columns(
        self,
        first_line: int,
        width: int,
        decimal: Sequence[int] = (),
        *,
        only: int | None = None,
        wordy: bool = True,
    ) -> list[pa.ChunkedArray]:
        if self.spaced:
            self._refuse_ragged(first_line, width)
            rows = [cells for line, cells in self.records() if line >= first_line and len(cells) == width]
            return [pa.chunked_array([[row[at] for row in rows]], pa.string()) for at in range(width)]
        names = [str(position) for position in range(width)]
        types = dict.fromkeys(names, pa.string()) | {names[position]: pa.float64() for position in decimal}
        encoding = "utf8" if codecs.lookup(self.encoding).name in ("ascii", "utf-8") else self.encoding
        try:
            with open_bytes(self.path) as stream:
                table = pyarrow.csv.read_csv(
                    stream,
                    pyarrow.csv.ReadOptions(
                        column_names=names,
                        skip_rows=first_line - 1,
                        encoding=encoding,
                        block_size=BLOCK_BYTES,
                    ),
                    pyarrow.csv.ParseOptions(
                        delimiter=self.separator,
                        newlines_in_values=wordy,
                        invalid_row_handler=lambda row: "error" if self._holds(row.text) else "skip",
                    ),
                    pyarrow.csv.ConvertOptions(
                        column_types=types,
                        null_values=NO_NUMBER,
                        include_columns=[] if only is None else [names[only]],
                    ),
                )
        except pa.ArrowInvalid as error:
            if not wordy or (decimal and "conversion error to double" in str(error)):
                return self.columns(first_line, width)
            self._refuse_ragged(first_line, width)
            raise
        return list(table.columns)

    def _holds(self, line: str) -> bool:
        return bool(line.replace(self.separator, "").strip(" \t\r\n\x1a"))

    def _refuse_ragged(self, first_line: int, width: int) -> None:
        for line, cells in self.records():
            if line >= first_line and len(cells) != width and self._holds("".join(cells)):
                raise InputError(
                    f"Line {line} has {counted(len(cells), 'field')} where the table has {width}. Fix or "
                    f"delete the line, or name the --separator if it is not {quoted(self.separator)}."
                )


def _refuse_open_quotes(
    columns: Sequence[pa.ChunkedArray], separator: str, place: Callable[[int], str]
) -> None:
    """A stray quote makes one cell of the lines up to the next, and may leave no line ragged."""
    mark = f"\\x{ord(separator):02x}"
    whole_row = rf"[\r\n]([^\r\n{mark}]*{mark}){{{min(max(len(columns) - 1, 1), 100)}}}"
    for column in columns:
        if pa.types.is_string(column.type) and any(map(_has_line_break, column.chunks)):
            row = pc.index(pc.match_substring_regex(column, whole_row), True).as_py()
            if row >= 0:
                raise InputError(f"A quote opened on {place(row)} takes in the rows below it. Close it.")


def _has_line_break(texts: pa.StringArray) -> bool:
    characters = np.frombuffer(texts.buffers()[2] or b"", np.uint8)
    return bool(characters.min(initial=255) <= ord("\r"))
