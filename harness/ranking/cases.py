"""What a metric is given: tested rows with their scores, labels, weights and roles."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from harness.ranking.draws import Draws


@dataclass(frozen=True)
class Cases:
    """Every array but `capacity` has one value for each row. A role that the data lacks is None."""

    scores: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    loss: np.ndarray
    """Never negative or missing; all ones where the data has no amounts."""
    fold: np.ndarray
    queue: np.ndarray
    """The review queue that a row joins: one for each period and fold, numbered in order of time."""
    capacity: np.ndarray
    """Reviews for each queue; not always a whole number."""
    unit: np.ndarray | None = None
    """The account or merchant under review, numbered from 0; None where single rows are reviewed."""
    amount: np.ndarray | None = None
    time: np.ndarray | None = None
    account: np.ndarray | None = None
    merchant: np.ndarray | None = None
    draws: Draws | None = None

    def take(self, positions: np.ndarray | slice) -> Self:
        arrays = {
            name: values[positions]
            for name, values in vars(self).items()
            if isinstance(values, np.ndarray) and name != "capacity"
        }
        return replace(self, **arrays, draws=self.draws and self.draws.take(positions))

    def totals(self, rows: np.ndarray, groups: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
        """Weighted sums of the `values` of `rows`, for each of `count` groups (down) and each draw (across).

        For the metric's own value there is a single draw, with the weights in `weights`.
        """
        if self.draws is None:
            return np.bincount(groups, values * self.weights[rows], count)[:, None]
        return self.draws.totals(rows, groups, values, count)
