"""Looks for time in a table that has no time role. A random split then trains on the future of its test rows."""

import numpy as np
import pandas as pd

from harness.data.dataset import Finding
from harness.data.feature_types import Feature
from harness.data.table import name_words
from harness.data.times import MONTHS, PART_RANGES, named_part
from harness.data.wording import argument, listed

BLOCKS = 10
BUNCHED = 2  # Times the mean fraud rate, in a tenth of the rows.
UNLIKELY = 50  # Chi-squared with 9 degrees of freedom exceeds this once in ten million.
_TIME_WORDS = {"time", "timestamp", "ts", "date", "datetime", "dt", "step", "epoch", "period"}
_WEEKDAYS = {"mon", "tue", "wed", "thu", "fri", "sat", "sun"}
_FLATTERY = "a split that ignores time may flatter every entrant"


def find_hidden_time(features: dict[str, Feature], label: np.ndarray) -> list[Finding]:
    stamps = [name for name, feature in features.items() if _is_stamp(name, feature)]
    parts = {name: part for name, feature in features.items() if (part := _calendar_part(name, feature))}
    choice = _best_stamp(stamps, features) or _calendar(parts, features)
    remedy = (
        f"Split by time with --time {argument(*choice)}."
        if choice
        else "If a column orders the rows, name it with --time."
    )
    findings = []
    if stamps or {"year", "month"} & set(parts.values()):
        names = [name for name in features if name in stamps or name in parts]
        text = f"There is time in {listed(names)} but no time role, and {_FLATTERY}. {remedy}"
        findings.append(Finding(text, headline=True))
    if bunch := _bunch(label):
        findings.append(
            Finding(f"{bunch} If the rows are in time order, {_FLATTERY}. {remedy}", headline=True)
        )
    return findings


def _is_stamp(name: str, feature: Feature) -> bool:
    if feature.kind == "date":
        return not {"dob", "birth", "birthday", "birthdate", "born"}.intersection(name_words(name))
    if feature.kind != "number":
        return False
    words, values = name_words(name), feature.values
    named = bool(_TIME_WORDS.intersection(words) or words[-1:] in (["at"], ["day"]))
    if feature.epoch:
        return named or values.is_monotonic_increasing
    return named and (values.is_monotonic_increasing or bool(values.between(1970e4, 2100e4).all()))


def _best_stamp(stamps: list[str], features: dict[str, Feature]) -> list[str]:
    """Of the complete columns, one that follows the rows, else the one with the latest values."""
    complete = [name for name in stamps if not features[name].values.hasnans]

    def merit(name: str) -> tuple[bool, float]:
        values = features[name].values
        if values.is_monotonic_increasing:
            return True, float(np.count_nonzero(np.diff(values)))
        return False, float(values.mean())

    return sorted(complete, key=merit, reverse=True)[:1]


def _calendar_part(name: str, feature: Feature) -> str | None:
    if feature.kind == "clock":
        return "clock"
    part = named_part(name)
    if part not in ("year", "month", "week", "day"):
        return None
    if feature.kind == "text":
        beginnings = pd.Series(feature.values.cat.categories[:50]).str[:3].str.lower()
        padded = beginnings.str.fullmatch(r"[0-3]\d").all()
        return part if padded or beginnings.isin({*MONTHS, *_WEEKDAYS}).mean() > 0.8 else None
    low, high = PART_RANGES[part]
    return part if low - 1 <= feature.values.min() and feature.values.max() <= high else None


def _calendar(parts: dict[str, str], features: dict[str, Feature]) -> list[str]:
    """The plainest name for each part, from the year down to the first part that is lacking."""
    chosen = []
    for wanted in ("year", "month", "day", "clock"):
        names = [name for name, part in parts.items() if part == wanted and "week" not in name_words(name)]
        names = [name for name in names if not features[name].values.hasnans]
        if not names:
            break
        chosen.append(min(names, key=len))
    return chosen


def _bunch(label: np.ndarray) -> str | None:
    known = label[~np.isnan(label)]
    if len(known) < BLOCKS:
        return None
    if np.count_nonzero(np.diff(known)) == 1:
        return "The rows are sorted by their label, so frauds are bunched in row order."
    frauds = np.array([block.sum(dtype=np.float64) for block in np.array_split(known, BLOCKS)])
    uneven = frauds.max() >= BUNCHED * frauds.mean() or frauds.min() <= frauds.mean() / BUNCHED**2
    if not uneven or ((frauds - frauds.mean()) ** 2).sum() < UNLIKELY * frauds.mean():
        return None
    return (
        f"Frauds are bunched in row order: one tenth of the rows holds {frauds.max() / frauds.sum():.0%} of "
        f"them, and another {frauds.min() / frauds.sum():.0%}."
    )
