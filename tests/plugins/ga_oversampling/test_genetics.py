import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness_plugins.ga_oversampling import genetics
from harness_plugins.ga_oversampling.genetics import STRATEGIES, evolve, random_chromosomes, repair

seeds = st.integers(0, 2**32 - 1)
both_strategies = pytest.mark.parametrize("strategy", STRATEGIES.values(), ids=STRATEGIES)


@st.composite
def pairs(draw):
    """Two valid chromosomes, made by cutting a total at random points."""
    genes, pair = draw(st.integers(1, 25)), []
    for _ in range(2):
        total = draw(st.sampled_from([100, 500]) | st.integers(100, 500))
        cut = st.sampled_from([0, total]) | st.integers(0, total)
        pair.append(np.diff([0, *sorted(draw(st.lists(cut, min_size=genes - 1, max_size=genes - 1))), total]))
    return np.array(pair)


def is_valid(genes):
    return genes.dtype.kind == "i" and genes.min() >= 0 and 100 <= genes.sum() <= 500


@given(st.lists(st.integers(0, 500), min_size=1, max_size=25))
def test_repair_scales_to_the_nearest_allowed_sum(values):
    genes = np.array(values)
    repaired = repair(genes)
    assert is_valid(repaired)
    assert repaired.sum() == np.clip(genes.sum(), 100, 500)
    if genes.any():
        assert np.abs(repaired - genes * repaired.sum() / genes.sum()).max() < 1


@given(st.integers(1, 25), seeds)
def test_the_first_population_keeps_the_constraint(genes, seed):
    assert all(map(is_valid, random_chromosomes(20, genes, np.random.default_rng(seed))))


@both_strategies
@given(pairs(), seeds)
def test_crossover_keeps_the_constraint(strategy, pair, seed):
    children = strategy.cross(pair, np.random.default_rng(seed))
    assert children.shape == pair.shape
    assert all(map(is_valid, children))


@both_strategies
@given(pairs(), seeds)
def test_mutation_only_moves_genes_and_so_keeps_the_constraint(strategy, pair, seed):
    assert sorted(strategy.mutate(pair[0], np.random.default_rng(seed))) == sorted(pair[0])


def test_the_operators_are_the_papers():
    random, pair, genes = np.random.default_rng(0), np.array([[5] * 25, [10] * 25]), np.arange(25)
    one, two = STRATEGIES[1], STRATEGIES[2]
    assert np.count_nonzero(np.diff(one.cross(pair, random)[0])) == 1
    assert np.count_nonzero(np.diff(two.cross(pair, random)[0])) > 5
    assert np.count_nonzero(one.mutate(genes, random) != genes) == 2
    assert np.count_nonzero(two.mutate(genes, random) != genes) > 15


@pytest.mark.parametrize(
    ("select", "chances"),
    [(genetics.roulette_wheel, [0, 1 / 4, 3 / 4]), (genetics.tournament, [1 / 81, 15 / 81, 65 / 81])],
)
def test_selection_favours_the_fit(select, chances):
    drawn = select(np.array([0.80, 0.81, 0.83]), 20_000, np.random.default_rng(0))
    assert np.bincount(drawn, minlength=3) / 20_000 == pytest.approx(chances, abs=0.01)


@both_strategies
@given(st.integers(3, 40), st.integers(1, 25), seeds)
def test_the_best_fitness_never_falls_and_no_chromosome_is_trained_twice(strategy, size, genes, seed):
    random, seen = np.random.default_rng(seed), []

    def luck(chromosomes):
        values = random.random(len(chromosomes))
        seen.extend(zip(values, map(tuple, chromosomes), strict=True))
        return values

    outcome = evolve(luck, genes, strategy, size, 10, random)
    assert len(outcome.best_fitness) == 11
    assert outcome.best_fitness == sorted(outcome.best_fitness)
    assert (outcome.best_fitness[-1], tuple(outcome.best)) == max(seen)
    assert outcome.trained == len(seen) == len({chromosome for _, chromosome in seen})
    assert all(is_valid(np.array(chromosome)) for _, chromosome in seen)


@both_strategies
def test_evolution_comes_closer_to_a_hidden_mix_than_as_many_random_chromosomes(strategy):
    random = np.random.default_rng(0)
    hidden = np.bincount([2, 9, 16, 23], minlength=25) * 80

    def closeness(chromosomes):
        return -np.abs(chromosomes - hidden).sum(axis=1)

    outcome = evolve(closeness, 25, strategy, 125, 150, random)
    assert outcome.best_fitness[-1] > closeness(random_chromosomes(outcome.trained, 25, random)).max()
