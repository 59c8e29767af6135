import numpy as np
import pytest
import torch
from scipy.special import expit, logit

import harness
from harness_plugins.shared.dense import DenseClassifier
from harness_plugins.shared.training import Diverged


def shifted_normals(rows, frauds, seed=0):
    """Frauds lie 2 higher in the first column, so the true logit is 2x - 2 + logit(rate)."""
    labels = (np.arange(rows) < frauds).astype(np.int8)
    features = np.random.default_rng(seed).normal(size=(rows, 3)).astype(np.float32)
    features[:, 0] += 2 * labels
    features.flags.writeable = False
    return features, labels


@pytest.mark.parametrize("levelling", [0, 0.3])
def test_scores_are_true_probabilities_despite_levelling_and_thinning(levelling):
    features, labels = shifted_normals(60_000, 600)
    model = DenseClassifier(harness.Context(rows=60_000, frauds=600), levelling=levelling).fit(
        features, labels
    )
    scores = model.predict_proba(features)
    truth = expit(2 * features[:, 0] - 2 + logit(0.01))
    assert scores.dtype == np.float64
    assert scores.sum(axis=1) == pytest.approx(1)
    assert scores[:, 1].mean() == pytest.approx(0.01, rel=0.15)
    assert np.abs(scores[:, 1] - truth).mean() < 0.003
    assert model.notes["fraud share of the loss"] == max(levelling, 0.01)


def test_a_samplers_rows_reach_training_within_the_same_budget():
    features, labels = shifted_normals(4000, 20)
    synthetic = np.random.default_rng(1).normal([0, 4, 0], 0.3, size=(100, 3)).astype(np.float32)
    context = harness.Context(rows=4000, frauds=20)
    plain = DenseClassifier(context, levelling=0.05).fit(features, labels)
    sampled = DenseClassifier(context, levelling=0.05).fit(
        np.vstack([features, synthetic]), np.append(labels, np.ones(100))
    )
    assert plain.predict_proba(synthetic)[:, 1].mean() < 0.1
    assert sampled.predict_proba(synthetic)[:, 1].mean() > 0.8
    assert sampled.notes["fraud share of the loss"] > plain.notes["fraud share of the loss"] + 0.02
    assert sampled.notes["steps"] == plain.notes["steps"]


def test_the_seed_alone_decides_the_result_and_global_randomness_is_untouched():
    features, labels = shifted_normals(300, 30)

    def scores(seed):
        return (
            DenseClassifier(harness.Context(seed=seed), steps=10)
            .fit(features, labels)
            .predict_proba(features)
        )

    first = scores(1)
    torch.rand(5)
    state = torch.get_rng_state()
    assert np.array_equal(scores(1), first)
    assert not np.array_equal(scores(2), first)
    assert torch.equal(torch.get_rng_state(), state)


def test_the_paper_preset_runs_200_epochs_without_levelling():
    notes = DenseClassifier(harness.Context(preset="paper")).fit(*shifted_normals(1500, 3)).notes
    assert (notes["steps"], notes["fraud share of the loss"]) == (400, 0.002)


def test_a_diverged_network_raises_with_a_reason():
    with pytest.raises(Diverged, match=r"diverged.*Lower its `rate`"):
        DenseClassifier(harness.Context(), rate=1e30, steps=20).fit(*shifted_normals(300, 30))


def test_scores_are_never_nan():
    model = DenseClassifier(harness.Context(), steps=2).fit(*shifted_normals(300, 30))
    with pytest.raises(Diverged, match="not finite"):
        model.predict_proba(np.full((1, 3), np.nan, np.float32))


@pytest.mark.parametrize(
    "bad", [{"levelling": 1}, {"steps": 0}, {"first": 2.5}, {"rate": "x"}, {"noise": -1}]
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(harness.InputError, match=f"`{next(iter(bad))}`"):
        DenseClassifier(harness.Context(), **bad)


def test_an_absent_device_is_refused():
    with pytest.raises(harness.InputError, match="--device cpu"):
        DenseClassifier(harness.Context(device="abacus"))
