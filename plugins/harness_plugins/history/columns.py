"""Bins for the dataset's own columns, and the choice of those in which an entity has habits."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

import harness
from harness_plugins.history.timeline import NO_ID, Groups

SAMPLE_ROWS = 50_000
HABIT_BINS = 10


@dataclass(frozen=True)
class Bins:
    """Bin i holds the numbers above edge i - 1, up to edge i. A missing or infinite number is in bin -1."""

    edges: list[float]

    @classmethod
    def fit(cls, values: np.ndarray, count: int) -> Self:
        """Quantile bins, or a bin for each value where there are no more values than bins."""
        distinct = np.unique(sample(values[np.isfinite(values)]))
        if len(distinct) <= count:
            return cls(distinct[:-1].tolist())
        return cls(quantiles(values, np.arange(1, count) / count))

    def __call__(self, values: np.ndarray) -> np.ndarray:
        bins = np.searchsorted(np.array(self.edges, values.dtype), values).astype(np.int32)
        bins[~np.isfinite(values)] = -1
        return bins


def sample(values: np.ndarray) -> np.ndarray:
    return values[:: len(values) // (4 * SAMPLE_ROWS) + 1]


def quantiles(values: np.ndarray, shares: np.ndarray) -> list[float]:
    """The distinct ones, each a value that occurs."""
    values = sample(values[np.isfinite(values)])
    return np.unique(np.quantile(values, shares, method="inverted_cdf")).tolist() if len(values) else []


def typical_size(values: np.ndarray, quantile: float = 0.5) -> float:
    """A unit for the numbers, which frees the features from the currency."""
    sizes = np.abs(sample(values))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    return float(np.quantile(sizes, quantile)) if len(sizes) else 1.0


def is_text(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def text_keys(column: pd.Series) -> np.ndarray:
    """Keys like those of ids, which do not depend on the categories that a table happens to list."""
    hashes = pd.util.hash_array(column.cat.categories.to_numpy(object)).view(np.int64)
    return np.append(hashes, NO_ID)[column.cat.codes]


def alike(bins: Bins, entries: pd.Series, rows: pd.Series) -> Groups:
    """One group for each text, or for each bin of numbers."""
    if not is_text(entries):
        return Groups(bins(entries.to_numpy()), bins(rows.to_numpy()), len(bins.edges) + 1)
    texts = entries.cat.categories.union(rows.cat.categories, sort=False)
    first, second = (side.cat.set_categories(texts).cat.codes.to_numpy(np.int32) for side in (entries, rows))
    return Groups(first, second, len(texts))


def bins_for(column: pd.Series) -> Bins:
    return Bins([]) if is_text(column) else Bins.fit(column.to_numpy(), HABIT_BINS)


def own_columns(train: harness.Rows, past: harness.Rows) -> list[str]:
    """The columns that the log also has, which earlier steps' do not, apart from the amount."""

    def is_amount(column: pd.Series) -> bool:
        if train.amount is None or is_text(column):
            return False
        return np.allclose(sample(column.to_numpy()), sample(train.amount), atol=0, equal_nan=True)

    return [name for name in past.features if name in train.features and not is_amount(train.features[name])]


def habitual(train: harness.Rows, role: str, names: list[str], most: int) -> list[str]:
    """The columns in which two rows of one entity agree most beyond chance (Cohen's kappa), best first.

    A column that all but never changes within an entity, like a cardholder's name, has nothing to tell.
    """
    ids = getattr(train, role)
    chosen = np.flatnonzero(ids != NO_ID)
    if len(chosen) > SAMPLE_ROWS:
        # Ids are hashes, so the lowest are a fair sample of whole entities.
        chosen = chosen[
            ids[chosen] <= np.quantile(sample(ids[chosen]), SAMPLE_ROWS / len(chosen), method="higher")
        ]
    # Neighbours in the file would also agree on whatever follows the calendar.
    chosen = np.random.default_rng(0).permutation(chosen)
    chosen = chosen[np.argsort(ids[chosen], kind="stable")]
    same_entity = np.diff(ids[chosen]) == 0

    kappas = {}
    for name in names:
        column = train.features[name].iloc[chosen]
        values = alike(bins_for(column), column, column).rows
        paired = same_entity & (values[1:] >= 0) & (values[:-1] >= 0)
        if paired.any() and 0 < (agreement := (np.diff(values) == 0)[paired].mean()) < 0.995:
            shares = pd.Series(values[values >= 0]).value_counts(normalize=True).to_numpy()
            kappas[name] = (agreement - shares @ shares) / (1 - shares @ shares)
    return sorted(kappas, key=lambda name: -kappas[name])[:most]
