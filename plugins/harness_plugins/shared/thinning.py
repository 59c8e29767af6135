"""Drops most of the easy legitimate rows, and weights the rest so that sums stay unbiased."""

import numpy as np

import harness
from harness_plugins.shared.trees import BOOSTING, grow, predict

FEWEST_KEPT = 18_000
FRAUDS_AT_FEWEST = 450
GROWTH = 0.7
PILOT = {
    **BOOSTING,
    "rounds": 12,
    "learning_rate": 0.6,
    "num_leaves": 8,
    "max_bin": 63,
    "feature_fraction": 0.7,
}


def thin(features: np.ndarray, labels: np.ndarray, context: harness.Context) -> tuple[np.ndarray, np.ndarray]:
    """Positions of every fraud and of some legitimate rows, with the inverse of each one's chance.

    Half of the legitimate rows are drawn uniformly, and half in proportion to a pilot model's score.
    """
    keep = max(FEWEST_KEPT * max(context.frauds / FRAUDS_AT_FEWEST, 1) ** GROWTH, 4 * context.frauds)
    legitimate = labels == 0
    count = int(legitimate.sum())
    if count <= 1.5 * keep:
        return np.arange(len(labels)), np.ones(len(labels))
    random = np.random.default_rng(context.seed)
    taught = np.flatnonzero(~legitimate | (random.random(len(labels)) < keep / 2 / count))
    suspicion = predict(grow(PILOT, features[taught], labels[taught], None, context), features)
    share = 0.5 / count + 0.5 * suspicion / suspicion[legitimate].sum()
    chance = np.where(legitimate, np.minimum(keep * share, 1.0), 1.0)
    kept = np.flatnonzero(random.random(len(labels)) < chance)
    return kept, 1 / chance[kept]
