"""The rows to describe and the part of the log that bears on them, each in time order."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

import harness
from harness_plugins.history import sliding

HOUR, DAY = 3600.0, 86400.0
NO_ID = 0
Selection = np.ndarray | slice


@dataclass(frozen=True)
class Groups:
    """The number, from 0, of each entry's and each row's group. -1 is no group."""

    entries: np.ndarray
    rows: np.ndarray
    count: int

    @classmethod
    def of(cls, entries: np.ndarray, rows: np.ndarray, expected: int = 1024) -> Self:
        """One group for each key but NO_ID."""
        # NO_ID goes first so that it gets the first number. A small hash table stays in the CPU's cache.
        numbers, keys = pd.factorize(np.concatenate([[NO_ID], entries, rows]), size_hint=expected)
        numbers = np.subtract(numbers[1:], 1, dtype=np.int32)
        return cls(numbers[: len(entries)], numbers[len(entries) :], len(keys) - 1)

    def crossed(self, other: Self) -> Self:
        """One group for each pair of groups."""

        def pairs(mine: np.ndarray, theirs: np.ndarray, kind: type) -> np.ndarray:
            numbers = mine.astype(kind) * other.count + theirs
            numbers[(mine < 0) | (theirs < 0)] = -1
            return numbers

        sides = (self.entries, other.entries), (self.rows, other.rows)
        if (count := self.count * other.count) <= len(self.entries):
            return type(self)(pairs(*sides[0], np.int32), pairs(*sides[1], np.int32), count)
        entries, rows = (pairs(*side, np.int64) + 1 for side in sides)
        return self.of(entries, rows, expected=len(entries) // 2 + 1)

    def only(self, kept: np.ndarray) -> Self:
        """The same groups, without the entries that are not kept."""
        return replace(self, entries=np.where(kept, self.entries, np.int32(-1)))


@dataclass(frozen=True)
class Timeline:
    entries: Selection
    """Which entries of the log take part, in time order."""
    then: np.ndarray
    rows: Selection
    """The rows, in time order."""
    now: np.ndarray

    @classmethod
    def of(cls, now: np.ndarray, then: np.ndarray, relevant: np.ndarray, reach: float) -> Self:
        """The relevant entries that lie less than `reach` seconds before some row."""
        wanted = relevant & (then < now.max(initial=-np.inf)) & (then >= now.min(initial=np.inf) - reach)
        entries = _in_time_order(np.flatnonzero(wanted), then)
        rows = _in_time_order(np.arange(len(now)), now)
        return cls(entries, _own(then[entries]), rows, _own(now[rows]))

    def groups(self, entries: np.ndarray, rows: np.ndarray) -> Groups:
        return Groups.of(entries[self.entries], rows[self.rows])

    def sums(self, groups: Groups, seconds: float, values: np.ndarray | None = None) -> np.ndarray:
        """The count of each row's group over the trailing window, then the sum of each row of `values`."""
        values = np.empty((0, 0), np.float32) if values is None else values
        totals = np.zeros((groups.count, len(values) + 1), np.int64)
        answers = np.empty((len(values) + 1, len(self.now)), np.float32)
        sliding.window_sums(self.walk(groups), values, float(seconds), totals, answers)
        return answers

    def count(self, groups: Groups, seconds: float) -> np.ndarray:
        return self.sums(groups, seconds)[0]

    def days_since(self, groups: Groups, most: float) -> np.ndarray:
        answers = np.empty(len(self.now), np.float32)
        sliding.seconds_since(self.walk(groups), float(most), np.full(groups.count, -np.inf), answers)
        answers /= DAY
        return answers

    def run_lengths(self, groups: Groups, marked: np.ndarray) -> np.ndarray:
        answers = np.empty(len(self.now), np.float32)
        broken_at, run = np.full(groups.count, -np.inf), np.zeros(groups.count, np.int32)
        sliding.run_lengths(self.walk(groups), marked, broken_at, run, answers)
        return answers

    def walk(self, groups: Groups) -> sliding.Walk:
        return self.then, groups.entries, self.now, groups.rows

    def as_rows(self, groups: Groups, seconds: float) -> tuple[Self, Groups, slice]:
        """Makes rows of the entries that a window of `seconds` can reach, to describe them in their turn."""
        recent = slice(np.searchsorted(self.then, self.now.min(initial=np.inf) - seconds), None)
        return replace(self, now=self.then[recent]), replace(groups, rows=groups.entries[recent]), recent


def concerning(rows: harness.Rows, past: harness.Rows, roles: list[str]) -> np.ndarray:
    """Marks the entries that share an id with some row, or all of them where that would save little."""
    if len(rows) * 100 > len(past):
        return np.ones(len(past), bool)
    shared = [pd.Index(getattr(past, role), copy=False).isin(getattr(rows, role)) for role in roles]
    return np.logical_or.reduce(shared)


def _in_time_order(positions: np.ndarray, times: np.ndarray) -> Selection:
    chosen = times[positions]
    if np.any(chosen[1:] < chosen[:-1]):
        return positions[np.argsort(chosen)]
    if len(positions) and positions[-1] - positions[0] + 1 == len(positions):
        return slice(positions[0], positions[-1] + 1)
    return positions


def _own(values: np.ndarray) -> np.ndarray:
    """Numba would compile each loop once more for a read-only array."""
    return np.require(values, np.float64, ["C", "W", "E"])
