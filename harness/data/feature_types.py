"""Decides what each feature column holds, and reads it as that."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from harness.data.column import Column, matching
from harness.data.dates import DAY, looks_dated, parse_moments
from harness.data.numbers import Numbers, parse_numbers
from harness.data.reader import Reader
from harness.data.row_ids import is_row_number, is_unique_text
from harness.data.times import Time
from harness.data.wording import quoted
from harness.errors import InputError

Kind = Literal["number", "text", "date", "clock"]
Reason = Literal["id", "empty", "constant", "nested"]
Remark = Literal["codes", "part numbers"]

LONG_CODE = 1e14  # No amount is this large, and card numbers are.
MANY_NUMBERS = 30
FEW_WORDS = 5


@dataclass(frozen=True)
class Feature:
    kind: Kind
    values: pd.Series
    remark: Remark | None = None
    """Why it is text although it looks like numbers."""
    epoch: bool = False
    """Whether its numbers could be moments since 1970."""


def infer_feature(
    reader: Reader, name: str, time: Time | None, *, text: bool, keep: bool
) -> Feature | Reason:
    """The feature, or the reason to leave the column out. `text` and `keep` are the user's word."""
    column = reader.column(name, verbatim=text)
    stored = column.values.type
    if pa.types.is_nested(stored) or "binary" in str(stored):
        return "nested"
    if text:
        return _text(reader, column, keep=True)
    if pa.types.is_temporal(stored) and not pa.types.is_duration(stored):
        return _moments(*reader.moments(column), time)
    if column.is_numeric or pa.types.is_duration(stored):
        return _numbers(reader, column, reader.numbers(column), keep)
    if pa.types.is_dictionary(stored) and not looks_dated(column.words.sample):
        return _text(reader, column, keep)
    if not keep and _is_long_list_of_names(column):
        return "id"
    words = column.words
    if looks_dated(words.sample) and _is_mostly_moments(column):
        return _moments(*reader.moments(column), time)
    if not _has_numbers(words.sample):
        return _text(reader, column, keep)
    if _has_padded_codes(words.distinct):
        return _text(reader, column, keep, "codes")
    numbers = parse_numbers(words.distinct, lambda _: ".")
    if numbers.strays.any() and not _is_meant_as_numbers(column, numbers):
        share = words.counts[np.isfinite(numbers.values)].sum() / words.counts.sum()
        return _text(reader, column, keep, "part numbers" if share > 0.5 else None)
    values = (
        words.spread(numbers.values)
        if numbers.mark is None and not numbers.strays.any()
        else reader.numbers(column)
    )
    return _numbers(reader, column, values, keep)


def read_feature(reader: Reader, name: str, kind: Kind, time: Time | None) -> pd.Series:
    column = reader.column(name, verbatim=kind == "text")
    if kind == "text":
        return reader.text(column).categorical()
    if kind == "number":
        return as_float32(reader.numbers(column))
    seconds, dated = reader.moments(column)
    if dated != (kind == "date") and not np.isnan(seconds).all():
        raise InputError(f"Column {quoted(name)} should hold {'times of day' if dated else 'dates'}. Fix it.")
    return as_float32(_moment_numbers(seconds, dated, time))


def as_float32(numbers: np.ndarray) -> pd.Series:
    with np.errstate(over="ignore"):
        narrow = numbers.astype(np.float32)
    narrow[np.isinf(narrow)] = np.nan
    return pd.Series(narrow, copy=False)


def _moment_numbers(seconds: np.ndarray, dated: bool, time: Time | None) -> np.ndarray:
    """Hours since midnight, or days. An age stays in the range that a model has seen, and a date does not."""
    if not dated:
        return seconds / 3600
    return (time.seconds - seconds if time and time.dated else seconds) / DAY


