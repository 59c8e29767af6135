from dataclasses import replace

import numpy as np
import optuna
import pandas as pd
import pytest
import torch
from sklearn.metrics import roc_auc_score

import harness
from harness.plugin.descriptions import resolve
from harness_plugins.semantic_autoencoder import harness_models
from harness_plugins.semantic_autoencoder.features import SemanticFeatures
from harness_plugins.semantic_autoencoder.network import Autoencoder, mse, mspe

MODELS = {model.name: model for model in harness_models()}


def make(name, preset="standard", **parameters):
    return resolve(MODELS[name].factory)(harness.Context(preset=preset), **parameters)


def on_a_plane(rows, seed):
    """Eight columns made of two numbers."""
    mixing = np.random.default_rng(0).normal(size=(2, 8))
    return (np.random.default_rng(seed).normal(size=(rows, 2)) @ mixing).astype(np.float32)


def test_mspe_on_a_case_worked_out_on_paper():
    # With f = square and g = root, 3 and 4 decode to 5 for 7, 4 and 0 to 4 for 4, and 0 and 3 to 3 for 3.
    # The second column is all zeros and decodes exactly, which halves the mean.
    x = torch.tensor([[3.0, 4.0, 0.0], [0.0, 0.0, 0.0]])
    assert mse(torch.sqrt, x, x**2) == 0
    assert mspe(torch.sqrt, x, x**2, partners=1).item() == pytest.approx((2**2 + 0 + 0) / 3 / 2)


@pytest.mark.parametrize("partners", [5, 25])
def test_mspe_with_enough_partners_covers_every_pair_of_different_rows(partners):
    torch.manual_seed(0)
    network, x = Autoencoder(4), torch.randn(4, 6)
    f, g, rows = network.f, network.g, x.split(1, dim=1)
    errors = [(g(f(a) + f(b)) - (a + b)).square().mean().item() for a in rows for b in rows if a is not b]
    assert mspe(g, x, f(x), partners).item() == pytest.approx(np.mean(errors), rel=1e-5)


def test_the_layers_are_the_papers():
    layers = [*Autoencoder(28).f, *Autoencoder(28).g]
    assert [layer.out_features for layer in layers[0::2]] == [21, 14, 7, 14, 21, 28]
    assert [type(layer) for layer in layers[1::2]] == [torch.nn.ELU] * 5


@pytest.mark.parametrize("name", MODELS)
def test_rows_off_the_legitimate_plane_score_higher(name):
    model = make(name, steps=150, batch=64).fit(on_a_plane(500, 1), np.zeros(500))
    strange = np.random.default_rng(3).normal(size=(50, 8)).astype(np.float32)
    scores = model.decision_function(np.vstack([on_a_plane(200, 2), strange]))
    assert roc_auc_score(np.arange(250) >= 200, scores) > 0.95
    assert model.notes["MSE"] == pytest.approx(model.decision_function(on_a_plane(500, 1)).mean(), abs=1e-4)


def test_each_loss_lowers_its_own_error():
    rows = np.random.default_rng(0).exponential(size=(1000, 8)).astype(np.float32)
    both, plain, only_mspe = (make(name, steps=300, batch=128).fit(rows).notes for name in MODELS)
    assert plain["MSE"] < both["MSE"] < only_mspe["MSE"]
    assert max(both["MSPE"], only_mspe["MSPE"]) < 0.9 * plain["MSPE"]


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("shape", [(1, 3), (20, 1), (20, 500)])
def test_any_shape_works_with_searched_parameters(name, shape):
    parameters = resolve(MODELS[name].space)(
        optuna.create_study(sampler=optuna.samplers.RandomSampler(0)).ask()
    )
    rows = np.random.default_rng(0).normal(size=shape).astype(np.float32)
    scores = make(name, steps=2, batch=8, **parameters).fit(rows).decision_function(rows)
    assert scores.shape == (len(rows),)
    assert (scores > 0).all()


def test_the_paper_preset_runs_50_epochs_of_batches_of_1000():
    assert make("autoencoder", preset="paper").fit(on_a_plane(1500, 1)).notes["steps"] == 100


@pytest.fixture
def train():
    numbers, labels = on_a_plane(300, 1), (np.arange(300) < 20).astype(np.float32)
    numbers[:20] = np.random.default_rng(1).normal(0, 2, size=(20, 8))
    numbers[50, 0] = np.nan
    frame = pd.DataFrame(numbers, columns=list("abcdefgh")).assign(word=pd.Categorical(["x", "y"] * 150))
    return harness.Rows(frame, np.arange(300), label=labels)


def fitted_step(train):
    return SemanticFeatures(harness.Context(), steps=60).fit(train, train)


def test_the_step_adds_the_embedding_and_the_error_and_survives_saving(train, tmp_path):
    step = fitted_step(train)
    frame = step.transform(train, train)
    step.save(tmp_path)
    loaded = SemanticFeatures(harness.Context(), steps=60)
    loaded.load(tmp_path)

    assert list(frame) == [*train.features, "semantic_1", "semantic_2", "semantic_error"]
    assert roc_auc_score(train.label, frame["semantic_error"]) > 0.95
    pd.testing.assert_frame_equal(loaded.transform(train, train), frame, check_exact=True)


def test_the_step_learns_from_legitimate_rows_alone(train):
    without_frauds = fitted_step(train.take(np.arange(20, 300)))
    pd.testing.assert_frame_equal(
        without_frauds.transform(train, train), fitted_step(train).transform(train, train)
    )


def test_the_step_keeps_a_column_that_has_one_of_its_names(train):
    train = replace(train, features=train.features.rename(columns={"a": "semantic_error"}))
    assert fitted_step(train).transform(train, train).columns.is_unique


def test_the_step_is_skipped_without_numbers(train):
    with pytest.raises(harness.NotApplicable, match="no numeric column"):
        fitted_step(replace(train, features=train.features[["word"]]))
