"""A row's amount, and its entity's recent amounts, against what is usual for that entity."""

from dataclasses import dataclass
from typing import Self

import numpy as np

import harness
from harness_plugins.history.sliding import in_units
from harness_plugins.history.table import Columns, ratio
from harness_plugins.history.timeline import DAY, Groups, Timeline

SPIKE = 2.5
"""A spike is an amount of at least this many times the entity's mean at the time."""
SPIKE_REACH = 14 * DAY
ADDED_VARIANCE = np.float32(0.25)
"""Keeps a few equal amounts from making every other amount look extreme."""


@dataclass(frozen=True)
class Amounts:
    """In units of the typical amount."""

    unit: float
    rows: np.ndarray
    entries: np.ndarray
    """What is summed over windows: 1 where there is an amount, the amount, its level and that squared."""

    @classmethod
    def of(
        cls, rows: harness.Rows, past: harness.Rows, timeline: Timeline, unit: float | None
    ) -> Self | None:
        if unit is None:
            return None
        assert rows.amount is not None and past.amount is not None
        amounts = in_units(past.amount[timeline.entries], unit)
        present = ~np.isnan(amounts)
        table = np.zeros((4, len(amounts)), np.float32)
        table[0] = present
        np.copyto(table[1], amounts, where=present)
        table[2] = _level(table[1])
        np.square(table[2], out=table[3])
        return cls(unit, in_units(rows.amount[timeline.rows], unit), table)

    def totals(self, timeline: Timeline, groups: Groups, seconds: float) -> np.ndarray:
        """The number of amounts in each row's window, and their sum."""
        return timeline.sums(groups, seconds, self.entries[:2])[1:]


def level(role: str, timeline: Timeline, groups: Groups, amounts: Amounts, memory: float) -> Columns:
    sums = timeline.sums(groups, memory, amounts.entries)
    _, count, _, levels, squares = sums
    mean = ratio(levels, count)
    variance = ratio(np.maximum(squares - levels * mean, 0) + ADDED_VARIANCE, count)
    yield f"{role}.amount_z", (_level(amounts.rows) - mean) / np.sqrt(variance)
    yield from _recent(role, 7, timeline, groups, amounts, sums[1:3])


def surges(role: str, timeline: Timeline, groups: Groups, amounts: Amounts, memory: float) -> Columns:
    remembered = amounts.totals(timeline, groups, memory)
    yield f"{role}.mean_amount", _mean(remembered) * np.float32(amounts.unit)
    yield from _recent(role, 1, timeline, groups, amounts, remembered)
    # A thief's own charges would raise a mean that included the last days.
    remembered -= amounts.totals(timeline, groups, SPIKE_REACH)
    yield f"{role}.amount_to_older", ratio(amounts.rows, _mean(remembered))

    earlier, their_groups, recent = timeline.as_rows(groups, SPIKE_REACH)
    spike = np.zeros(len(timeline.then), bool)
    spike[recent] = (
        ratio(amounts.entries[1, recent], _mean(amounts.totals(earlier, their_groups, memory))) >= SPIKE
    )
    spikes = groups.only(spike)
    yield f"{role}.spikes_14d", timeline.count(spikes, SPIKE_REACH)
    yield f"{role}.days_since_spike", timeline.days_since(spikes, SPIKE_REACH)


def _recent(
    role: str, days: int, timeline: Timeline, groups: Groups, amounts: Amounts, remembered: np.ndarray
) -> Columns:
    recent = amounts.totals(timeline, groups, days * DAY)
    yield f"{role}.sum_{days}d", recent[1] * np.float32(amounts.unit)
    yield f"{role}.mean_{days}d_to_older", ratio(_mean(recent), _mean(remembered - recent))


def _mean(totals: np.ndarray) -> np.ndarray:
    return ratio(totals[1], totals[0])


def _level(amounts: np.ndarray) -> np.ndarray:
    """Like a logarithm, but defined for zero and for refunds."""
    return np.arcsinh(amounts * np.float32(2))