def _moments(seconds: np.ndarray, dated: bool, time: Time | None) -> Feature | Reason:
    values = as_float32(_moment_numbers(seconds, dated, time))
    return _lack_of_variety(values.to_numpy()) or Feature("date" if dated else "clock", values)


def _numbers(reader: Reader, column: Column, numbers: np.ndarray, keep: bool) -> Feature | Reason:
    values = as_float32(numbers)
    if (
        np.fmax.reduce(values.to_numpy()) >= LONG_CODE
        and np.nanmedian(values[:: 1 + len(values) // 1000]) >= LONG_CODE
    ):
        return _text(reader, column, keep, "codes")
    some = numbers[np.isfinite(numbers[:1000]).nonzero()]
    epoch = len(some) > 0 and any(((some > 6e8 * unit) & (some < 2.5e9 * unit)).all() for unit in (1, 1000))
    if not keep and is_row_number(column.name, numbers, epoch=epoch):
        return "id"
    return _lack_of_variety(values.to_numpy()) or Feature("number", values, epoch=epoch)


def _text(reader: Reader, column: Column, keep: bool, remark: Remark | None = None) -> Feature | Reason:
    words = reader.text(column)
    if not len(words.distinct):
        return "empty"
    if len(words.distinct) == 1 and words.codes.min() == 0:
        return "constant"
    if not keep and is_unique_text(len(words.distinct), len(words.codes)):
        return "id"
    return Feature("text", words.categorical(), remark)


def _lack_of_variety(values: np.ndarray) -> Reason | None:
    if (values[:100] != values[0]).any() and not np.isnan(values[0]):
        return None
    if np.isnan(values).all():
        return "empty"
    return "constant" if (values == values[0]).all() else None


def _has_numbers(words: pa.StringArray) -> bool:
    return bool(np.isfinite(parse_numbers(words, lambda _: ".").values).any())


def _has_padded_codes(words: pa.StringArray) -> bool:
    """Leading zeros mark a code, such as a postcode, unless the column also holds fractions."""
    padded = matching(words.filter(pc.starts_with(words, "0")), r"^0\d+$").any()
    return bool(padded and not matching(words, r"^-?\d+[.,]\d+$").any())


def _is_meant_as_numbers(column: Column, numbers: Numbers) -> bool:
    """Tells numbers with faulty cells from codes (536365, C536379) and from bands (1, 2, 3, "4 or more")."""
    counts, is_number = column.words.counts, ~np.isnan(numbers.values)
    number_rows, stray_rows = counts[is_number].sum(), counts[numbers.strays].sum()
    share = number_rows / (number_rows + stray_rows)
    if numbers.strays.sum() > FEW_WORDS:
        return bool(numbers.mark and share >= 0.5 and is_number.sum() > MANY_NUMBERS)
    return bool(share >= 0.95 or is_number.sum() > MANY_NUMBERS or (stray_rows <= 2 and share >= 0.75))


def _is_mostly_moments(column: Column) -> bool:
    """Dates in two spellings count, so that they are refused rather than taken for categories."""
    sample = column.words.sample
    spelt_out = matching(
        sample, r"^\D{0,10}\d{1,4}(\D{1,3}|.[A-Za-z]+.)\d{1,2}\D{1,2}\d{4}|^\d{4}[-/]\d\d?[-/]\d\d?\b"
    )
    return bool(
        spelt_out.mean() > 0.9 or parse_moments(sample, lambda orders, _: orders[0]).strays.mean() < 0.25
    )


def _is_long_list_of_names(column: Column) -> bool:
    """Spots the text ids of a long table from a sample, as listing them all takes seconds."""
    step = len(column.values) // 100_000
    if step < 3:
        return False
    rows = np.sort(np.random.default_rng(0).choice(len(column.values), 100_000, replace=False))
    words = Column(column.name, column.values.take(rows), column.place).words
    return (
        len(words.distinct) == len(rows) and not looks_dated(words.sample) and not _has_numbers(words.sample)
    )
