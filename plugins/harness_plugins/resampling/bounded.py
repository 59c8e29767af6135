"""Stand-ins for the two parts of imbalanced-learn whose cost grows with the square of the rows."""

import math
import warnings
from typing import Self

import numpy as np
from imblearn.over_sampling import KMeansSMOTE
from scipy.spatial.distance import pdist
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from harness_plugins.resampling.surroundings import at_most

SVM_FRAUDS = 500
SVM_LEGITIMATE = 2000
SVM_ITERATIONS = 10_000
SPARSITY_FRAUDS = 1000


class BoundedSvm(BaseEstimator):
    """An SVM fitted on a bounded sample, whose `support_` still ranges over all the frauds."""

    def __init__(self, kernel: str, gamma: float, seed: int) -> None:
        self.kernel = kernel
        self.gamma = gamma
        self.seed = seed

    def fit(self, features: np.ndarray, labels: np.ndarray) -> Self:
        random = np.random.default_rng(self.seed)
        frauds = np.flatnonzero(labels)
        seen = np.union1d(
            at_most(SVM_FRAUDS, frauds, random), at_most(SVM_LEGITIMATE, np.flatnonzero(labels == 0), random)
        )
        self.svm_ = SVC(kernel=self.kernel, gamma=self.gamma, max_iter=SVM_ITERATIONS)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self.svm_.fit(features[seen], labels[seen])
        self.support_ = seen[self.svm_.support_]
        unseen = np.setdiff1d(frauds, seen)
        if len(unseen):
            # A fraud inside the margin would have become a support vector, had the SVM seen it.
            inside_margin = self.svm_.decision_function(features[unseen]) <= 1
            self.support_ = np.union1d(self.support_, unseen[inside_margin])
        return self

    def predict(self, features: np.ndarray) -> np.ndarray:
        return self.svm_.predict(features)


class BoundedKMeansSmote(KMeansSMOTE):
    def _find_cluster_sparsity(self, frauds: np.ndarray) -> float:
        """The same formula as the original, which builds all pairs, overflows float32 and can give 0 / 0."""
        spaced = frauds[:: math.ceil(len(frauds) / SPARSITY_FRAUDS)]
        exponent = math.log(len(frauds), 1.6) ** 1.8 * 0.16
        log_sparsity = exponent * math.log(max(pdist(spaced).mean(), 1e-9)) - math.log(len(frauds))
        return math.exp(np.clip(log_sparsity, -600, 600))
