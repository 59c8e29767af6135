"""Rows of a dataset: their features, and their roles as plain arrays."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
import pandas as pd

NO_ID = 0


@dataclass(frozen=True)
class Rows:
    """A role that the data lacks is None."""

    features: pd.DataFrame
    """Columns are float32, NaN where missing, or categoricals of text. The index runs from 0."""
    position: np.ndarray
    """Each row's place in the dataset, which tells whether a row is also in another `Rows`."""
    label: np.ndarray | None = None
    """float32: 1 for fraud, 0 for legitimate, NaN where unknown."""
    time: np.ndarray | None = None
    """float64 seconds, never missing; since 1970 in UTC where the column held dates."""
    known_at: np.ndarray | None = None
    """float64 seconds at which the label becomes known: never before `time`, and infinite if never."""
    amount: np.ndarray | None = None
    """float64, NaN where missing. The amount is also among the features."""
    account: np.ndarray | None = None
    """int64 hashes of the ids' text, the same in every file and process; 0 where missing."""
    merchant: np.ndarray | None = None
    """Hashed like `account`."""

    def __len__(self) -> int:
        return len(self.position)

    def take(self, positions: np.ndarray) -> Self:
        arrays = {name: values[positions] for name, values in self.arrays().items()}
        return replace(self, features=self.features.iloc[positions].reset_index(drop=True), **arrays)

    def arrays(self) -> dict[str, np.ndarray]:
        """The position and every role that is present, by name."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
