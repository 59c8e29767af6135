"""The few rows of a large table that an oversampler has to see."""

import numpy as np

from harness_plugins.resampling.neighbours import nearest

# How many neighbours decide whether a fraud is safe, in danger or noise: imbalanced-learn's default.
JUDGING_NEIGHBOURS = 10


def at_most(count: int, positions: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return positions if len(positions) <= count else np.sort(random.choice(positions, count, replace=False))


class Surroundings:
    """A table's frauds and the rows around them. Samplers that share one search for neighbours once."""

    def __init__(self, features: np.ndarray, labels: np.ndarray) -> None:
        self.features = np.asarray(features, dtype=np.float32)
        self.labels = labels
        self.frauds = np.flatnonzero(labels)
        self.legitimate = np.flatnonzero(labels == 0)
        self._nearest = np.empty((len(self.frauds), 0), dtype=np.intp)

    def near_frauds(self, neighbours: int = JUDGING_NEIGHBOURS) -> np.ndarray:
        """The frauds and their nearest rows: among these, each has the neighbours it has in the table."""
        count = min(max(neighbours, JUDGING_NEIGHBOURS) + 1, len(self.labels))
        if self._nearest.shape[1] < count:
            self._nearest = nearest(self.features, self.features[self.frauds], count)
        # One legitimate row is always among them, since imbalanced-learn refuses a single class.
        return np.unique(np.concatenate([self.frauds, self.legitimate[:1], self._nearest[:, :count].ravel()]))

    def with_legitimate(self, count: int, seed: int) -> np.ndarray:
        """The frauds, and at most `count` legitimate rows drawn evenly."""
        return np.union1d(self.frauds, at_most(count, self.legitimate, np.random.default_rng(seed)))
