"""A number against the median of its peer group, such as a price against its product's."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

import harness
from harness_plugins.history.columns import SAMPLE_ROWS, is_text, text_keys, typical_size
from harness_plugins.history.table import ratio
from harness_plugins.history.timeline import NO_ID

FEWEST_PEERS = 5
MOST_UNEXPLAINED = 0.9
"""A group is a number's peer group if it leaves no more than this share of the number's variance."""
SMALLEST_SPREAD = 0.02
"""About 2% of the number, so that a group with one fixed price still has a scale."""


@dataclass(frozen=True)
class Number:
    column: str | None = None
    """None is the amount."""
    per: str | None = None

    @property
    def name(self) -> str:
        return self.column or (f"(amount per {self.per})" if self.per else "(amount)")

    def __call__(self, rows: harness.Rows) -> np.ndarray:
        values = np.asarray(rows.amount if self.column is None else rows.features[self.column], np.float64)
        values = np.where(np.isfinite(values), values, np.nan)
        return values if self.per is None else ratio(values, rows.features[self.per].to_numpy())


@dataclass(frozen=True)
class Deviation:
    number: Number
    group: str | None
    """The text column that makes rows peers. None is the merchant."""
    unit: float
    keys: list[int]
    medians: list[float]
    spreads: list[float]

    @classmethod
    def fit(cls, train: harness.Rows, number: Number, group: str | None) -> Self:
        values, keys = number(train), _keys(train, group)
        unit = _unit(values)
        levels = pd.Series(np.arcsinh(values / unit), keys)[(keys != NO_ID) & ~np.isnan(values)]
        levels = levels[levels.groupby(level=0).transform("size") >= FEWEST_PEERS]
        medians = levels.groupby(level=0).median()
        gaps = (levels - medians.reindex(levels.index).to_numpy()).abs()
        # Half of the scale is common to all groups, because a small group's own is mostly luck.
        spreads = ((gaps.groupby(level=0).median() + gaps.median()) / 2).clip(lower=SMALLEST_SPREAD)
        return cls(number, group, unit, medians.index.tolist(), medians.tolist(), spreads.tolist())

    @property
    def name(self) -> str:
        return f"{self.number.name}.vs_{self.group or '(merchant)'}"

    def __call__(self, rows: harness.Rows) -> np.ndarray:
        """In median absolute deviations, on a scale like a logarithm's. NaN for a row with too few peers."""
        place = pd.Index(self.keys, np.int64).get_indexer(_keys(rows, self.group))
        median, spread = (np.append(values, np.nan)[place] for values in (self.medians, self.spreads))
        return (np.arcsinh(self.number(rows) / self.unit) - median) / spread


def deviations(train: harness.Rows, names: list[str], most: int) -> list[Deviation]:
    """For the numbers that some group explains best, their deviation from that group, best first."""
    some = train.take(np.arange(0, len(train), len(train) // SAMPLE_ROWS + 1))
    groups: list[str | None] = [name for name in names if is_text(train.features[name])]
    groups += [None] if train.merchant is not None else []
    members = {group: _members(_keys(some, group)) for group in groups}
    counts = [name for name in names if name not in groups]
    numbers = [Number(name) for name in counts]

    def best_group(number: Number) -> tuple[float, float, str | None]:
        values = number(some)
        levels = np.arcsinh(values / _unit(values))
        fits = [(*_unexplained(levels, members[group]), group) for group in groups]
        return min(fits, key=lambda fit: fit[0], default=(1.0, np.inf, None))

    if train.amount is not None:
        # An amount may be a price times a quantity, and then it is the price that peers share.
        prices = {Number(per=name): 2 for name in counts if some.features[name].median() > 0}
        handicaps = {Number(): 1} | prices
        numbers += dict.fromkeys([Number(), min(handicaps, key=lambda n: handicaps[n] * best_group(n)[1])])
    fits = {number: best_group(number) for number in numbers}
    explained = [number for number in numbers if 1e-9 < fits[number][0] <= MOST_UNEXPLAINED]
    explained.sort(key=lambda number: (number.column is not None, fits[number][0]))
    return [Deviation.fit(train, number, fits[number][2]) for number in explained[:most]]


def _keys(rows: harness.Rows, group: str | None) -> np.ndarray:
    return np.asarray(rows.merchant) if group is None else text_keys(rows.features[group])


def _unit(values: np.ndarray) -> float:
    return typical_size(values, 0.05)


def _members(keys: np.ndarray) -> np.ndarray:
    """Group numbers from 1. The rows of groups that are too small all get 0."""
    numbers = pd.factorize(keys)[0] + 1
    return numbers * ((keys != NO_ID) & (np.bincount(numbers)[numbers] >= FEWEST_PEERS))


def _unexplained(levels: np.ndarray, members: np.ndarray) -> tuple[float, float]:
    """The variance within groups, allowing for their number: as a share of the whole, and as it is."""
    present = np.isfinite(levels)
    levels, members = levels[present], members[present]
    sizes = np.bincount(members)
    freedom = len(levels) - np.count_nonzero(sizes)
    if freedom < FEWEST_PEERS or levels.min() == levels.max():
        return 1.0, np.inf
    gaps = levels - (np.bincount(members, levels) / sizes.clip(1))[members]
    within = float(np.square(gaps).sum() / freedom)
    return within / float(levels.var(ddof=1)), within
