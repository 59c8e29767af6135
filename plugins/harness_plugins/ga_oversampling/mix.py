"""The sampler `ga-mix`: make the pools, search for the best mix, and add it to the training rows."""

from collections.abc import Callable
from typing import Any

import numpy as np

import harness
from harness_plugins.ga_oversampling.cheap_fitness import CheapFitness
from harness_plugins.ga_oversampling.fitness import MEASURES, ExactFitness, Problem
from harness_plugins.ga_oversampling.genetics import STRATEGIES, Fitness, evolve
from harness_plugins.resampling.oversampler import with_frauds
from harness_plugins.resampling.parameters import one_of, rows_to_add
from harness_plugins.shared.parameters import require_counts, require_within


class GaMix:
    """`model` is trained only by the exact fitness. `levelling` goes to whichever model judges the mixes."""

    def __init__(
        self,
        context: harness.Context,
        model: Callable[..., Any],
        strategy: int = 1,
        fitness: str = "pr_auc",
        training: str = "cheap",
        population: int | None = None,
        generations: int | None = None,
        levelling: float | None = None,
    ) -> None:
        if population is None:
            population = context.budget(quick=16, standard=32, paper=125)
        if generations is None:
            generations = context.budget(quick=1, standard=10, paper=1000)
        require_counts(3, population=population)
        require_counts(0, generations=generations)
        require_within(0, 1, levelling=levelling)
        self.context, self.model, self.levelling = context, model, levelling
        self.strategy = STRATEGIES[one_of("strategy", strategy, STRATEGIES)]
        self.measure = one_of("fitness", fitness, MEASURES)
        self.training = one_of("training", training, ("cheap", "exact"))
        self.population, self.generations = population, generations
        self.notes: dict[str, object] = {}

    def fit_resample(self, features: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows_to_add(1, labels)  # Declines a table that has nothing to oversample, before any work is done.
        problem = Problem.pose(features, labels, self.measure, self.context)
        pools, random = problem.pools, np.random.default_rng(self.context.seed)
        outcome = evolve(
            self._fitness(problem), len(pools.names), self.strategy, self.population, self.generations, random
        )
        genes = dict(zip(pools.names, outcome.best.tolist(), strict=True))
        self.notes = {
            "mix, in % of the frauds": {name: gene for name, gene in genes.items() if gene},
            "best fitness per generation": [round(value, 5) for value in outcome.best_fitness],
            "chromosomes trained": outcome.trained,
            **{f"gene fixed at zero: {name}": reason for name, reason in pools.refusals.items()},
        }
        return with_frauds(features, labels, pools.take(outcome.best, labels))

    def _fitness(self, problem: Problem) -> Fitness:
        if self.training == "cheap":
            return CheapFitness(problem, self.context, self.levelling)
        parameters = {} if self.levelling is None else {"levelling": self.levelling}
        return ExactFitness(problem, lambda: self.model(problem.inner(self.context), **parameters))
