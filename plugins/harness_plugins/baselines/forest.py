"""A Random Forest on histograms: deep trees on bagged rows, each split chosen among a few features."""

from typing import TYPE_CHECKING, Any, Self

import numpy as np

import harness
from harness_plugins.baselines.tree_model import TreeModel
from harness_plugins.shared.parameters import require_counts, require_shares, require_switches

if TYPE_CHECKING:
    from optuna import Trial

BOOTSTRAP_SHARE = 0.632  # The share of distinct rows in a bootstrap sample.


class Forest(TreeModel):
    def __init__(
        self,
        context: harness.Context,
        trees: int | None = None,
        leaves: int | None = None,
        leaf_rows: int = 3,
        feature_share: float | None = None,
        thin: bool = True,
    ) -> None:
        require_counts(trees=trees, leaf_rows=leaf_rows)
        require_counts(2, leaves=leaves)
        require_shares(feature_share=feature_share)
        require_switches(thin=thin)
        self.feature_share = feature_share
        settings = {
            "boosting": "rf",
            # On labels of 0 and 1 squared error is the Gini criterion, and a leaf is a fraud rate.
            "objective": "regression",
            "rounds": trees or context.budget(quick=30, standard=100, paper=300),
            "num_leaves": leaves or int(np.clip(context.frauds, 32, 1024)),
            "min_data_in_leaf": leaf_rows,
            "bagging_fraction": BOOTSTRAP_SHARE,
            "bagging_freq": 1,
            # LightGBM's brakes on categories suit boosting; a forest's trees should grow freely.
            "cat_smooth": 1,
            "cat_l2": 0,
            "min_data_per_group": 5,
        }
        super().__init__(context, settings, thin)

    def fit(self, features: np.ndarray, labels: np.ndarray) -> Self:
        self.settings["feature_fraction_bynode"] = self.feature_share or features.shape[1] ** -0.5
        return super().fit(features, labels)


def space(trial: "Trial") -> dict[str, Any]:
    return {
        "leaves": trial.suggest_int("leaves", 16, 1024, log=True),
        "leaf_rows": trial.suggest_int("leaf_rows", 1, 50, log=True),
        "feature_share": trial.suggest_float("feature_share", 0.05, 0.8, log=True),
    }
