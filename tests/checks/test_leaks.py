import numpy as np
import pandas as pd
import pytest

from harness.checks import fitted
from harness.checks.specimen import made_up
from tests.checks.faults import Centroids, count, found, model, step

TIME, RANDOM = "no leak under a time split", "no leak under a random split"
WEEK = 7 * 86_400


def window(visible):
    return step(lambda rows, past: count(rows, past, "account", lambda now: visible(past.time, now)))


def frauds(known):
    def column(rows, past):
        if past.label is None:
            return 0
        return count(rows, past, "merchant", lambda now: (past.label == 1) & known(past, now))

    return step(column)


def test_the_made_up_data_is_awkward():
    table = made_up()
    assert table.duplicated(["time", "account"]).sum() > 100
    assert table[["account", "amount", "country", "fraud"]].isna().any().all()
    assert not table["time"].is_monotonic_increasing


@pytest.mark.parametrize(
    "honest", [window(np.less), frauds(lambda past, now: past.known_at < now), model(Centroids)]
)
def test_honest_plugins_pass(honest):
    assert {TIME, RANDOM} <= set(found(honest, "passed"))


def test_scaling_on_the_test_rows_is_caught_under_both_splits():
    failures = found(step(lambda rows, past: rows.features["x1"] - rows.features["x1"].mean()))
    assert set(failures) == {TIME, RANDOM}
    assert '"new" of row' in failures[RANDOM] and "Learn every mean" in failures[RANDOM]


@pytest.mark.parametrize(
    "visible",
    [lambda time, now: abs(time - now) < WEEK, lambda time, now: time <= now],
    ids=["centred", "with tied rows"],
)
def test_a_window_that_looks_ahead_is_caught(visible):
    failures = found(window(visible))
    assert set(failures) == {TIME}
    assert "time < t" in failures[TIME]


@pytest.mark.parametrize(
    "known",
    [
        lambda past, now: past.time < now,
        lambda past, now: past.time + WEEK < now,
        lambda past, now: past.known_at <= now,
    ],
    ids=["no delay", "a fixed delay", "at the very moment"],
)
def test_a_step_that_ignores_the_label_delay_is_caught(known):
    failures = found(frauds(known))
    assert set(failures) == {TIME}
    assert "labels not yet known" in failures[TIME] and "known_at < t" in failures[TIME]


def test_category_codes_that_depend_on_later_rows_are_caught():
    failures = found(step(lambda rows, past: rows.features["channel"].cat.codes))
    assert "were dropped" in failures[TIME] and "list of categories" in failures[TIME]


def test_a_model_that_ranks_within_its_batch_is_caught():
    class Ranks(Centroids):
        def decision_function(self, features):
            return pd.Series(super().decision_function(features)).rank(pct=True)

    failures = found(model(Ranks))
    assert set(failures) == {TIME, RANDOM}
    assert '"score" of row' in failures[TIME] and "each row on its own" in failures[TIME]


def test_a_core_that_fitted_the_encoder_on_every_row_would_be_caught(monkeypatch):
    honest = fitted.fit_features

    def leaky(log, *others):
        features, training = honest(log, *others)
        encoder = type(training.encoder).fit(log.features)
        return features, type(training)(**vars(training) | {"encoder": encoder})

    monkeypatch.setattr(fitted, "fit_features", leaky)
    assert "fitted again" in found(model(Centroids))[RANDOM]
