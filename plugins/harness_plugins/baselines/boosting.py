"""LightGBM, with a capacity that follows the number of training frauds."""

from typing import TYPE_CHECKING, Any

import numpy as np

import harness
from harness_plugins.baselines.tree_model import TreeModel
from harness_plugins.shared.parameters import require_counts, require_shares, require_switches, require_within
from harness_plugins.shared.trees import BOOSTING

if TYPE_CHECKING:
    from optuna import Trial


class Boosting(TreeModel):
    def __init__(
        self,
        context: harness.Context,
        rounds: int | None = None,
        learning_rate: float | None = None,
        leaves: int | None = None,
        leaf_rows: int = 10,
        l2: float | None = None,
        feature_share: float = 0.5,
        extra_trees: bool = False,
        thin: bool = True,
    ) -> None:
        require_counts(rounds=rounds, leaf_rows=leaf_rows)
        require_counts(2, leaves=leaves)
        require_shares(learning_rate=learning_rate, feature_share=feature_share)
        require_within(0, np.inf, l2=l2)
        require_switches(extra_trees=extra_trees, thin=thin)
        pace = context.budget(quick=3.0, standard=1.0, paper=0.5)
        growth = max(context.frauds / 400, 1.0)
        settings = {
            **BOOSTING,
            "rounds": rounds or round(min(200 * growth**0.2, 500) / pace),
            "learning_rate": learning_rate or 0.05 * pace,
            "num_leaves": leaves or int(np.clip(0.8 * context.frauds**0.5, 6, 127)),
            "min_data_in_leaf": min(leaf_rows, max(context.rows // 20, 1)),
            "lambda_l2": growth**0.5 if l2 is None else l2,
            "feature_fraction": feature_share,
            "extra_trees": bool(extra_trees),
        }
        super().__init__(context, settings, thin)


def space(trial: "Trial") -> dict[str, Any]:
    return {
        "rounds": trial.suggest_int("rounds", 100, 600, log=True),
        "learning_rate": trial.suggest_float("learning_rate", 0.015, 0.15, log=True),
        "leaves": trial.suggest_int("leaves", 4, 255, log=True),
        "leaf_rows": trial.suggest_int("leaf_rows", 5, 200, log=True),
        "l2": trial.suggest_float("l2", 0.2, 100, log=True),
        "feature_share": trial.suggest_float("feature_share", 0.2, 1.0),
        "extra_trees": trial.suggest_categorical("extra_trees", [False, True]),
    }
