"""What all samplers that make new frauds have in common."""

import math
from abc import ABC, abstractmethod

import numpy as np

import harness
from harness_plugins.resampling.parameters import rows_per_fraud, rows_to_add
from harness_plugins.resampling.surroundings import Surroundings


def with_frauds(features: np.ndarray, labels: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.concatenate([features, new]), np.concatenate([labels, np.ones(len(new), labels.dtype)])


class Oversampler(ABC):
    def __init__(self, context: harness.Context, ratio: float | str) -> None:
        self.seed = context.seed
        self.ratio = rows_per_fraud(ratio, at_parity=math.inf)
        self.notes: dict[str, object] = {}

    @abstractmethod
    def generate(self, table: Surroundings, count: int) -> np.ndarray:
        """Exactly `count` new frauds, in random order, so that the first n are a fair sample of them."""

    def fit_resample(self, features: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        new = self.generate(Surroundings(features, labels), rows_to_add(self.ratio, labels))
        return with_frauds(features, labels, new)
