"""Ids of rows, accounts and merchants: the same text, and the same hash, however they were stored."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from harness.data.column import Words, as_text, matching
from harness.data.reader import Reader
from harness.data.rows import NO_ID
from harness.data.wording import quoted
from harness.errors import InputError

THOUSANDS_MARK = "[,.' \u00a0\u202f]"


def read_joined(reader: Reader, names: Sequence[str]) -> Words:
    """Several columns as one, with `|` between the parts. It is missing where any part is."""
    parts = [_read_ids(reader, name) for name in names]
    if len(parts) == 1:
        return parts[0]
    escaped = [pc.replace_substring_regex(part.distinct, r"[\\|]", r"\\\0") for part in parts]
    joined = Words(escaped[0], parts[0].codes)
    for part, words in zip(parts[1:], escaped[1:], strict=True):
        present = (joined.codes >= 0) & (part.codes >= 0)
        codes = np.full(len(present), -1, np.int32)
        codes[present], pairs = pd.factorize(
            (joined.codes.astype(np.int64) * len(words) + part.codes)[present]
        )
        left, right = np.divmod(pairs, max(len(words), 1))
        joined = Words(pc.binary_join_element_wise(joined.distinct.take(left), words.take(right), "|"), codes)
    return joined


def hashed(ids: Words) -> np.ndarray:
    hashes = pd.util.hash_array(ids.distinct.to_numpy(zero_copy_only=False), categorize=False)
    return ids.spread(hashes.view(np.int64), NO_ID)


def read_row_ids(reader: Reader, names: Sequence[str]) -> pd.DataFrame:
    """As they were written, since they only lead back to the user's own rows."""
    ids = {}
    for name in names:
        column = reader.column(name, verbatim=True)
        try:
            text = pa.chunked_array(map(as_text, column.values.chunks), pa.string())
        except pa.ArrowException:
            raise InputError(
                f"Column {quoted(name)} holds neither text nor numbers. Name another --id."
            ) from None
        ids[name] = pd.array(pc.utf8_trim_whitespace(text), dtype="str")
    return pd.DataFrame(ids, copy=False)


def _read_ids(reader: Reader, name: str) -> Words:
    column = reader.column(name, verbatim=True)
    words, kind = column.words, column.values.type
    rounded = np.zeros(len(words.distinct), bool)
    if pa.types.is_floating(kind):
        exact_below = 2.0 ** (np.finfo(kind.to_pandas_dtype()).nmant + 1)
        rounded = np.abs(words.distinct.cast(pa.float64()).to_numpy()) > exact_below
    elif pc.any(pc.match_substring(words.distinct, "+")).as_py():
        # R writes 100000 as 1e+05, and a spreadsheet writes a card number as 4.36859E+15.
        exponent = matching(words.distinct, r"^\d(\.\d+)?[eE]\+\d+$")
        numbers = pc.if_else(exponent, words.distinct, "0").cast(pa.float64())
        rounded = numbers.to_numpy() >= 1e11
        if not rounded.any():
            return words.respelt(pc.if_else(exponent, as_text(numbers), words.distinct))
    if rounded.any():
        raise InputError(
            f"The ids in column {quoted(name)} were stored as floating-point numbers and have lost their "
            f"last digits: {column.first(rounded)}. Export or read the column as text."
        )
    ids = reader.text(column)
    return ids.respelt(plain_ids(ids.distinct))


def plain_ids(ids: pa.Array) -> pa.Array:
    """A spreadsheet may write the id 1139 as 1,139 or 1139.0, which must still meet its past in a bundle."""
    marked = pc.match_substring_regex(ids, rf"^[1-9]\d{{0,2}}({THOUSANDS_MARK}\d{{3}})+$|^\d+\.0$")
    if not pc.any(marked).as_py():
        return ids
    return pc.if_else(marked, pc.replace_substring_regex(ids, rf"\.0$|{THOUSANDS_MARK}", ""), ids)
