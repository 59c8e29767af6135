"""Fitness in milliseconds: every candidate is a copy of one trained `dnn`, briefly trained on with its mix.

The candidates of a generation train as one stacked network, on the same real rows in the same order.
"""

from collections.abc import Iterator

import numpy as np
import torch
from scipy.special import expit, logit
from torch import Tensor, nn
from torch.nn.functional import softplus

import harness
from harness_plugins.ga_oversampling.fitness import Problem
from harness_plugins.ga_oversampling.genetics import SELECTED
from harness_plugins.ga_oversampling.pools import row_counts
from harness_plugins.shared.batches import levelled_share
from harness_plugins.shared.dense import DenseClassifier
from harness_plugins.shared.training import one_cycle, train

STEPS = 30
RATE = 0.003
START_STEPS = None
LEGITIMATE_DRAWN, REAL_DRAWN, NEW_DRAWN = 80, 16, 32
LEGITIMATE_JUDGED, FRAUDS_JUDGED = 1500, 1000


class Stack(nn.Module):
    """Copies of a dense network with ReLU, each with its own weights and its own batch."""

    def __init__(self, original: nn.Module, copies: int) -> None:
        super().__init__()
        layers = [layer for layer in original.modules() if isinstance(layer, nn.Linear)]
        self.weights = nn.ParameterList(layer.weight.detach().T.repeat(copies, 1, 1) for layer in layers)
        self.biases = nn.ParameterList(layer.bias.detach().repeat(copies, 1, 1) for layer in layers)
        self.layers = list(zip(self.weights, self.biases, strict=True))

    def forward(self, rows: Tensor) -> Tensor:
        for weight, bias in self.layers[:-1]:
            rows = torch.baddbmm(bias, rows, weight).relu_()
        weight, bias = self.layers[-1]
        return torch.baddbmm(bias, rows, weight).squeeze(2)


