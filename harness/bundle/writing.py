"""Scores and queues as files."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from harness import files
from harness.errors import InputError

FORMULA = r"^(\s*[=+\-@]|[\t\r])"
NEGATIVE_NUMBER = r"^-\d+(\.\d+)?$"


def check_destination(path: Path, inputs: Iterable[Path]) -> None:
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f'--to names "{path}", which this command reads. Give another file.')
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise InputError(
            f'--to writes CSV or Parquet. Give a name that ends in .csv or .parquet, not "{path.name}".'
        )
    files.check_writable(path)


def write_table(frame: pd.DataFrame, path: Path) -> None:
    with files.replacing(path.resolve()) as partial:
        if path.suffix.lower() == ".parquet":
            frame.to_parquet(partial, index=False)
            return
        import pyarrow.csv

        columns = [_inert(pa.array(column)) for _, column in frame.items()]
        names = _inert(pa.array(list(frame.columns))).to_pylist()
        pyarrow.csv.write_csv(pa.table(columns, names), partial)


def _inert(cells: pa.Array) -> pa.Array:
    """An apostrophe goes before text that a spreadsheet would run as a formula."""
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        return cells
    text = cells.cast(pa.string())
    risky = pc.and_not(
        pc.match_substring_regex(text, FORMULA), pc.match_substring_regex(text, NEGATIVE_NUMBER)
    )
    return pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text)
