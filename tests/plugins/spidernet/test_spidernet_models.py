import numpy as np
import optuna
import pytest
from sklearn.metrics import roc_auc_score

import harness
from harness.plugin.descriptions import resolve
from harness_plugins.spidernet import harness_models

MODELS = {model.name: model for model in harness_models()}
each_model = pytest.mark.parametrize("name", MODELS)


def make(name, preset="standard", **parameters):
    return resolve(MODELS[name].factory)(harness.Context(preset=preset), **parameters)


def table(rows, width, seed=0):
    labels = (np.arange(rows) % 10 == 0).astype(np.int8)
    features = np.random.default_rng(seed).normal(size=(rows, width)).astype(np.float32)
    features[:, 0] += 3 * labels
    return features, labels


@each_model
def test_it_learns_and_scores_each_row_alone_and_alike_after_loading(name, tmp_path):
    model = make(name, steps=50).fit(*table(600, 7))
    features, labels = table(300, 7, seed=1)
    scores = model.predict_proba(features)
    model.save(tmp_path)
    loaded = make(name, steps=50)
    loaded.load(tmp_path)

    assert roc_auc_score(labels, scores[:, 1]) > 0.93
    assert model.predict_proba(features[5:6]) == pytest.approx(scores[5:6], rel=1e-4)
    assert np.array_equal(loaded.predict_proba(features), scores)


@each_model
@pytest.mark.parametrize("width", [1, 2, 3, 33, 500])
def test_any_width_works_on_a_table_smaller_than_a_batch(name, width):
    features, labels = table(12, width)
    scores = make(name, steps=2, batch=16).fit(features, labels).predict_proba(features)[:, 1]
    assert ((scores > 0) & (scores < 1)).all()
    assert len(np.unique(scores)) > 1


def test_the_paper_preset_levels_to_five_percent_and_stops_on_validation_rows():
    features, labels = table(200, 4)
    labels[40:] = 0
    model = make("spidernet", preset="paper")
    # Reversed labels, so that learning soon makes the validation loss worse.
    model.fit(features, labels, validation=(features, 1 - labels))
    assert model.validation_share == pytest.approx(0.1 / 0.9)
    assert model.notes["fraud share of the loss"] == 0.05
    assert model.notes["steps"] == model.notes["best epoch"] + 20 < 150
    assert make("spidernet").validation_share == 0


@each_model
def test_the_search_space_gives_parameters_that_train(name):
    trial = optuna.create_study(sampler=optuna.samplers.RandomSampler(1)).ask()
    parameters = resolve(MODELS[name].space)(trial)
    model = make(name, steps=2, **parameters).fit(*table(50, 9))
    assert model.network.head[0].out_features == parameters["hidden"]


def test_eight_blocks_by_parameter():
    assert len(make("spidernet", blocks=8, steps=2).fit(*table(50, 9)).network.blocks) == 8


@pytest.mark.parametrize("bad", [{"blocks": 7}, {"kernel": 4}, {"filters": 0}, {"dropout": 1}])
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(harness.InputError, match=f"`{next(iter(bad))}`"):
        make("spidernet", **bad)
