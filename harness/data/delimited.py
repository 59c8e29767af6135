"""Reads CSV and its relatives. Cells stay text, but for columns that plainly hold decimal numbers."""

import bz2
import codecs
import csv
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from harness.data import limits
from harness.data.column_options import ColumnOptions
from harness.data.layout import TOP_ROWS, count_names, filled_rows, find_start, refuse_totals
from harness.data.numbers import NO_NUMBER, is_plain_decimal
from harness.data.table import SEPARATORS, Table
from harness.data.wording import counted, quoted
from harness.errors import InputError

BLOCK_BYTES = 4 << 20
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "cp932", "cp949", "gb18030", "latin_1"]


def _only_member(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
        if len(names) != 1:
            raise InputError(f"The archive holds {counted(len(names), 'file')}. Unpack it and name one.")
        return archive.open(names[0])


_OPENERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _only_member,
    ".zst": lambda path: io.BufferedReader(pa.input_stream(path, compression="zstd")),
}


def _open(path: Path) -> IO[bytes]:
    opener = _OPENERS.get(path.suffix.lower())
    return opener(path) if opener else path.open("rb")


def read_delimited(path: Path, options: ColumnOptions, expected: Collection[str]) -> Table:
    encoding = _encoding(_telling_bytes(path), options.encoding)
    head = "".join(islice(_lines(path, encoding), TOP_ROWS))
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
    columns = file.columns(first_line, width, decimal)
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


def _telling_bytes(path: Path) -> bytes:
    """The first lines that are not ASCII. The pass through the file also holds it to the size limits."""
    stored, size, telling = path.stat().st_size, 0, b""
    limits.check_size(stored, stored)
    with _open(path) as stream:
        while block := stream.read(BLOCK_BYTES) + stream.readline(BLOCK_BYTES):
            if not telling and not block.isascii():
                lines = (line for line in block.splitlines(keepends=True) if not line.isascii())
                telling = block[:4096] if b"\0" in block[:8] else b"".join(islice(lines, TOP_ROWS))
            size += len(block)
            limits.check_size(size, stored)
    return telling


def _encoding(sample: bytes, named: str | None) -> str:
    matches = charset_normalizer.from_bytes(sample, threshold=10, cp_isolation=ENCODINGS)
    # Valid Unicode is never an accident. Where the bytes suggest no language, the Western default wins.
    likeliest = min(
        matches,
        key=lambda match: (
            not match.encoding.startswith("utf"),
            not (match.coherence or match.multi_byte_usage or match.encoding == "cp1252"),
        ),
        default=None,
    )
    found = likeliest.encoding if likeliest else "utf_8"
    return found if not named or (sample and found.startswith("utf") and likeliest) else named


def _lines(path: Path, encoding: str) -> Iterator[str]:
    with io.TextIOWrapper(_open(path), encoding, newline="") as text:
        yield text.readline(BLOCK_BYTES).removeprefix("\ufeff")
        yield from iter(lambda: text.readline(BLOCK_BYTES), "")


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
        lines, line = _lines(self.path, self.encoding), 1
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
        self, first_line: int, width: int, decimal: Sequence[int] = (), only: int | None = None
    ) -> list[pa.ChunkedArray]:
        if self.spaced:
            self._refuse_ragged(first_line, width)
            rows = [cells for line, cells in self.records() if line >= first_line and len(cells) == width]
            return [pa.chunked_array([[row[at] for row in rows]], pa.string()) for at in range(width)]
        names = [str(position) for position in range(width)]
        types = dict.fromkeys(names, pa.string()) | {names[position]: pa.float64() for position in decimal}
        encoding = "utf8" if codecs.lookup(self.encoding).name in ("ascii", "utf-8") else self.encoding
        try:
            with _open(self.path) as stream:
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
                        newlines_in_values=True,
                        invalid_row_handler=lambda row: "error" if self._holds(row.text) else "skip",
                    ),
                    pyarrow.csv.ConvertOptions(
                        column_types=types,
                        null_values=NO_NUMBER,
                        include_columns=[] if only is None else [names[only]],
                    ),
                )
        except pa.ArrowInvalid as error:
            if decimal and "conversion error to double" in str(error):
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
