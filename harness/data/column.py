"""One column as it is stored, and its cells as text. Text is handled once per distinct value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from harness.data.wording import quoted
from harness.errors import InputError

# "NA" and "None" are not among these: in a column of text they may be a country or an answer.
NO_VALUE = ["", "?", "n/a", "#n/a", "nan", "nat", "<na>", "null", "(null)", "\\n"]
SAMPLE_WORDS = 500


@dataclass(frozen=True)
class Words:
    distinct: pa.StringArray
    codes: np.ndarray
    """Each row's place in `distinct`, or -1 where it is missing."""

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes + 1, minlength=len(self.distinct) + 1)[1:]

    @property
    def sample(self) -> pa.StringArray:
        return self.distinct.take(np.arange(0, len(self.distinct), 1 + len(self.distinct) // SAMPLE_WORDS))

    def spread(self, values: np.ndarray, missing: Any = np.nan) -> np.ndarray:
        """One value per row, from one per distinct word."""
        return np.append(values, np.array(missing, values.dtype))[self.codes]

    def respelt(self, spellings: pa.StringArray) -> "Words":
        """Words that are now spelt alike become one, and nulls become missing."""
        if spellings.equals(self.distinct):
            return self
        merged = _encoded(spellings)
        return Words(merged.distinct, self.spread(merged.codes, -1))

    def categorical(self) -> pd.Series:
        order = pc.sort_indices(self.distinct)
        codes = self.spread(np.argsort(order.to_numpy()).astype(np.int32), -1)
        categories = pd.Index(pd.array(self.distinct.take(order), dtype="str"))
        return pd.Series(pd.Categorical.from_codes(codes, categories, validate=False))


@dataclass(frozen=True)
class Column:
    name: str
    values: pa.ChunkedArray
    place: Callable[[int], str]
    missing: Sequence[str] = ()
    """Further words that stand for no value."""

    @property
    def is_numeric(self) -> bool:
        kind = self.values.type
        checks = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean)
        return any(check(kind) for check in checks)

    @cached_property
    def words(self) -> Words:
        try:
            stored = _encoded(self.values)
            text = tidy(as_text(stored.distinct))
        except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
            raise InputError(
                f"Column {quoted(self.name)} holds {quoted(self.values.type)}, which is neither numbers, "
                "dates nor text. Convert it, or leave it out with --ignore."
            ) from None
        lower = pc.utf8_lower(text)
        text = pc.if_else(is_in(lower, ["true", "false"]), lower, text)
        blank = is_in(lower, NO_VALUE + [word.lower() for word in self.missing])
        return stored.respelt(pc.if_else(blank, None, text))

    def first(self, chosen: np.ndarray) -> str:
        """Says where the first of the chosen distinct words stands: `line 812 holds "12..5"`."""
        row = int(self.words.spread(chosen, False).argmax())
        return f"{self.place(row)} holds {quoted(self.words.distinct[self.words.codes[row]].as_py())}"


def as_text(values: pa.Array) -> pa.StringArray:
    """Whole numbers are spelt as integers, whatever type they are stored in."""
    if pa.types.is_floating(values.type):
        numbers = values.to_numpy(zero_copy_only=False).astype(np.float64)
        whole = (numbers == np.floor(numbers)) & (np.abs(numbers) < 2.0**63)
        integers = pa.array(np.where(whole, numbers, 0).astype(np.int64))
        return pc.if_else(whole, integers.cast(pa.string()), values.cast(pa.string()))
    return values.cast(pa.string())


def tidy(text: pa.StringArray) -> pa.StringArray:
    text = pc.utf8_trim(text, " \t\r\n\0\u00a0\ufeff")
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.utf8_normalize(text, "NFC")
    if pc.any(pc.ends_with(text, ".0")).as_py() or pc.any(pc.ends_with(text, ".00")).as_py():
        text = pc.replace_substring_regex(text, r"^(-?\d+)\.00?$", r"\1")
    return text


def is_in(text: pa.StringArray, words: Sequence[str]) -> np.ndarray:
    return pc.is_in(text, pa.array(words, pa.string())).to_numpy(zero_copy_only=False)


def matching(text: pa.StringArray, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(text, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def _encoded(values: pa.Array | pa.ChunkedArray) -> Words:
    if pa.types.is_null(values.type):
        values = values.cast(pa.string())
    encoded = pc.dictionary_encode(values)
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    codes = encoded.indices.cast(pa.int32()).fill_null(-1).to_numpy()
    words = Words(encoded.dictionary, codes)
    if pa.types.is_dictionary(values.type) and not words.counts.all():
        used = words.counts > 0
        return Words(words.distinct.filter(used), words.spread(np.cumsum(used, dtype=np.int32) - 1, -1))
    return words
