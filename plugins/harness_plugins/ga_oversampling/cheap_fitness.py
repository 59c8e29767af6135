"""Cheap fitness: each candidate is a copy of one `dnn`, trained on briefly with its mix.

A generation trains as one stacked network. All candidates see the same real rows in the same order, so
their differences come from their mixes and not from luck.
"""

from collections.abc import Iterator

import numpy as np
import torch
from scipy.special import expit, logit
from torch import Tensor
from torch.nn.functional import softplus

import harness
from harness_plugins.ga_oversampling.compression import Compression
from harness_plugins.ga_oversampling.fitness import Problem
from harness_plugins.ga_oversampling.genetics import LEAST, MOST, SELECTED, apportion
from harness_plugins.ga_oversampling.pools import row_counts
from harness_plugins.ga_oversampling.stack import Stack
from harness_plugins.resampling.oversampler import with_frauds
from harness_plugins.shared.batches import levelled_share
from harness_plugins.shared.dense import DenseClassifier
from harness_plugins.shared.training import one_cycle, train

RATE = 0.003
SHRINK = 0.24
LEGITIMATE_DRAWN, REAL_DRAWN, NEW_DRAWN = 48, 16, 32
BATCH = LEGITIMATE_DRAWN + REAL_DRAWN + NEW_DRAWN
LEGITIMATE_JUDGED, FRAUDS_JUDGED = 3000, 1500


def _attention(suspicion: np.ndarray) -> np.ndarray:
    """Chances of drawing legitimate rows: a quarter even, and the rest by how suspicious each one looks."""
    # The root spreads the draw over rows that the scout passes but a candidate may come to suspect.
    suspicion = np.sqrt(suspicion + 1e-24)
    return 0.25 / len(suspicion) + 0.75 * suspicion / suspicion.sum()


