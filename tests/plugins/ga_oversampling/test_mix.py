from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score

import harness
from harness.data.encoding import Encoder
from harness_plugins.ga_oversampling.cheap_fitness import CheapFitness
from harness_plugins.ga_oversampling.compression import Compression
from harness_plugins.ga_oversampling.fitness import ExactFitness, Problem, macro_f1, pr_auc
from harness_plugins.ga_oversampling.genetics import STRATEGIES, evolve
from harness_plugins.ga_oversampling.mix import GaMix
from harness_plugins.ga_oversampling.pools import VARIANTS, Pools
from harness_plugins.ga_oversampling.stack import Stack
from harness_plugins.shared.dense import DenseClassifier

ROWS = np.arange(1200)
CONTEXT = harness.Context(preset="quick", holdout=lambda share: (ROWS[:900], ROWS[900:]))


def table(every=20, shift=1.2):
    """Four numbers and a flag."""
    labels = (ROWS % every == 0).astype(int)
    features = np.random.default_rng(0).normal(size=(1200, 5)) + shift * labels[:, None]
    features[:, 4] = features[:, 4] > 1
    features = features.astype(np.float32)
    features.flags.writeable = False
    return features, labels


def logistic(context):
    return LogisticRegression()


@pytest.fixture(scope="module")
def problem():
    return Problem.pose(*table(), "pr_auc", CONTEXT)


@given(st.integers(0, 1000))
def test_the_measures_are_scikit_learns_with_ties_and_weights(seed):
    random = np.random.default_rng(seed)
    logits, labels, weights = random.integers(-3, 3, 40) * 1.0, np.arange(40) % 3 // 2, random.random(40)
    expected = average_precision_score(labels, logits, sample_weight=weights)
    assert pr_auc(logits, labels, weights) == pytest.approx(expected)
    expected = f1_score(labels, logits >= 0, average="macro", sample_weight=weights)
    assert macro_f1(logits, labels, weights) == pytest.approx(expected)


def test_compression_gives_the_input_that_the_competition_gives_dnn():
    random = np.random.default_rng(0)
    kind = pd.Categorical(random.choice(["a", "b"], 1200))
    frame = pd.DataFrame({"amount": random.lognormal(size=1200).astype(np.float32), "kind": kind})
    encoder = Encoder.fit(frame)
    scaled, expected = (encoder.convert(encoder.native(frame), form) for form in ("scaled", "compressed"))
    assert Compression(scaled, ROWS).take(scaled, ROWS) == pytest.approx(expected, abs=1e-4)


def test_each_copy_in_a_stack_starts_as_the_original():
    network, rows = DenseClassifier(CONTEXT).build(5), torch.randn(3, 7, 5)
    assert torch.allclose(Stack(network, 3)(rows), torch.stack([network(each) for each in rows]), atol=1e-5)


def test_all_25_variants_fill_their_own_pool_with_whole_flags(problem):
    assert problem.pools.names == [variant.name for variant in VARIANTS]
    assert problem.pools.rows.shape == (25, 300, 5)
    assert len(np.unique(problem.pools.rows[:, 0], axis=0)) == 25
    assert set(np.unique(problem.pools.rows[..., 4])) == {0, 1}


def test_no_pool_depends_on_the_validation_rows(problem):
    features, labels = table()
    changed = np.where(ROWS[:, None] < 900, features, 7 - features)
    assert np.array_equal(Problem.pose(changed, labels, "pr_auc", CONTEXT).pools.rows, problem.pools.rows)


def test_cheap_fitness_does_not_depend_on_the_rest_of_the_stack(problem):
    fitness, chromosomes = CheapFitness(problem, CONTEXT), 300 * np.eye(25, dtype=int)[[0, 9, 24]]
    together = fitness(chromosomes)
    assert len(set(together)) == 3
    assert [fitness(each[None])[0] for each in chromosomes] == pytest.approx(together, abs=1e-3)


def test_exact_fitness_is_the_score_of_a_model_trained_on_the_mix(problem):
    (features, labels), rows = table(), problem.pools.rows
    chromosome = np.bincount([1, 7, 7], minlength=25) * 100
    sample = np.vstack([features[:900], rows[1, :45], rows[7, :90]]), np.append(labels[:900], [1] * 135)
    scores = LogisticRegression().fit(*sample).decision_function(features[900:])
    expected = average_precision_score(labels[900:], scores)
    assert ExactFitness(problem, LogisticRegression)(chromosome[None]) == pytest.approx([expected])
    expected = f1_score(labels[900:], scores >= np.log(4), average="macro")
    papers = ExactFitness(replace(problem, measure=macro_f1), LogisticRegression)
    assert papers(chromosome[None]) == pytest.approx([expected])


@pytest.mark.parametrize("strategy", STRATEGIES.values(), ids=STRATEGIES)
def test_the_search_finds_the_only_pool_that_helps(strategy):
    """The validation frauds are of a kind that training lacks. Pool 17 alone holds it; the rest are noise."""
    random, labels = np.random.default_rng(0), (ROWS % 10 == 0).astype(int)
    features = random.normal(size=(1200, 4)).astype(np.float32)
    features[:900, 0] += 3 * labels[:900]
    features[900:, 1] += 2.5 * labels[900:]
    rows = random.normal(size=(25, 600, 4)).astype(np.float32)
    rows[17, :, 1] += 2.5
    made = Problem(
        features, labels, ROWS[:900], ROWS[900:], pr_auc, Pools(list(map(str, range(25))), rows, {})
    )
    best = evolve(CheapFitness(made, CONTEXT), 25, strategy, 48, 8, random).best
    assert best.argmax() == 17
    assert best[17] > best.sum() / 2


@pytest.mark.parametrize(
    "parameters", [{}, {"strategy": 2, "fitness": "macro_f1", "levelling": 0}, {"training": "exact"}]
)
def test_the_sampler_adds_the_mix_that_it_reports(parameters):
    features, labels = table()
    sampler = GaMix(CONTEXT, logistic, population=6, generations=2, **parameters)
    rows, sampled = sampler.fit_resample(features, labels)
    total = sum(sampler.notes["mix, in % of the frauds"].values())
    assert 100 <= total <= 500
    assert np.array_equal(rows[:1200], features)
    assert sampled.tolist() == labels.tolist() + [1] * round(60 * total / 100)
    assert len(sampler.notes["best fitness per generation"]) == 3
    assert 6 <= sampler.notes["chromosomes trained"] <= 14


def test_the_same_seed_gives_the_same_rows():
    first, again = (GaMix(CONTEXT, logistic).fit_resample(*table())[0] for _ in range(2))
    assert np.array_equal(first, again)


def test_a_variant_that_cannot_run_is_reported_and_gets_no_rows():
    sampler = GaMix(CONTEXT, logistic)
    sampler.fit_resample(*table(every=150))
    assert "needs 8 frauds" in sampler.notes["gene fixed at zero: smote:k=7"]
    assert not any("k=7" in name for name in sampler.notes["mix, in % of the frauds"])


def test_it_is_skipped_where_no_variant_can_run():
    with pytest.raises(harness.NotApplicable, match="None of the 25"):
        GaMix(CONTEXT, logistic).fit_resample(*table(every=300))


@pytest.mark.parametrize(
    ("parameter", "value"),
    [("strategy", 3), ("fitness", "f1"), ("training", 1), ("population", 2), ("generations", -1)],
)
def test_a_bad_value_is_named(parameter, value):
    with pytest.raises(harness.InputError, match=f"`{parameter}` is {value!r}"):
        GaMix(CONTEXT, logistic, **{parameter: value})
