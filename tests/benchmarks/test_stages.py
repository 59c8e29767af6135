"""Each feature step, sampler, model and metric on small and large simulated data, on one thread."""

from functools import cache

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import harness
from harness.competition.bench import lay_out
from harness.competition.options import Options
from harness.competition.setting import arrange
from harness.fitting.features import prepare
from harness.fitting.model import fit_model
from harness.fitting.sampling import sample
from harness.plugin.registry import discover
from harness.ranking.measuring import measure
from tests.benchmarks.commands import harness_command

REGISTRY = discover()
pytestmark = pytest.mark.parametrize("rows", [20_000, 300_000])


def each(kind):
    found = [one.name for one in REGISTRY.all(kind) if one.default or kind is harness.Features]
    return pytest.mark.parametrize("choice", [REGISTRY.choose(kind, name) for name in found], ids=found)


def dataset(rows):
    return f"simulated:rows={rows}:seed=41"


@cache
def setting(rows):
    return arrange(Options.parse({"dataset": dataset(rows)}))


def features(rows, step):
    ground = setting(rows)
    return prepare(ground.data.rows, ground.folds[-1], ground.splitter, [step], harness.Context())


@cache
def prepared(rows):
    return features(rows, REGISTRY.choose(harness.Features, "history"))


@pytest.fixture(autouse=True)
def one_thread(benchmark, request, rows):
    benchmark.group = f"{request.function.__name__} on {rows:,} rows"
    with threadpool_limits(1):
        yield


@each(harness.Features)
def test_feature_step(benchmark, rows, choice):
    setting(rows)
    benchmark.pedantic(features, (rows, choice))


@each(harness.Sampler)
def test_sampler(benchmark, rows, choice):
    benchmark.pedantic(sample, (prepared(rows).training, choice))


@each(harness.Model)
def test_model(benchmark, rows, choice):
    training, none = prepared(rows).training, REGISTRY.choose(harness.Sampler, "none")
    drawn = sample(training, none)
    benchmark.pedantic(lambda: fit_model(training, none, drawn, choice)[0].score(prepared(rows).test))


@each(harness.Metric)
def test_metric_and_interval(benchmark, rows, choice):
    bench = lay_out(setting(rows))
    labels = bench.cases[0].labels
    scores = (labels + np.random.default_rng(0).random(len(labels)) * 2) / 3
    benchmark.pedantic(measure, (bench, bench.scored([scores]), choice), rounds=3)


@pytest.mark.parametrize("interface", ["command", "python"])
def test_baselines_end_to_end(benchmark, rows, interface, tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path))
    if interface == "python":
        benchmark.pedantic(harness.compete, (dataset(rows),), {"models": "lightgbm", "samplers": "none"})
    else:
        flags = f"compete --dataset {dataset(rows)} --models lightgbm --samplers none"
        benchmark.pedantic(harness_command, (flags, tmp_path))
