"""The four ways to split rows into training and test, for the competition and again inside each fold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, Self

import numpy as np
import pandas as pd

from harness.data.rows import NO_ID, Rows
from harness.errors import NotApplicable

Split = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Fold:
    repeat: int
    number: int
    seed: int
    train: np.ndarray
    test: np.ndarray
    history: np.ndarray | None
    """The log that features may read, or None where test follows training in time and the log is cut."""


@dataclass(frozen=True)
class Splitter:
    """Splits labelled rows: forward in `time` where that is given, else at random with `groups` kept whole."""

    labels: np.ndarray
    groups: np.ndarray | None = None
    time: np.ndarray | None = None
    known_at: np.ndarray | None = None
    grouped_by: str | None = None
    """The role that `groups` comes from, if it does."""

    def take(self, positions: np.ndarray) -> Self:
        arrays = {
            name: values[positions] for name, values in vars(self).items() if isinstance(values, np.ndarray)
        }
        return replace(self, **arrays)

    def folds(self, count: int, seed: int) -> list[Split]:
        if self.time is not None:
            return self._forward(0.5 + 0.5 * np.arange(count) / count)
        return self._random([1 / count] * count, seed)

    def holdout(self, share: float, seed: int) -> Split:
        if self.time is not None:
            return self._forward(np.array([1 - share]))[0]
        return self._random([share, 1 - share], seed)[0]

    def inner(self, kind: Literal["folds", "holdout"], size: float, seed: int) -> list[Split]:
        """Splits for validation. Where the label delay would leave nothing to learn from, it is dropped."""
        for splitter in (self, replace(self, known_at=self.time)):
            splits = splitter.folds(int(size), seed) if kind == "folds" else [splitter.holdout(size, seed)]
            sides = [self.labels[side] for split in splits for side in split]
            plenty = splitter is not self or min(side.sum() for side in sides[::2]) >= self.labels.sum() / 4
            if plenty and all(0 < side.sum() < len(side) for side in sides):
                return splits
        raise NotApplicable(
            f"{int(self.labels.sum())} training frauds are too few to set validation rows aside"
        )

    def _forward(self, starts: np.ndarray) -> list[Split]:
        """Blocks that start once the given shares of the frauds have passed."""
        assert self.time is not None and self.known_at is not None
        frauds = np.sort(self.time[self.labels == 1])
        edges = [*frauds[(starts * len(frauds) + 1e-9).astype(int).clip(max=len(frauds) - 1)], np.inf]
        return [
            (np.flatnonzero(self.known_at < start), np.flatnonzero((self.time >= start) & (self.time < end)))
            for start, end in pairwise(edges)
        ]

    def _random(self, shares: Sequence[float], seed: int) -> list[Split]:
        assert self.groups is not None
        group = np.unique(self.groups, return_inverse=True)[1]
        sizes, frauds = np.bincount(group), np.bincount(group, self.labels)
        order = np.random.default_rng(seed).permutation(len(sizes))
        order = order[np.argsort(-frauds[order], kind="stable")]
        guilty, clean = np.split(order, [np.count_nonzero(frauds)])
        part, filled = np.zeros(len(sizes), int), [0.0] * len(shares)
        for member in guilty:
            part[member] = emptiest = min(range(len(shares)), key=filled.__getitem__)
            filled[emptiest] += frauds[member] / shares[emptiest]
        # The clean groups fill what room each part has left.
        room = np.multiply(shares, len(group)) - np.bincount(part[guilty], sizes[guilty], len(shares))
        edges = np.cumsum(room.clip(min=1e-9))
        middles = np.cumsum(sizes[clean]) - sizes[clean] / 2
        part[clean] = np.searchsorted(edges / edges[-1] * sizes[clean].sum(), middles)
        return [
            (np.flatnonzero(part[group] != n), np.flatnonzero(part[group] == n)) for n in range(len(shares))
        ]


def equal_rows(rows: Rows) -> np.ndarray:
    """A hash that rows share when their features are equal."""
    if rows.features.columns.empty:
        return rows.position.astype(np.int64)
    return pd.util.hash_pandas_object(rows.features, index=False).to_numpy().view(np.int64)


def entities(ids: np.ndarray) -> np.ndarray:
    """The ids, where each row without one is an entity of its own."""
    return np.where(ids == NO_ID, np.arange(len(ids)), ids)


def numbered(ids: np.ndarray) -> np.ndarray:
    """The entities, numbered from 0."""
    return np.unique(entities(ids), return_inverse=True)[1]
