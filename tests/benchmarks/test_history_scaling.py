"""Ten times the rows should cost about ten times the time, however the rows are shared among entities."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import harness
from harness.data.column_options import ColumnOptions
from harness.data.loading import load
from harness_plugins.datasets import harness_datasets, simulated
from harness_plugins.history.bw_tests import BWTests
from harness_plugins.history.step import History

SIZES = [100_000, 1_000_000]


@cache
def simulated_log(rows):
    options = next(dataset.options for dataset in harness_datasets() if dataset.name == "simulated")
    log = load(simulated.generate(rows), ColumnOptions(**options)).rows
    return replace(log, known_at=log.time + 7 * 86400)


@pytest.mark.parametrize("rows", SIZES)
@pytest.mark.parametrize("entities", ["many", "one"])
@pytest.mark.parametrize("kind", [History, BWTests])
def test_describing_a_whole_log(benchmark, kind, entities, rows):
    log = simulated_log(rows)
    if entities == "one":
        log = replace(log, account=np.ones(rows, np.int64), merchant=np.ones(rows, np.int64))
    step = kind(harness.Context())

    def describe():
        step.fit(log, log)
        return step.transform(log, log)

    benchmark.group = f"{kind.__name__}, {entities}"
    assert len(benchmark.pedantic(describe, rounds=2, warmup_rounds=1)) == rows


@pytest.mark.parametrize("rows", SIZES)
@pytest.mark.benchmark(group="simulated")
def test_generating(benchmark, rows):
    assert len(benchmark.pedantic(simulated.generate, (rows,), rounds=3)) == rows
