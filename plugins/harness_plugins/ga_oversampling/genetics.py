"""The genetic algorithm. It knows chromosomes and their fitness, and nothing of rows or models.

A chromosome is a vector of whole percentages, one gene per pool, whose sum lies between 100 and 500.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

LEAST, MOST = 100, 500
SELECTED = 16
MUTATION_RATE = 0.01
TOURNAMENT_SIZE = 4

Fitness = Callable[[np.ndarray], np.ndarray]
"""One value for each of a stack of chromosomes. Higher is better."""


def apportion(shares: np.ndarray, total: int) -> np.ndarray:
    """Whole numbers in proportion to `shares` that sum to `total`, by largest remainder."""
    exact = shares * (total / shares.sum())
    parts = np.floor(exact).astype(np.int64)
    parts[np.argsort(parts - exact, kind="stable")[: total - parts.sum()]] += 1
    return parts


def repair(genes: np.ndarray) -> np.ndarray:
    """Scales the genes to the nearest allowed sum."""
    total = int(genes.sum())
    if LEAST <= total <= MOST:
        return genes
    return apportion(genes if total else np.ones(len(genes)), min(max(total, LEAST), MOST))


def random_chromosomes(count: int, genes: int, random: Generator) -> np.ndarray:
    """They range from nearly one pool alone to an even mix, since neither mutation creates new values."""
    evenness = np.exp(random.uniform(np.log(0.02), 0, count))
    totals = random.integers(LEAST, MOST, count, endpoint=True)
    shares = [random.dirichlet(np.full(genes, alpha)) for alpha in evenness]
    return np.array([apportion(*pair) for pair in zip(shares, totals, strict=True)])


def roulette_wheel(fitness: np.ndarray, count: int, random: Generator) -> np.ndarray:
    # Slots measure the lead over the least fit: values such as 0.84 and 0.85 would make an even wheel.
    slots = fitness - fitness.min() + 1e-12
    return random.choice(len(fitness), count, p=slots / slots.sum())


def tournament(fitness: np.ndarray, count: int, random: Generator) -> np.ndarray:
    rivals = random.integers(len(fitness), size=(count, TOURNAMENT_SIZE))
    return rivals[np.arange(count), fitness[rivals].argmax(axis=1)]


def _exchange(pair: np.ndarray, exchanged: np.ndarray) -> np.ndarray:
    return np.array([repair(child) for child in np.where(exchanged, pair[::-1], pair)])


def single_point_crossover(pair: np.ndarray, random: Generator) -> np.ndarray:
    genes = pair.shape[1]
    return _exchange(pair, np.arange(genes) >= random.integers(1, max(genes, 2)))


def uniform_crossover(pair: np.ndarray, random: Generator) -> np.ndarray:
    return _exchange(pair, random.random(pair[0].shape) < 0.5)


def swap_mutation(genes: np.ndarray, random: Generator) -> np.ndarray:
    places = random.permutation(len(genes))[:2]
    swapped = genes.copy()
    swapped[places] = genes[places[::-1]]
    return swapped


def shuffle_mutation(genes: np.ndarray, random: Generator) -> np.ndarray:
    return random.permutation(genes)


@dataclass(frozen=True)
class Strategy:
    select: Callable[[np.ndarray, int, Generator], np.ndarray]
    cross: Callable[[np.ndarray, Generator], np.ndarray]
    mutate: Callable[[np.ndarray, Generator], np.ndarray]


STRATEGIES = {
    1: Strategy(roulette_wheel, single_point_crossover, swap_mutation),
    2: Strategy(tournament, uniform_crossover, shuffle_mutation),
}


@dataclass(frozen=True)
class Outcome:
    best: np.ndarray
    best_fitness: list[float]
    """That of the first population, then that of each generation."""
    trained: int
    """Distinct chromosomes whose fitness was computed."""


def evolve(
    fitness: Fitness, genes: int, strategy: Strategy, size: int, generations: int, random: Generator
) -> Outcome:
    known: dict[bytes, float] = {}

    def recall(chromosomes: np.ndarray) -> np.ndarray:
        new = {each.tobytes(): each for each in chromosomes if each.tobytes() not in known}
        if new:
            known.update(zip(new, fitness(np.array(list(new.values()))), strict=True))
        return np.array([known[each.tobytes()] for each in chromosomes])

    population = random_chromosomes(size, genes, random)
    values = recall(population)
    best_fitness = [float(values.max())]
    selected = min(SELECTED, (size - 1) // 2 * 2)
    for _ in range(generations):
        parents = strategy.select(values, selected, random)
        children = _breed(population[parents], strategy, random)
        places = _places_of_children(parents, values)
        population[places], values[places] = children, recall(children)
        best_fitness.append(float(values.max()))
    return Outcome(population[values.argmax()], best_fitness, len(known))


def _breed(parents: np.ndarray, strategy: Strategy, random: Generator) -> np.ndarray:
    genes = parents.shape[1]
    children = np.concatenate([strategy.cross(pair, random) for pair in parents.reshape(-1, 2, genes)])
    # The rate is per gene: a child mutates when any of its genes is struck.
    for child in np.flatnonzero((random.random(children.shape) < MUTATION_RATE).any(axis=1)):
        children[child] = strategy.mutate(children[child], random)
    return children


def _places_of_children(parents: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Their parents' places, but never the best's. Where those are too few, the least fit make room."""
    claims = dict.fromkeys([*parents, *values.argsort(kind="stable")])
    del claims[values.argmax()]
    return np.array(list(claims)[: len(parents)])
