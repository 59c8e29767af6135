"""The semantic autoencoder as a feature step."""

import json
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

import harness
from harness_plugins.semantic_autoencoder.models import SemanticAutoencoder

FARTHEST = 1e6  # In deviations. Its square is still a float32.


class SemanticFeatures:
    """Adds the embedding and the reconstruction error of a row's numbers. Categories do not add up."""

    def __init__(self, context: harness.Context, partners: int = 1, steps: int | None = None) -> None:
        self.model = SemanticAutoencoder(context, partners=partners, steps=steps)

    def fit(self, train: harness.Rows, past: harness.Rows) -> Self:
        legitimate = train.features.select_dtypes("number")[train.label == 0]
        self.scales: dict[str, tuple[float, float]] = {}
        for name, column in legitimate.items():
            known = column.to_numpy(np.float64)[np.isfinite(column)]
            if len(known) and known.min() < known.max():
                self.scales[name] = (known.mean(), known.std())
        if not self.scales:
            raise harness.NotApplicable("no numeric column varies among the legitimate rows")
        self.notes = self.model.fit(self._scaled(legitimate)).notes
        return self

    def transform(self, rows: harness.Rows, past: harness.Rows) -> pd.DataFrame:
        scaled = self._scaled(rows.features)
        values = np.column_stack([self.model.embed(scaled), self.model.decision_function(scaled)])
        prefix = "semantic_"
        while rows.features.columns.str.startswith(prefix).any():
            prefix += "_"
        names = [f"{prefix}{part}" for part in (*range(1, values.shape[1]), "error")]
        return pd.concat([rows.features, pd.DataFrame(values, columns=names, dtype=np.float32)], axis=1)

    def _scaled(self, frame: pd.DataFrame) -> np.ndarray:
        """A missing number stands at the mean, where it adds nothing to a sum."""
        scaled = np.empty((len(self.scales), len(frame)), np.float32)
        for place, (name, (mean, deviation)) in enumerate(self.scales.items()):
            values = (frame[name].to_numpy(np.float64) - mean) / deviation
            scaled[place] = np.where(np.isfinite(values), values.clip(-FARTHEST, FARTHEST), 0)
        return np.ascontiguousarray(scaled.T)

    def save(self, folder: Path) -> None:
        self.model.save(folder)
        (folder / "scales.json").write_text(json.dumps(self.scales))

    def load(self, folder: Path) -> None:
        self.model.load(folder)
        self.scales = json.loads((folder / "scales.json").read_text())
