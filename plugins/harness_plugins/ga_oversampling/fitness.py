"""What makes a mix fit, and the exact way to find out: train a model on it."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import logit

import harness
from harness_plugins.ga_oversampling.compression import Compression
from harness_plugins.ga_oversampling.pools import Pools
from harness_plugins.resampling.oversampler import with_frauds
from harness_plugins.resampling.surroundings import Surroundings
from harness_plugins.shared.dense import DenseClassifier

VALIDATION_SHARE = 0.25


def pr_auc(logits: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> float:
    """Average precision. scikit-learn's spends longer checking its input than a cheap training takes."""
    order = np.argsort(-logits)
    ranked, weights = -logits[order], weights[order]
    caught = weights * labels[order]
    end_of_tie = np.searchsorted(ranked, ranked, side="right") - 1
    return float(caught @ (caught.cumsum() / weights.cumsum())[end_of_tie] / caught.sum())


def macro_f1(logits: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> float:
    """The mean of both classes' F1, with rows flagged from a probability of one half."""
    passed, false_alarms, missed, caught = np.bincount(2 * labels + (logits >= 0), weights, minlength=4)
    errors = false_alarms + missed
    return float(caught / (2 * caught + errors) + passed / (2 * passed + errors))


MEASURES = {"pr_auc": pr_auc, "macro_f1": macro_f1}


@dataclass(frozen=True)
class Problem:
    """A mix from the pools is added to the training rows, and the model is measured on the judging rows."""

    features: np.ndarray
    labels: np.ndarray
    training: np.ndarray
    judging: np.ndarray
    measure: Callable[[np.ndarray, np.ndarray, np.ndarray], float]
    pools: Pools

    @classmethod
    def pose(cls, features: np.ndarray, labels: np.ndarray, measure: str, context: harness.Context) -> Self:
        """The paper's macro F1 is judged on the training rows; PR-AUC, on rows that no pool has seen."""
        everything = np.arange(len(labels))
        training, judging = context.holdout(VALIDATION_SHARE) if measure == "pr_auc" else (everything,) * 2
        table = Surroundings(features[training], labels[training])
        pools = Pools.generate(table, int(np.count_nonzero(labels)), context)
        return cls(features, labels, training, judging, MEASURES[measure], pools)

    def inner(self, context: harness.Context) -> harness.Context:
        """The context of a model that learns from the training rows, which hold no category codes."""
        frauds = int(np.count_nonzero(self.labels[self.training]))
        return harness.Context(context.seed, context.preset, context.device, len(self.training), frauds)


@dataclass(frozen=True)
class ExactFitness:
    """One full training per chromosome, each with the same seed."""

    problem: Problem
    make_model: Callable[[], Any]

    def __call__(self, chromosomes: np.ndarray) -> np.ndarray:
        return np.array([self._fitness(chromosome) for chromosome in chromosomes])

    def _fitness(self, chromosome: np.ndarray) -> float:
        problem, model = self.problem, self.make_model()
        take: Callable[..., np.ndarray] = operator.getitem
        if isinstance(model, DenseClassifier):
            take = Compression(problem.features, problem.training).take
        real = problem.labels[problem.training]
        new = problem.pools.take(chromosome, real)
        model.fit(
            *with_frauds(take(problem.features, problem.training), real, take(new, np.arange(len(new))))
        )
        judges = take(problem.features, problem.judging)
        if hasattr(model, "predict_proba"):
            # The competition undoes a sampler's change to the odds, so the search must judge that score.
            logits = logit(model.predict_proba(judges)[:, 1]) - np.log1p(len(new) / np.count_nonzero(real))
        else:
            logits = model.decision_function(judges)
        return problem.measure(logits, problem.labels[problem.judging].astype(np.intp), np.ones(len(judges)))
