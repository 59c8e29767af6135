"""From a file, compressed or not, to bytes and lines."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

import charset_normalizer
import pyarrow as pa
import pyarrow.csv

from harness.data import limits
from harness.data.layout import TOP_ROWS
from harness.data.wording import counted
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


def open_bytes(path: Path) -> IO[bytes]:
    opener = _OPENERS.get(path.suffix.lower())
    return opener(path) if opener else path.open("rb")


def _telling_bytes(path: Path) -> bytes:
    """The first lines that are not ASCII. The pass through the file also holds it to the size limits."""
    stored, size, telling = path.stat().st_size, 0, b""
    limits.check_size(stored, stored)
    with open_bytes(path) as stream:
        while block := stream.read(BLOCK_BYTES) + stream.readline(BLOCK_BYTES):
            if not telling and not block.isascii():
                lines = (line for line in block.splitlines(keepends=True) if not line.isascii())
                telling = block[:4096] if b"\0" in block[:8] else b"".join(islice(lines, TOP_ROWS))
            size += len(block)
            limits.check_size(size, stored)
    return telling


def find_encoding(path: Path, named: str | None) -> str:
    """The encoding that the user `named` holds for any file that is not Unicode."""
    sample = _telling_bytes(path)
    matches = charset_normalizer.from_bytes(sample, threshold=10, cp_isolation=ENCODINGS)
    # Valid Unicode is never an accident. Where the bytes suggest no language, the Western default wins.
    likeliest = min(
        matches,
        key=lambda match: (
            not match.encoding.startswith("utf"),
            not (
                match.coherence or match.multi_byte_usage or (match.encoding == "cp1252" and match.chaos < 1)
            ),
        ),
        default=None,
    )
    found = likeliest.encoding if likeliest else "utf_8"
    return found if not named or (sample and found.startswith("utf") and likeliest) else named


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    with io.TextIOWrapper(open_bytes(path), encoding, newline="") as text:
        yield text.readline(BLOCK_BYTES).removeprefix("\ufeff")
        yield from iter(lambda: text.readline(BLOCK_BYTES), "")
