"""A network as a classifier: thinning, levelling, and the way back to probabilities."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Self

import numpy as np
import torch
from scipy.special import expit, logit
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

import harness
from harness_plugins.shared.batches import levelled_batches, levelled_share
from harness_plugins.shared.network import NetworkModel
from harness_plugins.shared.parameters import require_within
from harness_plugins.shared.thinning import thin
from harness_plugins.shared.training import Schedule, seeded, train

# The short schedule puts many frauds in a batch but gives them little weight: a loss near the real fraud rate
# ranks the most suspicious rows better than the paper's 5% does.
LEAST_FRAUDS_DRAWN = 1 / 16
SHORT_LEVELLING = 0.003
MOST_NOISE = 0.5


def effort(frauds: int) -> float:
    """A multiple of the steps that suit 400 frauds."""
    return min(max(math.sqrt(frauds / 400), 0.5), 6)


class NetworkClassifier(NetworkModel):
    """The network gives one number a row: the log of the ratio of its likelihoods as fraud and as legitimate.

    Adding the log odds of a fraud rate makes it a logit at that rate: the levelled rate in training, and the
    rate of the rows given to `fit` in scoring.
    """

    validation_share = 0.0
    paper_levelling = 0.0

    def __init__(
        self, context: harness.Context, *, levelling: float | None, noise: float | None, **training: Any
    ) -> None:
        super().__init__(context, **training)
        require_within(0, 1, levelling=levelling)
        require_within(0, math.inf, noise=noise)
        usual = self.paper_levelling if self.by_the_paper else SHORT_LEVELLING
        self.levelling, self.noise = usual if levelling is None else levelling, noise

    @abstractmethod
    def schedule(self, rows: int, frauds: int) -> Schedule:
        """The work to do, given the counts before sampling, so that it is the same under every sampler."""

    def start(self, width: int) -> None:
        super().start(width)
        self.network.register_buffer("log_odds", torch.zeros((), device=self.device))

    def fit(
        self,
        features: np.ndarray,
        labels: np.ndarray,
        validation: tuple[np.ndarray, np.ndarray] | None = None,
    ) -> Self:
        labels = np.asarray(labels)
        sample_rate = np.count_nonzero(labels) / len(labels)
        if not 0 < sample_rate < 1:
            raise harness.NotApplicable("it needs both frauds and legitimate rows to learn from")
        rows, frauds = self.context.rows or len(labels), self.context.frauds or int(np.count_nonzero(labels))
        share = levelled_share(sample_rate, frauds / rows, self.levelling)
        with seeded(self.context.seed, self.device):
            self.start(features.shape[1])
            schedule = self.schedule(rows, frauds)
            notes = train(
                self.network,
                self._losses(features, labels, schedule.batch, share, self.noise_for(frauds)),
                schedule,
                l2=self.l2,
                validation_loss=(lambda: self._loss_on(*validation, share)) if validation else None,
            )
        self.network.get_buffer("log_odds").fill_(logit(sample_rate))
        self.notes = {**notes, "fraud share of the loss": round(float(share), 4)}
        return self

    def predict_proba(self, features: np.ndarray) -> np.ndarray:
        logits = self._log_ratios(features) + float(self.network.get_buffer("log_odds"))
        return np.column_stack([expit(-logits), expit(logits)])

    def _log_ratios(self, features: np.ndarray) -> np.ndarray:
        return self.apply(self.network, features)

    def noise_for(self, frauds: int) -> float:
        """Blurring the training rows stops a network from memorising frauds that are few for their width."""
        if self.noise is not None:
            return self.noise
        return 0.0 if self.by_the_paper else min(3 * self.width / frauds, MOST_NOISE)

    def _losses(
        self, features: np.ndarray, labels: np.ndarray, size: int, share: float, noise: float
    ) -> Iterator[Tensor]:
        if self.by_the_paper:
            kept, weights, drawn = np.arange(len(labels)), np.ones(len(labels)), share
        else:
            kept, weights = thin(features, labels, replace(self.context, categorical=()))
            drawn = max(share, LEAST_FRAUDS_DRAWN)
        random, log_odds = np.random.default_rng(self.context.seed), float(logit(share))
        for positions, in_loss in levelled_batches(labels[kept], weights, size, share, drawn, random):
            rows = kept[positions]
            batch = self.tensor(features[rows])
            if noise:
                batch.add_(torch.randn_like(batch), alpha=noise)
            logits = self.network(batch) + log_odds
            yield binary_cross_entropy_with_logits(
                logits, self.tensor(labels[rows]), self.tensor(in_loss), reduction="sum"
            )

    def _loss_on(self, features: np.ndarray, labels: np.ndarray, share: float) -> float:
        """The training loss, on other rows."""
        logits, is_fraud = self._log_ratios(features) + logit(share), labels == 1
        missed, accused = np.logaddexp(0, -logits[is_fraud]), np.logaddexp(0, logits[~is_fraud])
        return float(share * missed.mean() + (1 - share) * accused.mean())