class CheapFitness:
    def __init__(self, problem: Problem, context: harness.Context, levelling: float | None = None) -> None:
        self.problem, self.context = problem, problem.inner(context)
        # A mix's effect shows slowly: with a few dozen steps, the ranking can be unrelated to the exact one.
        self.steps = context.budget(quick=50, standard=200, paper=200)
        start_steps = context.budget(quick=100, standard=500, paper=500)
        self.start, self.scout = (
            DenseClassifier(self.context, levelling=levelling, steps=start_steps) for _ in range(2)
        )
        self.compression = Compression(problem.features, problem.training)
        random = np.random.default_rng(context.seed)

        features, labels = self._rows(problem.training)
        self.start.fit(features, labels)
        # Trained on an even mix, the scout knows which legitimate rows the pools bring under suspicion.
        new = problem.pools.take(apportion(np.ones(len(problem.pools.names)), (LEAST + MOST) // 2), labels)
        self.scout.fit(*with_frauds(features, labels, self.compression.take(new, np.arange(len(new)))))
        self._draw_batches(features, labels, random)
        self._draw_judges(*self._rows(problem.judging), random)

    def __call__(self, chromosomes: np.ndarray) -> np.ndarray:
        stacks = [chromosomes[first : first + SELECTED] for first in range(0, len(chromosomes), SELECTED)]
        logits = (row for stack in stacks for row in self._trained_logits(stack))
        return np.array([self.problem.measure(row, self.judge_labels, self.judge_weights) for row in logits])

    def _rows(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.compression.take(self.problem.features, positions), self.problem.labels[positions]

    def _fraud_share(self, added: int) -> float:
        rows, frauds = self.context.rows, self.context.frauds
        return levelled_share((frauds + added) / (rows + added), frauds / rows, self.start.levelling)

    def _suspicion(self, features: np.ndarray) -> np.ndarray:
        return expit(self.scout.apply(self.scout.network, features) + logit(self._fraud_share(0)))

    def _draw_batches(self, features: np.ndarray, labels: np.ndarray, random: np.random.Generator) -> None:
        legitimate = np.flatnonzero(labels == 0)
        chances = _attention(self._suspicion(features)[legitimate])
        drawn = random.choice(len(legitimate), (self.steps, LEGITIMATE_DRAWN), p=chances)
        frauds = np.resize(random.permutation(np.flatnonzero(labels)), (self.steps, REAL_DRAWN))
        self.real_rows = self.start.tensor(features[np.hstack([legitimate[drawn], frauds])])
        blur = random.standard_normal((self.steps, BATCH, features.shape[1]), np.float32)
        self.blur = self.start.tensor(self.start.noise_for(self.context.frauds) * blur)
        self.legitimate_weights = 1 / (chances[drawn] * len(legitimate) * LEGITIMATE_DRAWN)
        # How far into a mix each step's new rows lie, from 0 to 1. Every batch spans the whole mix.
        turns = random.permuted(np.tile(np.arange(self.steps)[:, None], NEW_DRAWN), axis=0)
        self.places = (np.arange(NEW_DRAWN) + (turns + 0.5) / self.steps) / NEW_DRAWN

    def _draw_judges(self, features: np.ndarray, labels: np.ndarray, random: np.random.Generator) -> None:
        legitimate = labels == 0
        chances = np.full(len(labels), FRAUDS_JUDGED / np.count_nonzero(labels))
        chances[legitimate] = LEGITIMATE_JUDGED * _attention(self._suspicion(features)[legitimate])
        kept = np.flatnonzero(random.random(len(labels)) < chances)
        self.judges = self.start.tensor(features[kept])
        self.judge_labels, self.judge_weights = labels[kept].astype(np.intp), 1 / np.minimum(chances[kept], 1)

    def _trained_logits(self, chromosomes: np.ndarray) -> np.ndarray:
        """Each candidate's logits for the judging rows, at the true fraud rate."""
        rows, frauds = self.context.rows, self.context.frauds
        mixes = [row_counts(chromosome, frauds, rows) for chromosome in chromosomes]
        stack = Stack(self.start.network, len(mixes))
        train(stack, self._losses(stack, mixes), one_cycle(self.steps, BATCH, RATE, SHRINK))
        with torch.inference_mode():
            log_ratios = torch.cat(
                [stack(part.expand(len(mixes), -1, -1)) for part in self.judges.split(256)], 1
            )
        return log_ratios.cpu().numpy() + logit(frauds / rows)

    def _new_rows(self, counts: np.ndarray) -> np.ndarray:
        """Step by row by column, from among the first `counts` rows of the pools."""
        ends = counts.cumsum()
        places = (self.places * ends[-1]).astype(np.intp)
        pool = np.searchsorted(ends, places, side="right")
        return self.compression.take(self.problem.pools.rows, (pool, places - (ends - counts)[pool]))

    def _weights(self, added: int) -> np.ndarray:
        """Step by row: what makes a batch's loss an unbiased estimate of `dnn`'s loss on the whole sample."""
        share, frauds = self._fraud_share(added), self.context.frauds
        parts = np.repeat([frauds / REAL_DRAWN, added / NEW_DRAWN], [REAL_DRAWN, NEW_DRAWN])
        fraud_weights = np.tile(share * parts / (frauds + added), (self.steps, 1))
        return np.hstack([(1 - share) * self.legitimate_weights, fraud_weights])

    def _losses(self, stack: Stack, mixes: list[np.ndarray]) -> Iterator[Tensor]:
        """Summed over the stack. Adam treats each weight alone, so candidates do not affect each other."""
        tensor = self.start.tensor
        new_rows = [tensor(self._new_rows(counts)) for counts in mixes]
        weights = tensor(np.stack([self._weights(counts.sum()) for counts in mixes], axis=1))
        log_odds = tensor(logit([[self._fraud_share(counts.sum())] for counts in mixes]))
        signs = tensor(np.repeat([1, -1], [LEGITIMATE_DRAWN, REAL_DRAWN + NEW_DRAWN]))
        steps = zip(self.real_rows, torch.stack(new_rows, dim=1), self.blur, weights, strict=True)
        for real, new, blur, in_loss in steps:
            logits = stack(torch.cat([real.expand(len(mixes), -1, -1), new], dim=1).add_(blur)) + log_odds
            yield (in_loss * softplus(signs * logits)).sum()
