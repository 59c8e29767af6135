"""Samplers that only drop or repeat real rows."""

import math

import numpy as np
from imblearn.over_sampling import RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler

import harness
from harness_plugins.resampling.parameters import rows_per_fraud, rows_to_add


def _chosen_rows(sampler: RandomOverSampler | RandomUnderSampler, labels: np.ndarray) -> np.ndarray:
    # Only the labels matter, so they stand in for the features, which spares a copy of the table.
    sampler.fit_resample(labels[:, None], labels)
    return sampler.sample_indices_


class Undersample:
    """Keeps every fraud and `ratio` legitimate rows for each, or all of them where there are fewer."""

    def __init__(self, context: harness.Context, ratio: float | str = 20) -> None:
        self.seed = context.seed
        self.ratio = rows_per_fraud(ratio, at_parity=1)

    def fit_resample(self, features: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        frauds = int(np.count_nonzero(labels))
        if frauds in (0, len(labels)):
            raise harness.NotApplicable("The training rows hold only one class.")
        kept = max(1, round(min(self.ratio * frauds, len(labels) - frauds)))
        sampler = RandomUnderSampler(sampling_strategy={0: kept}, random_state=self.seed)
        # imbalanced-learn returns the rows class by class, which a model that reads in order would learn.
        self.sample_indices_ = np.sort(_chosen_rows(sampler, labels))
        return features[self.sample_indices_], labels[self.sample_indices_]


class Oversample:
    """Adds `ratio` randomly drawn repeats per fraud."""

    def __init__(self, context: harness.Context, ratio: float | str = 5) -> None:
        self.seed = context.seed
        self.ratio = rows_per_fraud(ratio, at_parity=math.inf)

    def fit_resample(self, features: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        frauds = int(np.count_nonzero(labels)) + rows_to_add(self.ratio, labels)
        sampler = RandomOverSampler(sampling_strategy={1: frauds}, random_state=self.seed)
        self.sample_indices_ = _chosen_rows(sampler, labels)
        return features[self.sample_indices_], labels[self.sample_indices_]
