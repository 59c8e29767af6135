"""How well cheap fitness ranks mixes, and whether the genetic algorithm beats random search.

Run with `pytest -s tests/benchmarks/test_ga_search.py`. Every figure is printed for each seed and as a mean.
"""

from dataclasses import replace
from time import process_time

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from threadpoolctl import threadpool_limits

import harness
from harness.data.encoding import Encoder
from harness.data.folds import Splitter
from harness_plugins.ga_oversampling.cheap_fitness import CheapFitness
from harness_plugins.ga_oversampling.fitness import ExactFitness, Problem
from harness_plugins.ga_oversampling.genetics import STRATEGIES, evolve, random_chromosomes
from harness_plugins.shared.dense import DenseClassifier

SEEDS = (0, 1, 2)
CHROMOSOMES = 20
POPULATION, GENERATIONS = 125, 25
RETRAININGS = 3

# How to read each file, its label column, the value that means fraud, and the columns to leave out.
FILES = {
    "creditcard.csv": ({}, "Class", 1, []),
    "mammography.csv": ({"header": None}, 6, "'1'", []),
    "vehicle_claims.csv": ({"sep": ";"}, "FraudFound_P", 1, ["PolicyNumber"]),
}


def read(path):
    options, label, fraud, left_out = FILES[path.name]
    frame = pd.read_csv(path, **options).drop(columns=left_out)
    labels = (frame.pop(label) == fraud).to_numpy(int)
    numbers = frame.select_dtypes("number").columns
    return frame.astype({name: "float32" if name in numbers else "category" for name in frame}), labels


def split(frame, labels, seed):
    """Scaled rows, the positions of a 75/25 split that keeps equal rows together, and a sampler's context."""
    splitter = Splitter(labels, pd.util.hash_pandas_object(frame, index=False).to_numpy())
    train, test = splitter.holdout(0.25, seed)
    encoder = Encoder.fit(frame.iloc[train])
    context = harness.Context(seed, holdout=lambda share: splitter.take(train).holdout(share, seed))
    return encoder.convert(encoder.native(frame), "scaled"), train, test, context


def exact(problem, seed, levelling=None):
    context = problem.inner(harness.Context(seed))
    return ExactFitness(problem, lambda: DenseClassifier(context, levelling=levelling))


def over_seeds(benchmark, measure):
    with threadpool_limits(1):
        figures = benchmark.pedantic(lambda: pd.DataFrame({seed: measure(seed) for seed in SEEDS}))
    figures["mean"] = figures.mean(axis=1)
    print(f"\n{benchmark.name}\n{figures.round(3).to_string()}")
    benchmark.extra_info.update(figures.to_dict())
    return figures["mean"]


@pytest.mark.parametrize(
    ("file", "fitness", "levelling"),
    [*((file, "pr_auc", None) for file in FILES), ("creditcard.csv", "macro_f1", 0)],
)
def test_rank_correlation_of_cheap_with_exact_fitness(benchmark, real_file, file, fitness, levelling):
    frame, labels = read(real_file(file))

    def measure(seed):
        features, train, _, context = split(frame, labels, seed)
        problem = Problem.pose(features[train], labels[train], fitness, context)
        chromosomes = random_chromosomes(CHROMOSOMES, len(problem.pools.names), np.random.default_rng(seed))
        cheap_fitness, started = CheapFitness(problem, context, levelling), process_time()
        cheap, halfway = cheap_fitness(chromosomes), process_time()
        # Neither exact run has the cheap one's seed, so no pair shares initial weights.
        one, other = (exact(problem, seed + offset, levelling)(chromosomes) for offset in (100, 200))
        return {
            "cheap with exact": np.mean([spearmanr(cheap, each).statistic for each in (one, other)]),
            "exact with itself": spearmanr(one, other).statistic,
            "times cheaper": (process_time() - halfway) / 2 / (halfway - started),
        }

    assert over_seeds(benchmark, measure)["times cheaper"] > 2


def test_genetic_algorithm_against_random_search_on_test_rows(benchmark, real_file):
    frame, labels = read(real_file("creditcard.csv"))

    def measure(seed):
        features, train, test, context = split(frame, labels, seed)
        problem = Problem.pose(features[train], labels[train], "pr_auc", context)
        fitness, genes = CheapFitness(problem, context), len(problem.pools.names)
        on_test_rows = replace(problem, features=features, labels=labels, training=train, judging=test)

        def tested(chromosome):
            return np.mean([exact(on_test_rows, 100 + run)(chromosome[None]) for run in range(RETRAININGS)])

        outcomes = {
            number: evolve(fitness, genes, strategy, POPULATION, GENERATIONS, np.random.default_rng(seed))
            for number, strategy in STRATEGIES.items()
        }
        most = max(outcome.trained for outcome in outcomes.values())
        drawn = random_chromosomes(most, genes, np.random.default_rng(seed + 100))
        values, figures = fitness(drawn), {}
        for number, outcome in outcomes.items():
            luckiest = values[: outcome.trained].argmax()
            figures |= {
                f"strategy {number}: chromosomes": outcome.trained,
                f"strategy {number}: fitness": outcome.best_fitness[-1],
                f"strategy {number}: fitness, random search": values[luckiest],
                f"strategy {number}: test PR-AUC": tested(outcome.best),
                f"strategy {number}: test PR-AUC, random search": tested(drawn[luckiest]),
            }
        return figures | {"even mix, no search: test PR-AUC": tested(np.full(genes, 300 // genes))}

    assert over_seeds(benchmark, measure)["strategy 1: chromosomes"] > POPULATION
