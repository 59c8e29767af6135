"""The SpiderNet paper's preparation: drop empty columns, and one of each strongly correlated pair."""

import json
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

import harness

MOST_ROWS = 50_000  # They fix a correlation near 0.9 to about the third decimal.


class DropRedundant:
    """A column that holds a single value counts as empty. Of a correlated pair, the first stays."""

    def __init__(self, context: harness.Context, threshold: float = 0.9) -> None:
        if not (isinstance(threshold, int | float) and 0 < threshold <= 1):
            raise harness.InputError(f"`threshold` is {threshold!r}. Give a correlation above 0, up to 1.")
        self.threshold, self.seed = threshold, context.seed

    def fit(self, train: harness.Rows, past: harness.Rows) -> Self:
        frame = train.features
        empty = [name for name, column in frame.items() if _is_empty(column)]
        if len(empty) == frame.shape[1]:
            raise harness.NotApplicable("every column is empty or holds a single value")
        sample = frame.sample(min(len(frame), MOST_ROWS), random_state=self.seed)
        numbers = sample.drop(columns=empty).select_dtypes("number")
        close = np.abs(_correlations(numbers)) > self.threshold
        kept = np.zeros(len(close), bool)
        for place, neighbours in enumerate(close):
            kept[place] = not (neighbours & kept).any()
        self.dropped = [*empty, *numbers.columns[~kept]]
        self.notes = {"empty columns": len(empty), "correlated columns": int((~kept).sum())}
        return self

    def transform(self, rows: harness.Rows, past: harness.Rows) -> pd.DataFrame:
        return rows.features.drop(columns=self.dropped)

    def save(self, folder: Path) -> None:
        (folder / "dropped.json").write_text(json.dumps(self.dropped))

    def load(self, folder: Path) -> None:
        self.dropped = json.loads((folder / "dropped.json").read_text())


def _is_empty(column: pd.Series) -> bool:
    return bool(column.isna().all() or (column == column.iloc[0]).all())


def _correlations(numbers: pd.DataFrame) -> np.ndarray:
    """Pearson's, with the column's mean in missing cells: one product, where `DataFrame.corr` loops."""
    finite = numbers.astype(np.float64).where(np.isfinite)
    centred = (finite - finite.mean()).fillna(0).to_numpy()
    unit = centred / np.maximum(np.linalg.norm(centred, axis=0), np.finfo(float).tiny)
    return np.clip(unit.T @ unit, -1, 1)
