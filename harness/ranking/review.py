"""Investigators working down their queues: the ground of prevented loss and of precision at k."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from harness.ranking.cases import Cases


@dataclass(frozen=True)
class Review:
    chance: np.ndarray
    """Each row's chance of being reviewed. Cases that tie at the end of a queue share what capacity is left."""
    reviews: np.ndarray
    frauds: np.ndarray
    saved: np.ndarray
    """Like `reviews` and `frauds`, a total for each draw."""


def review(cases: Cases, priority: np.ndarray, combine: Literal["max", "sum"] = "max") -> Review:
    """Reviews each queue from the highest priority down.

    Where accounts or merchants are reviewed, one case is all of a unit's rows in a queue, `combine` makes
    its priority from theirs, and a unit that was caught joins no later queue.
    """
    chance, totals = np.zeros(len(priority)), np.zeros((3, 1))
    at_large = np.ones(0 if cases.unit is None else cases.unit.max() + 1)
    order = np.argsort(cases.queue, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(cases.queue[order])) + 1):
        capacity = cases.capacity[cases.queue[rows[0]]]
        rank, guilty = priority[rows], cases.labels[rows].astype(float)
        present = size = np.ones(len(rows))
        if cases.unit is not None:
            units, case, counts = np.unique(cases.unit[rows], return_inverse=True, return_counts=True)
            combined = np.full(len(units), -np.inf if combine == "max" else 0.0)
            (np.maximum if combine == "max" else np.add).at(combined, case, rank)
            rank, guilty = combined[case], (np.bincount(case, guilty) > 0)[case].astype(float)
            present = at_large[cases.unit[rows]]
            size = present / counts[case]
        head, tier, tiers = _head(rank, size, capacity, single=cases.unit is None)
        rows, size, guilty, present = rows[head], size[head], guilty[head], present[head]
        gains = (size, size * guilty, present * cases.labels[rows] * cases.loss[rows])
        sums = np.stack([cases.totals(rows, tier, gain, tiers) for gain in gains])
        totals = totals + (sums * _reached(sums[0], capacity)).sum(axis=1)
        chance[rows] = present * _reached(np.bincount(tier, size, tiers), capacity)[tier]
        if cases.unit is not None:
            at_large[cases.unit[rows]] = present - chance[rows] * guilty
    return Review(chance, *totals)


def _head(
    rank: np.ndarray, size: np.ndarray, capacity: float, single: bool
) -> tuple[np.ndarray, np.ndarray, int]:
    """The rows that some draw may reach, the tier of equal priority of each, and the number of tiers."""
    depth = int(3 * capacity) + 50
    if single:
        floor = np.partition(rank, -depth)[-depth] if depth < len(rank) else -np.inf
    else:
        order = np.argsort(-rank)
        floor = rank[order[min(int(np.searchsorted(np.cumsum(size[order]), depth)), len(rank) - 1)]]
    head = np.flatnonzero(rank >= floor)
    levels, tier = np.unique(-rank[head], return_inverse=True)
    return head, tier, len(levels)


def _reached(sizes: np.ndarray, capacity: float) -> np.ndarray:
    """The share of each tier that the reviews cover."""
    left = capacity - (np.cumsum(sizes, axis=0) - sizes)
    return np.clip(left / np.maximum(sizes, 1e-12), 0, 1)
