"""The distribution of a column over the training rows, which each entity is tested against."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from harness_plugins.history.columns import Bins, quantiles, typical_size
from harness_plugins.history.sliding import in_units
from harness_plugins.history.timeline import NO_ID

MOST_CATEGORIES = 31


@dataclass(frozen=True)
class Categories:
    """The most common keys have a bin each, and all others share the last."""

    common: list[int]
    shares: list[float]

    @classmethod
    def fit(cls, keys: np.ndarray) -> Self:
        counts = pd.Series(keys[keys != NO_ID]).value_counts().sort_index()
        shares = (counts / counts.sum()).nlargest(MOST_CATEGORIES)
        return cls(shares.index.tolist(), [*shares.tolist(), max(1 - float(shares.sum()), 0.0)])

    def place(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each key's bin, or -1, and a value of zero."""
        bins = pd.Index(self.common, np.int64).get_indexer(keys).astype(np.int32)
        bins[bins < 0] = len(self.common)
        bins[keys == NO_ID] = -1
        return bins, np.zeros(len(keys), np.float32)

    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        count = len(self.shares)
        return np.empty(0), np.ones(count, bool), np.array(self.shares), np.zeros(count)


@dataclass(frozen=True)
class Numbers:
    bins: Bins
    closing: list[bool]
    """Marks the bins with which the B-test's own end."""
    centre: float
    unit: float
    shares: list[float]
    sums: list[float]

    @classmethod
    def fit(cls, values: np.ndarray, count: int) -> Self:
        coarse = Bins.fit(values, count)
        # Most of a Wasserstein distance can lie in a long tail, so the two outer bins are split further.
        tails = 1 / count / 3.0 ** np.arange(1, 4)
        bins = Bins(sorted({*coarse.edges, *quantiles(values, np.concatenate([tails, 1 - tails]))}))
        closing = [*np.isin(bins.edges, coarse.edges).tolist(), True]
        centre = float(np.median(bins.edges or [0]))
        scale = cls(bins, closing, centre, typical_size(values - centre), [], [])
        places, scaled = scale.place(values)
        places, scaled = places[places >= 0], scaled[places >= 0]
        shares, sums = (
            np.bincount(places, weights, len(bins.edges) + 1) / max(len(places), 1)
            for weights in (None, scaled)
        )
        return replace(scale, shares=shares.tolist(), sums=sums.tolist())

    def place(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each number's bin, or -1, and the number in units from the centre."""
        return self.bins(values), in_units(values - self.centre, self.unit)

    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        edges = (np.array(self.bins.edges) - self.centre) / self.unit
        return edges, np.array(self.closing), np.array(self.shares), np.array(self.sums)


def first_digits(values: np.ndarray) -> np.ndarray:
    """1 to 9, or NO_ID for zero and for a missing value."""
    sizes = np.where(np.isfinite(values) & (values != 0), np.abs(values), np.nan)
    sizes *= 1 + 1e-12  # 0.3 / 0.1 falls just short of 3
    return np.nan_to_num(sizes / 10 ** np.floor(np.log10(sizes)), nan=NO_ID).astype(np.int64)
