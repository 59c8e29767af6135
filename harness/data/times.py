"""A time role: one column of dates or of numbers, or several that hold the parts of a date."""

import calendar
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from harness.data.column import Column, as_text
from harness.data.dates import DAY, as_seconds, looks_dated
from harness.data.reader import Reader
from harness.data.table import name_words
from harness.data.wording import counted, listed, quoted
from harness.errors import InputError

UNIT_SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600, "d": DAY, "w": 7 * DAY}
PART_RANGES = {
    "year": (1900, 2200),
    "month": (1, 12),
    "week": (0, 53),
    "day": (1, 31),
    "hour": (0, 24),
    "minute": (0, 59),
    "second": (0, 61),
}
EPOCH_SECONDS = (3e8, 3e9)  # 1979 to 2065.
MONTHS = [name.lower() for name in calendar.month_abbr[1:]]
_PART_SECONDS = {"week": 7 * DAY, "day": DAY, "hour": 3600, "minute": 60, "second": 1}
_USUAL_PARTS = ["year", "month", "day", "hour", "minute", "second"]
_CALENDAR = (-62_135_596_800, 253_402_300_799)  # The years 1 to 9999.
_EXCEL_1970 = 25_569
_EXCEL_DAYS = (32_874, 54_789)  # 1990 to 2050.


@dataclass(frozen=True)
class Time:
    seconds: np.ndarray
    dated: bool
    unit: str | None = None
    """Of a column that counts time."""


def read_time(reader: Reader, names: Sequence[str], *, complete: bool = True) -> Time:
    columns = [reader.column(name) for name in names]
    if len(columns) > 1:
        time = _from_parts(reader, columns)
    elif _holds_moments(columns[0]):
        time = Time(*reader.moments(columns[0]))
        if not time.dated and not pa.types.is_duration(columns[0].values.type):
            raise InputError(
                f"Column {quoted(names[0])} holds times of day without a date. "
                "Name the date's column before it, as in --time Date,Time."
            )
    else:
        time = _from_count(reader, columns[0])
    absent = ~np.isfinite(time.seconds)
    if complete and absent.any():
        raise InputError(
            f"The time in {listed(names)} is missing on {counted(int(absent.sum()), 'row')}, first on "
            f"{reader.table.place(int(absent.argmax()))}. Fill it in, or delete those rows."
        )
    if time.dated:
        beyond = (time.seconds < _CALENDAR[0]) | (time.seconds > _CALENDAR[1])
        _refuse_rows(columns[0], time.seconds, beyond, "date")
    return time


def named_part(name: str) -> str | None:
    """The part of a date that a column's name speaks of first: `WeekOfMonth` is a week."""
    return next((word for word in name_words(name) if word in PART_RANGES), None)


def _holds_moments(column: Column) -> bool:
    if pa.types.is_temporal(column.values.type):
        return True
    return not column.is_numeric and looks_dated(column.words.sample)


def _from_count(reader: Reader, column: Column) -> Time:
    numbers = reader.numbers(column)
    known = numbers[np.isfinite(numbers)]
    if not len(known):
        return Time(numbers, dated=False)
    unit = reader.options.time_unit or reader.recall(column, "unit") or _evident_unit(column, known)
    reader.learn(column, "unit", unit)
    if unit == "excel":
        return Time(np.round((numbers - _EXCEL_1970) * DAY), True, unit)
    if unit.startswith("%"):
        seconds = _digits_as_dates(numbers, unit)
        _refuse_rows(column, numbers, np.isnan(seconds) & ~np.isnan(numbers), "date")
        return Time(seconds, True, unit)
    size = UNIT_SECONDS[unit]
    seconds = numbers * size if size >= 1 else numbers / round(1 / size)
    return Time(seconds, bool(EPOCH_SECONDS[0] < np.median(known[:1000]) * size < EPOCH_SECONDS[1]), unit)


