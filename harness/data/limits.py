"""Bounds on the size of a table, far above real use, so that a wrong or hostile file is refused at once."""

from harness.errors import InputError

MOST_ROWS = 200_000_000
MOST_COLUMNS = 10_000
MOST_CELLS = 4_000_000_000
MOST_BYTES = 32 << 30
MOST_EXPANSION = 200  # Tables shrink 3 to 30 times under compression.
HARMLESS_BYTES = 256 << 20


def check_shape(rows: int, columns: int) -> None:
    for count, most, unit in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise InputError(f"The table has {count:,} {unit}, and the limit is {most:,}. Use a part of it.")


def check_size(unpacked: int, stored: int) -> None:
    if unpacked > MOST_BYTES:
        raise InputError(f"The file holds more than the limit of {MOST_BYTES >> 30} GB. Use a part of it.")
    if unpacked > max(HARMLESS_BYTES, MOST_EXPANSION * stored):
        raise InputError(
            f"The file unpacks to more than {MOST_EXPANSION} times its size. "
            "If it really is a table, unpack it yourself."
        )
