"""Logistic regression on thinned rows."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import harness
from harness_plugins.shared.parameters import require_within
from harness_plugins.shared.thinning import thin

if TYPE_CHECKING:
    from optuna import Trial


class Logistic:
    def __init__(self, context: harness.Context, l2: float = 3.0) -> None:
        require_within(1e-6, np.inf, l2=l2)
        self.context, self.l2 = context, l2

    def fit(self, features: np.ndarray, labels: np.ndarray) -> Self:
        kept, weights = thin(features, labels, self.context)
        model = LogisticRegression(C=1 / self.l2, solver="newton-cholesky", tol=1e-6)
        model.fit(features[kept].astype(np.float64), labels[kept], sample_weight=weights)
        self.slopes, self.intercept = model.coef_[0], float(model.intercept_[0])
        return self

    def predict_proba(self, features: np.ndarray) -> np.ndarray:
        # Unlike a matrix product, einsum sums each row in one way whatever the size of the batch.
        chance = expit(np.einsum("ij,j->i", features, self.slopes) + self.intercept)
        return np.column_stack([1 - chance, chance])

    def contributions(self, features: np.ndarray) -> np.ndarray:
        return features * self.slopes

    @property
    def feature_importances_(self) -> np.ndarray:
        return np.abs(self.slopes)

    def save(self, folder: Path) -> None:
        line = {"slopes": self.slopes.tolist(), "intercept": self.intercept}
        (folder / "line.json").write_text(json.dumps(line))

    def load(self, folder: Path) -> None:
        line = json.loads((folder / "line.json").read_text())
        self.slopes, self.intercept = np.array(line["slopes"]), line["intercept"]


def space(trial: "Trial") -> dict[str, Any]:
    return {"l2": trial.suggest_float("l2", 0.01, 1000, log=True)}