class Compression:
    """Turns scaled rows into the compressed input of `dnn`: asinh((x - median) / spread), flags as they are."""

    def __init__(self, features: np.ndarray) -> None:
        spaced = features[:: 1 + len(features) // 20_000]
        self.is_flag = ((spaced == 0) | (spaced == 1)).all(axis=0)
        self.median = np.median(spaced, axis=0)
        spread = np.abs(spaced - self.median).mean(axis=0)
        self.spread = np.where(spread > 1e-6, spread, 1)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        compressed = rows - self.median
        compressed /= self.spread
        np.arcsinh(compressed, out=compressed)
        compressed[..., self.is_flag] = rows[..., self.is_flag]
        return compressed


def _attention(suspicion: np.ndarray) -> np.ndarray:
    """Chances of drawing legitimate rows: a quarter even, and the rest by how suspicious each one looks."""
    suspicion = suspicion + 1e-12
    return 0.25 / len(suspicion) + 0.75 * suspicion / suspicion.sum()


class CheapFitness:
    def __init__(self, problem: Problem, context: harness.Context, levelling: float | None = None) -> None:
        self.problem = problem
        self.context = problem.inner(context)
        self.compress = Compression(
            problem.features[problem.training[:: 1 + len(problem.training) // 20_000]]
        )
        self.start = DenseClassifier(self.context, levelling=levelling, steps=START_STEPS)
        random = np.random.default_rng(context.seed)

        features, labels = self.compress(problem.features[problem.training]), problem.labels[problem.training]
        self.start.fit(features, labels)
        self._draw_batches(features, labels, random)
        self._choose_judges(
            self.compress(problem.features[problem.judging]), problem.labels[problem.judging], random
        )
        # Where in its mix each batch's new rows lie: evenly spread, and the same for every candidate.
        count = STEPS * NEW_DRAWN
        self.places = ((np.arange(count) + random.random(count)) / count).reshape(NEW_DRAWN, STEPS)
        self.places = random.permuted(self.places, axis=1).T

    def _suspicion(self, features: np.ndarray) -> np.ndarray:
        return expit(self.start.apply(self.start.network, features) + logit(self._fraud_share(0)))

    def _fraud_share(self, added: np.ndarray | int) -> np.ndarray:
        rows, frauds = self.context.rows, self.context.frauds
        return levelled_share((frauds + added) / (rows + added), frauds / rows, self.start.levelling)

    def _draw_batches(self, features: np.ndarray, labels: np.ndarray, random: np.random.Generator) -> None:
        legitimate = np.flatnonzero(labels == 0)
        chances = _attention(self._suspicion(features)[legitimate])
        drawn = random.choice(len(legitimate), (STEPS, LEGITIMATE_DRAWN), p=chances)
        frauds = np.resize(random.permutation(np.flatnonzero(labels)), (STEPS, REAL_DRAWN))
        self.batches = self.start.tensor(features[np.hstack([legitimate[drawn], frauds])])
        self.legitimate_weights = self.start.tensor(1 / (chances[drawn] * len(legitimate) * LEGITIMATE_DRAWN))

    def _choose_judges(self, features: np.ndarray, labels: np.ndarray, random: np.random.Generator) -> None:
        legitimate = labels == 0
        chances = np.full(len(labels), FRAUDS_JUDGED / np.count_nonzero(labels))
        chances[legitimate] = LEGITIMATE_JUDGED * _attention(np.sqrt(self._suspicion(features)[legitimate]))
        kept = np.flatnonzero(random.random(len(labels)) < chances)
        self.judges = self.start.tensor(features[kept])
        self.judge_labels, self.judge_weights = labels[kept].astype(np.intp), 1 / np.minimum(chances[kept], 1)

    def __call__(self, chromosomes: np.ndarray) -> np.ndarray:
        stacks = [chromosomes[first : first + SELECTED] for first in range(0, len(chromosomes), SELECTED)]
        logits = np.concatenate([self._logits(stack) for stack in stacks])
        return np.array([self.problem.measure(row, self.judge_labels, self.judge_weights) for row in logits])

    def _logits(self, chromosomes: np.ndarray) -> np.ndarray:
        """Each candidate's logits for the judging rows, at the true fraud rate."""
        rows, frauds = self.context.rows, self.context.frauds
        counts = np.array([row_counts(chromosome, frauds, rows) for chromosome in chromosomes])
        stack = Stack(self.start.network, len(chromosomes))
        train(stack, self._losses(stack, counts), one_cycle(STEPS, 0, RATE), l2=self.start.l2)
        with torch.inference_mode():
            log_ratios = stack(self.judges.expand(len(chromosomes), -1, -1))
        return log_ratios.cpu().numpy() + logit(frauds / rows)

    def _new_rows(self, counts: np.ndarray) -> np.ndarray:
        ends = counts.cumsum()
        places = (self.places * ends[-1]).astype(np.intp)
        pool = np.searchsorted(ends, places, side="right")
        return self.compress(self.problem.pools.rows[pool, places - (ends - counts)[pool]])

    def _losses(self, stack: Stack, counts: np.ndarray) -> Iterator[Tensor]:
        """The loss that `dnn` would have on each mix, estimated from the batches and summed over the stack."""
        tensor, frauds = self.start.tensor, self.context.frauds
        added = counts.sum(axis=1, keepdims=True)
        share = self._fraud_share(added)
        per_fraud = share / (frauds + added)
        fraud_weights = tensor(
            np.hstack(
                [
                    np.tile(per_fraud * frauds / REAL_DRAWN, REAL_DRAWN),
                    np.tile(per_fraud * added / NEW_DRAWN, NEW_DRAWN),
                ]
            )
        )
        legitimate_share, log_odds = tensor(1 - share), tensor(logit(share))
        signs = tensor(np.repeat([1, -1], [LEGITIMATE_DRAWN, REAL_DRAWN + NEW_DRAWN]))
        new = tensor(np.stack([self._new_rows(each) for each in counts], axis=1))
        for batch, legitimate_weights, new_rows in zip(
            self.batches, self.legitimate_weights, new, strict=True
        ):
            logits = stack(torch.cat([batch.expand(len(counts), -1, -1), new_rows], dim=1)) + log_odds
            weights = torch.cat([legitimate_share * legitimate_weights, fraud_weights], dim=1)
            yield (weights * softplus(signs * logits)).sum()