def _evident_unit(column: Column, known: np.ndarray) -> str:
    """Seconds, unless the numbers are dates without their punctuation, such as 20240131."""
    low, high = known.min(), known.max()
    forms = {"%Y%m": 1e2, "%Y%m%d": 1e4, "%Y%m%d%H%M": 1e8, "%Y%m%d%H%M%S": 1e10}
    for form, scale in (forms | ({"%Y": 1} if named_part(column.name) == "year" else {})).items():
        in_range = 1970 * scale <= low and high < 2100 * scale
        if in_range and np.isfinite(_digits_as_dates(known[:: 1 + len(known) // 1000], form)).mean() > 0.95:
            return form
    rivals = [
        unit for unit in ("ms", "us", "ns") if EPOCH_SECONDS[0] < low * UNIT_SECONDS[unit] < EPOCH_SECONDS[1]
    ]
    if _EXCEL_DAYS[0] < low and high < _EXCEL_DAYS[1]:
        rivals.append("excel")
    if rivals:
        raise InputError(
            f"Column {quoted(column.name)} holds numbers such as {known[0]:.15g}, which look like dates "
            f"rather than seconds. Choose with --time-unit {rivals[0]} or --time-unit s."
        )
    return "s"


def _digits_as_dates(numbers: np.ndarray, form: str) -> np.ndarray:
    codes, distinct = pd.factorize(numbers, use_na_sentinel=False)
    stamps = pd.to_datetime(pd.array(as_text(pa.array(distinct)), dtype="str"), format=form, errors="coerce")
    return as_seconds(pa.array(stamps))[codes]


def _from_parts(reader: Reader, columns: Sequence[Column]) -> Time:
    """A part is known by its name, or else is the one that follows the column before it."""
    seconds, dated = np.zeros(reader.table.length), False
    parts: dict[str, tuple[Column, np.ndarray]] = {}
    following = _USUAL_PARTS
    for column in columns:
        if _holds_moments(column):
            moments, is_date = reader.moments(column)
        elif len(parts) + dated == 0 and np.nanmin(_part_numbers(reader, column), initial=np.inf) > 1e7:
            moments, is_date = _from_count(reader, column).seconds, True
        else:
            part = named_part(column.name) or next(iter(following), None)
            if part is None or part in parts:
                raise _no_date(columns)
            parts[part] = column, _part_numbers(reader, column)
            following = [later for later in _USUAL_PARTS if _rank(later) > _rank(part)]
            continue
        if dated and is_date:
            raise _no_date(columns)
        seconds, dated = seconds + moments, dated or is_date
        following = _USUAL_PARTS[3:] if is_date else []
    if (dated and parts.keys() & {"year", "month", "week", "day"}) or (
        "month" in parts and "year" not in parts
    ):
        raise _no_date(columns)
    if "year" in parts:
        seconds, dated = seconds + _calendar_days(parts), True
    for part, (column, numbers) in parts.items():
        if dated:
            _check_range(column, numbers, part)
        seconds = seconds + numbers * _PART_SECONDS[part]
    return Time(seconds, dated)


def _rank(part: str) -> int:
    return list(PART_RANGES).index(part)


def _no_date(columns: Sequence[Column]) -> InputError:
    return InputError(
        f"The columns {listed([column.name for column in columns])} do not make one time. Name a date and "
        "a time of day, or the parts from the year down, as in --time Year,Month,Day,Time."
    )


def _part_numbers(reader: Reader, column: Column) -> np.ndarray:
    if not column.is_numeric:
        beginnings = pc.utf8_slice_codeunits(pc.utf8_lower(column.words.distinct), 0, 3)
        months = pc.index_in(beginnings, pa.array(MONTHS))
        if months.null_count < len(months) / 2:
            if months.null_count:
                strays = months.is_null().to_numpy(zero_copy_only=False)
                raise InputError(
                    f"Column {quoted(column.name)} holds months, but {column.first(strays)}. Fix it."
                )
            return column.words.spread(months.to_numpy() + 1.0)
    return reader.numbers(column)


def _calendar_days(parts: dict[str, tuple[Column, np.ndarray]]) -> np.ndarray:
    """Takes the year, month, week and day out of `parts`, and returns their midnight in seconds."""
    taken = {part: parts.pop(part) for part in ("year", "month", "week", "day") if part in parts}
    for part, (column, numbers) in taken.items():
        if part != "day" or "month" in taken:
            _check_range(column, numbers, part)
    year, month, week, day = (
        taken[part][1] if part in taken else 1.0 for part in ("year", "month", "week", "day")
    )
    months = np.asarray((year - 1970) * 12 + month - 1)
    start, end = (
        (np.nan_to_num(months).astype(np.int64) + step).astype("M8[M]").astype("M8[D]").astype(np.int64)
        for step in (0, 1)
    )
    if "day" in taken and "month" in taken:
        _refuse_rows(*taken["day"], np.asarray(day > end - start), "day of its month")
    return np.where(np.isnan(months), np.nan, start + (week - 1) * 7 + day - 1) * DAY


def _check_range(column: Column, numbers: np.ndarray, part: str) -> None:
    low, high = PART_RANGES[part]
    _refuse_rows(column, numbers, (numbers < low) | (numbers > high), part)


def _refuse_rows(column: Column, numbers: np.ndarray, wrong: np.ndarray, kind: str) -> None:
    if wrong.any():
        row = int(wrong.argmax())
        raise InputError(
            f"In column {quoted(column.name)}, {column.place(row)} holds {numbers[row]:.15g}, which is no {kind}. "
            "Fix the cell, or name other columns for the time."
        )
