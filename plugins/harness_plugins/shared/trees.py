"""The one way in which built-in plugins call LightGBM."""

from typing import Any

import lightgbm
import numpy as np

import harness

REPEATABLE = {"deterministic": True, "force_col_wise": True, "num_threads": 1, "verbosity": -1}

# LightGBM's own defaults diverge when positives are rare.
BOOSTING = {"objective": "binary", "lambda_l2": 5.0, "max_delta_step": 1.0}


def grow(
    settings: dict[str, Any],
    features: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray | None,
    context: harness.Context,
) -> lightgbm.Booster:
    settings = {**REPEATABLE, "seed": context.seed, **settings}
    rounds = settings.pop("rounds")
    rows = lightgbm.Dataset(
        features, labels, weight=weights, categorical_feature=list(context.categorical), params=settings
    )
    return lightgbm.train(settings, rows, rounds)


def predict(booster: lightgbm.Booster, features: np.ndarray, **options: bool) -> np.ndarray:
    return np.asarray(booster.predict(features, num_threads=1, **options))
