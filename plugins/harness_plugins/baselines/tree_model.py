"""What the boosted and the bagged trees share: fitting on thinned rows, scoring and saving."""

from pathlib import Path
from typing import Any, Self

import lightgbm
import numpy as np

import harness
from harness_plugins.shared.thinning import thin
from harness_plugins.shared.trees import grow, predict


class TreeModel:
    booster: lightgbm.Booster

    def __init__(self, context: harness.Context, settings: dict[str, Any], thinned: bool) -> None:
        # One value against the rest overfits less than a free grouping, where values are few.
        self.settings = {"max_cat_to_onehot": 32, **settings}
        self.context, self.thinned = context, thinned

    def fit(self, features: np.ndarray, labels: np.ndarray) -> Self:
        weights = None
        if self.thinned:
            kept, weights = thin(features, labels, self.context)
            features, labels = features[kept], labels[kept]
        self.booster = grow(self.settings, features, labels, weights, self.context)
        self.notes = {"rows trained on": len(labels), "trees": self.booster.num_trees()}
        return self

    def predict_proba(self, features: np.ndarray) -> np.ndarray:
        chance = predict(self.booster, features).clip(0, 1)
        return np.column_stack([1 - chance, chance])

    def contributions(self, features: np.ndarray) -> np.ndarray:
        return predict(self.booster, features, pred_contrib=True)[:, :-1]

    @property
    def feature_importances_(self) -> np.ndarray:
        return self.booster.feature_importance("gain")

    def save(self, folder: Path) -> None:
        (folder / "trees.txt").write_text(self.booster.model_to_string())

    def load(self, folder: Path) -> None:
        self.booster = lightgbm.Booster(model_str=(folder / "trees.txt").read_text())
