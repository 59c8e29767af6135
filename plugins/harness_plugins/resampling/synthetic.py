"""The SMOTE family. imbalanced-learn makes the rows; this file chooses what it sees and counts the result."""

import numpy as np
from imblearn.base import BaseSampler
from imblearn.over_sampling import ADASYN, SMOTE, SVMSMOTE, BorderlineSMOTE

import harness
from harness_plugins.resampling.bounded import BoundedKMeansSmote, BoundedSvm
from harness_plugins.resampling.neighbours import Neighbours
from harness_plugins.resampling.oversampler import Oversampler
from harness_plugins.resampling.parameters import one_of
from harness_plugins.resampling.surroundings import JUDGING_NEIGHBOURS, Surroundings
from harness_plugins.shared.parameters import require_counts

KERNELS = ("linear", "poly", "rbf", "sigmoid")

# imbalanced-learn tells that a method does not suit the data by plain errors, known only by their words.
_REFUSALS = {
    "All support vectors are considered as noise": "Every supporting fraud has only legitimate neighbours.",
    "Not any neigbours belong to the majority": "No fraud has a legitimate neighbour to give it weight.",
    "No clusters found with sufficient samples": "No cluster that is rich in fraud holds more than k frauds.",
}


class Smote(Oversampler):
    """`k` is the number of neighbours towards which a fraud may be moved."""

    def __init__(self, context: harness.Context, ratio: float | str = 5, k: int = 5) -> None:
        super().__init__(context, ratio)
        require_counts(k=k)
        self.k = k

    def generate(self, table: Surroundings, count: int) -> np.ndarray:
        if len(table.frauds) <= self.k:
            raise harness.NotApplicable(
                f"k={self.k} needs {self.k + 1} frauds, and the training rows hold {len(table.frauds)}."
            )
        rows, sampler = self._prepare(table)
        features, labels = table.features[rows], table.labels[rows]
        # ADASYN rounds each fraud's share, so a small request is distorted or comes to nothing.
        request = max(count + count // 4, 10 * len(table.frauds))
        while True:
            sampler.set_params(sampling_strategy={1: len(table.frauds) + request}, random_state=self.seed)
            new = _resampled(sampler, features, labels)[len(rows) :]
            if len(new) >= count:
                # The rows come grouped by fraud, cluster or kind of support vector.
                return new[np.random.default_rng(self.seed).permutation(len(new))[:count]]
            if len(new) == 0:
                raise harness.NotApplicable("No fraud lies on the border between the classes.")
            request *= 2 * count // len(new)

    def _prepare(self, table: Surroundings) -> tuple[np.ndarray, BaseSampler]:
        """The rows that the method has to see, and the method."""
        return table.with_legitimate(1, self.seed), SMOTE(k_neighbors=Neighbours(self.k + 1))


def _resampled(sampler: BaseSampler, features: np.ndarray, labels: np.ndarray) -> np.ndarray:
    try:
        return sampler.fit_resample(features, labels)[0]
    except (RuntimeError, ValueError) as error:
        for words, reason in _REFUSALS.items():
            if words in str(error):
                raise harness.NotApplicable(reason) from error
        raise


def _judges(table: Surroundings) -> Neighbours:
    return Neighbours(min(JUDGING_NEIGHBOURS + 1, len(table.labels)))


class BorderlineSmote(Smote):
    """Kind 1 moves a fraud towards other frauds; kind 2 also part of the way towards legitimate rows."""

    def __init__(self, context: harness.Context, ratio: float | str = 5, k: int = 5, kind: int = 1) -> None:
        super().__init__(context, ratio, k)
        self.kind = one_of("kind", kind, (1, 2))

    def _prepare(self, table: Surroundings) -> tuple[np.ndarray, BaseSampler]:
        return table.near_frauds(self.k), BorderlineSMOTE(
            k_neighbors=Neighbours(self.k + 1), m_neighbors=_judges(table), kind=f"borderline-{self.kind:.0f}"
        )


class SvmSmote(Smote):
    def __init__(
        self, context: harness.Context, ratio: float | str = 5, k: int = 5, kernel: str = "rbf"
    ) -> None:
        super().__init__(context, ratio, k)
        self.kernel = one_of("kernel", kernel, KERNELS)

    def _prepare(self, table: Surroundings) -> tuple[np.ndarray, BaseSampler]:
        rows = np.union1d(table.near_frauds(), table.with_legitimate(1000, self.seed))
        # scikit-learn's "scale", taken from the table: the SVM's own rows are full of outlying frauds.
        variance = float(table.features[:: max(1, len(table.labels) // 20_000)].var()) or 1.0
        svm = BoundedSvm(self.kernel, 1 / (table.features.shape[1] * variance), self.seed)
        return rows, SVMSMOTE(
            k_neighbors=Neighbours(self.k + 1), m_neighbors=_judges(table), svm_estimator=svm
        )


class KMeansSmote(Smote):
    """A cluster takes part if fraud is at least as common in it as in the whole table."""

    def __init__(
        self, context: harness.Context, ratio: float | str = 5, k: int = 5, clusters: int = 8
    ) -> None:
        super().__init__(context, ratio, k)
        require_counts(2, clusters=clusters)
        self.clusters = clusters

    def _prepare(self, table: Surroundings) -> tuple[np.ndarray, BaseSampler]:
        rows = table.with_legitimate(max(30_000, 10 * len(table.frauds)), self.seed)
        # A cluster needs k + 1 frauds, so a few frauds are spread over fewer clusters.
        clusters = max(2, min(self.clusters, len(table.frauds) // (self.k + 1)))
        self.notes["clusters"] = clusters
        return rows, BoundedKMeansSmote(
            k_neighbors=Neighbours(self.k + 1),
            kmeans_estimator=clusters,
            cluster_balance_threshold=len(table.frauds) / len(rows),
        )


class Adasyn(Smote):
    def _prepare(self, table: Surroundings) -> tuple[np.ndarray, BaseSampler]:
        return table.near_frauds(self.k), ADASYN(n_neighbors=Neighbours(self.k + 1))
