"""Each check catches its own fault, and only that, with a message that says how to fix it."""

import itertools
import time
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import harness
from tests.checks.faults import Centroids, found, model, step
from tests.tables import payments

RUNS = "runs under a time split"


class Infinite(Centroids):
    def decision_function(self, features):
        return np.where(features[:, 0] > 0, np.inf, 0)


class OneColumn(Centroids):
    def predict_proba(self, features):
        return np.zeros(len(features))


class Backwards(Centroids):
    def decision_function(self, features):
        return -super().decision_function(features)


class Constant(Centroids):
    def decision_function(self, features):
        return np.zeros(len(features))


class Unseeded(Centroids):
    def fit(self, features, labels):
        super().fit(features + np.random.default_rng().normal(size=features.shape), labels)


class Drifting(Centroids):
    def decision_function(self, features):
        self.way = self.way * 1.01
        return super().decision_function(features)


class Timed(Centroids):
    notes = property(lambda self: {"finished": str(time.perf_counter_ns())})


class Scribbling(Centroids):
    def fit(self, features, labels):
        features -= 1
        super().fit(features, labels)


class Forgetful(Centroids):
    def save(self, folder):
        np.save(folder / "way.npy", self.way.round(1))

    def load(self, folder):
        self.way = np.load(folder / "way.npy")


class Unpicklable(Centroids):
    def fit(self, features, labels):
        super().fit(features, labels)
        self.rows = (row for row in features)


class Levelled(Centroids):
    def predict_proba(self, features):
        chance = 1 / (1 + np.exp(-self.decision_function(features)))
        return np.column_stack([1 - chance, chance])


def sampler(resample):
    return harness.Sampler("suspect", lambda context: SimpleNamespace(fit_resample=resample))


def shuffled_in_place(features, labels):
    np.random.default_rng(0).shuffle(features)
    return features, labels


def unseeded_half(features, labels):
    kept = np.random.default_rng().random(len(labels)) < 0.5
    return features[kept], labels[kept]


def added_in_place(rows, past):
    rows.features["other"] = 1.0
    return 0


def metric(factory, **fields):
    return harness.Metric("suspect", factory, **fields)


def gap(cases):
    return cases.scores[cases.labels == 1].mean() - cases.scores[cases.labels == 0].mean()


def gap_and_scribble(cases):
    cases.loss[:] = 0
    return gap(cases)


def dataset(factory, label="fraud"):
    return harness.Dataset("suspect", factory, options={"label": label})


CALLS = itertools.count()
FAULTS = [
    (model(Infinite), RUNS, "one finite score for each row"),
    (model(OneColumn, ranks_only=False), RUNS, "two columns"),
    (model(Centroids, ranks_only=False), RUNS, "declare ranks_only=True"),
    (model(lambda: None), RUNS, "The factory takes the context"),
    (model(Backwards), "higher means fraud", "negate decision_function"),
    (model(Constant), "higher means fraud", "depend on the row"),
    (model(Unseeded), "repeatable", "context.seed"),
    (model(Drifting), "repeatable", "no running state"),
    (model(Timed), "repeatable", 'note "finished"'),
    (model(Scribbling), "leaves its inputs unchanged", "fit changed what it was given"),
    (model(Forgetful), "save and load", "restore everything"),
    (model(Unpicklable), "save and load", "save(folder) and load(folder)"),
    (model(Centroids, space=lambda trial: {"depth": 3}), "search space", 'no parameter "depth"'),
    (model(Centroids, needs=("acount",)), "applies to the data", "needs --acount"),
    (sampler(lambda features, labels: (features[:, :2], labels)), RUNS, "same width"),
    (sampler(shuffled_in_place), "leaves its inputs unchanged", "features.copy()"),
    (sampler(unseeded_half), "repeatable", "context.seed"),
    (step(added_in_place), "leaves its inputs unchanged", "transform changed"),
    (step(lambda rows, past: rows.time % 86_400, needs=()), "needs only what it declares", "needs=("),
    (
        step(lambda rows, past: rows.account % 7, needs=("account|merchant",)),
        "needs only what it declares",
        "without time or amount or account",
    ),
    (step(lambda rows, past: rows.features["mine"]), RUNS, "--dataset"),
    (metric(lambda cases: np.nan), "runs", "not finite"),
    (metric(gap, higher_is_better=False), "prefers good scores", "higher_is_better=True"),
    (metric(lambda cases: 1), "prefers good scores", "depend on scores"),
    (metric(lambda cases: gap(cases) + next(CALLS) * 1e-12), "repeatable", "nothing random"),
    (metric(gap_and_scribble), "leaves its inputs unchanged", "work on a copy"),
    (
        metric(lambda cases: cases.labels[np.argsort(-cases.scores, kind="stable")[:30]].mean()),
        "ties do not depend on row order",
        "one block",
    ),
    (
        metric(lambda cases: gap(cases) * np.nansum(cases.amount * 1)),
        "needs only what it declares",
        "needs=(",
    ),
    (metric(gap, interval=True), "follows the bootstrap's weights", "cases.weights"),
    (dataset(payments, label="Class"), "runs", "Class"),
    (dataset(lambda: payments(seed=next(CALLS))), "repeatable", "Fix the seed"),
]


@pytest.mark.parametrize(("plugin", "check", "advice"), FAULTS, ids=[advice for _, _, advice in FAULTS])
def test_a_fault_fails_its_own_check(plugin, check, advice):
    failures = found(plugin)
    assert list(failures) == [check]
    assert advice in failures[check]


def test_levelled_probabilities_and_pickle_are_warnings():
    warnings = found(model(Levelled, ranks_only=False), "warning")
    assert "class weights" in warnings["scores are probabilities"]
    assert "--allow-pickle" in warnings["save and load"]


def test_a_dataset_that_holds_its_answer_fails_and_one_sorted_by_label_gets_a_warning():
    leaky = dataset(lambda: payments().assign(refund=lambda table: table["fraud"] * table["price"]))
    assert "refund" in found(leaky)["runs"]
    bunched = dataset(lambda: payments().sort_values("fraud", ignore_index=True))
    assert list(found(bunched, "warning")) == ["nothing suspect"]


def test_a_plugin_that_declines_the_data_does_not_pass():
    def decline(context):
        raise harness.NotApplicable("it needs a million rows")

    with pytest.raises(AssertionError, match="Nothing was checked: it needs a million rows"):
        harness.check_plugin(model(decline))


def test_a_step_that_reads_its_own_columns_is_checked_on_its_own_data():
    own = {"dataset": payments(), "label": "fraud"}
    assert not found(step(lambda rows, past: rows.features["price"] * 2, needs=()), **own)
    ranked = step(lambda rows, past: pd.Series.rank(rows.features["price"]), needs=())
    assert list(found(ranked, **own)) == ["no leak under a random split"]
