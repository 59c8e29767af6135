"""Reads dates and times of day in any one spelling.

A stamp is cut into its date and its clock, since a long column holds few distinct values of either.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from harness.data.column import is_in, matching
from harness.data.numbers import NO_NUMBER

DAY = 86_400
_NO_DATE = [word.lower() for word in NO_NUMBER] + ["0000-00-00", "0000-00-00 00:00:00"]
_FORMATS = {  # By the order of day, month and year. Parts are set apart by single spaces.
    "ymd": ["%Y %m %d", "%Y %b %d", "%Y%m%d", "%Y %m", "%Y %b", "%y %m %d"],
    "dmy": ["%d %m %Y", "%d %b %Y", "%d %m %y", "%d %b %y", "%d%b%Y", "%m %Y", "%b %Y"],
    "mdy": ["%m %d %Y", "%b %d %Y", "%m %d %y", "%b %d %y"],
}
_ZONE_HOURS = {
    **{"": 0, "Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2},
    **{"EEST": 3, "MSK": 3, "IST": 5.5, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
_STAMP = (
    r"^(?P<date>|.*?[ T:_])(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-6]\d(?:[.,]\d+)?))? ?"
    r"(?P<half>[AP]M)? ?(?P<zone>[A-Z]{0,4}) ?(?:(?P<ahead>[-+]\d\d?):?(?P<minutes_ahead>\d\d)?)?"
    r"(?P<year> \d{4})?$"
)
_LOOKS_DATED = (
    r"(?i)\d[-/. ]\d\d?[-/. ]+\d|^\d\d?:\d\d|^(19|20)\d\d[-/]\d\d$|^\d\d?/(19|20)\d\d$|^\d{8}[ T]\d|\d年"
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/., ]*\d\d?\D*\d"
)


@dataclass(frozen=True)
class Moments:
    seconds: np.ndarray
    """float64, one per word: since 1970 in UTC, or since midnight. NaN where there is none."""
    strays: np.ndarray
    dated: bool = True
    """False for times of day."""
    order: str | None = None


def looks_dated(words: pa.StringArray) -> bool:
    return bool(matching(words, _LOOKS_DATED).any())


def as_seconds(values: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """Seconds from any of Arrow's dates, stamps, times of day and durations."""
    if pa.types.is_date(values.type):
        values = values.cast(pa.timestamp("ms"))
    ticks = values.cast(pa.int32() if pa.types.is_time32(values.type) else pa.int64())
    whole, rest = np.divmod(ticks.fill_null(0).to_numpy(), per_second := _TICKS[values.type.unit])
    seconds = whole + rest / per_second
    if values.null_count:
        seconds[values.is_null().to_numpy(zero_copy_only=False)] = np.nan
    return seconds


_TICKS = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def parse_moments(words: pa.StringArray, settle: Callable[[Sequence[str], np.ndarray], str]) -> Moments:
    """`settle` chooses among the orders that fit equally well, and is told which words depend on it."""
    for zone in (None, "UTC"):
        try:
            words[:1].cast(kind := pa.timestamp("us", zone))  # A cast is slow to fail on a long column.
            return Moments(as_seconds(words.cast(kind)), np.zeros(len(words), bool))
        except pa.ArrowInvalid:
            continue
    blank = is_in(pc.utf8_lower(words), _NO_DATE)
    dates, clock = _cut(pc.utf8_upper(pc.utf8_normalize(words, "NFKC")))
    undated = is_in(dates, [""])
    if undated.sum() > (~undated & ~blank).sum():
        return Moments(np.where(undated, clock, np.nan), ~(blank | (undated & ~np.isnan(clock))), dated=False)
    encoded = dates.dictionary_encode()
    codes = encoded.indices.to_numpy()
    readings = {order: days[codes] for order, days in _readings(encoded.dictionary).items()}
    order, *rivals = readings
    differing = [rival for rival in rivals if not np.array_equal(readings[rival], readings[order], True)]
    if differing:
        order = settle(list(readings), np.abs(readings[differing[0]] - readings[order]) > 0)
    seconds = readings[order] + clock
    return Moments(seconds, np.isnan(seconds) & ~blank, order=order if differing or not rivals else None)


def _cut(stamps: pa.StringArray) -> tuple[pa.StringArray, np.ndarray]:
    """The date of each stamp, and its seconds since that date's midnight in UTC."""
    parts = pc.extract_regex(stamps, _STAMP)

    def part(name: str) -> pa.StringArray:
        return pc.struct_field(parts, name).fill_null("")

    def number(name: str) -> np.ndarray:
        text = pc.replace_substring(part(name), ",", ".")
        return pc.if_else(pc.equal(text, ""), "0", text).cast(pa.float64()).to_numpy()

    hour, half = number("hour"), part("half")
    hour = np.where(
        is_in(half, [""]), hour, np.where(hour > 12, np.nan, hour % 12 + 12 * is_in(half, ["PM"]))
    )
    zones = pc.index_in(part("zone"), pa.array(list(_ZONE_HOURS))).fill_null(-1).to_numpy()
    ahead = np.array([*_ZONE_HOURS.values(), np.nan])[zones] + number("ahead")
    ahead += np.copysign(number("minutes_ahead") / 60, number("ahead"))
    clock = np.where(hour > 24, np.nan, hour) * 3600 + number("minute") * 60 + number("second")
    dates = pc.binary_join_element_wise(pc.utf8_rtrim(part("date"), " T:_"), part("year"), "")
    return pc.if_else(parts.is_valid(), dates, stamps), clock - np.round(ahead * 3600)


def _readings(dates: pa.StringArray) -> dict[str, np.ndarray]:
    """Seconds at midnight, under each order that reads as many of the dates as any."""
    # Version numbers such as 10.1.12 are no dates.
    dates = pc.if_else(matching(dates, r"^(\d\.\d\d?|\d\d\.\d)\.\d\d$"), "", dates)
    for pattern, replacement in (
        (r"^(MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*", ""),
        (r"(\d)(ST|ND|RD|TH)\b", r"\1"),
        (r"(JAN|FEB|MAR|APR|JUN|JUL|AUG|SEP|OCT|NOV|DEC)[A-Z]+", r"\1"),
        (r"[-/., 年月日]+", " "),
    ):
        dates = pc.replace_substring_regex(dates, pattern, replacement)
    text = pd.array(pc.utf8_trim_whitespace(dates), dtype="str")
    trial = text[:: 1 + len(text) // 20]
    readings = [
        (order, form, as_seconds(pa.array(pd.to_datetime(text, format=form, errors="coerce"))))
        for order, forms in _FORMATS.items()
        for form in forms
        if pd.to_datetime(trial, format=form, errors="coerce").notna().any()
    ]
    if not readings:
        return {"ymd": np.full(len(text), np.nan)}
    most = max(np.isfinite(days).sum() for _, _, days in readings)
    best = [reading for reading in readings if np.isfinite(reading[2]).sum() == most]
    spans = {form: np.nanmax(days) - np.nanmin(days) for _, form, days in best}
    # Most dates with a two-digit year also fit with that year first, where their days pass for decades.
    if spans.get("%y %m %d", 0) > min(spans.values()) + 366 * DAY:
        best = [reading for reading in best if reading[1] != "%y %m %d"]
    return {order: days for order, _, days in reversed(best)}
