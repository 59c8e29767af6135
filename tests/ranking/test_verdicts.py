"""Simulated scores whose truth is known, put through the real draws, metrics and verdicts."""

from dataclasses import replace

import numpy as np
import pytest

from harness import Cases, Metric
from harness.plugin.choice import Choice
from harness.plugin.registry import discover
from harness.ranking.draws import draw
from harness.ranking.measuring import Bench, measure
from harness.ranking.verdicts import Estimate, judge

ROWS, FOLDS = 1500, 3
REGISTRY = discover()
PR_AUC, PL = (REGISTRY.choose(Metric, name) for name in ("pr_auc", "pl"))


def world(seed, rows_per_unit=1, rate=0.1):
    """Cases, and a maker of equally good scores. A unit's rows share their label and their difficulty."""
    random = np.random.default_rng(seed)
    unit = np.arange(ROWS) // rows_per_unit
    labels = (random.random(ROWS) < rate)[unit].astype(np.int8)
    signal = 2.0 * labels + random.normal(size=ROWS)[unit]
    fold = np.arange(ROWS) * FOLDS // ROWS
    loss, capacity = random.lognormal(0, 0.5, ROWS), np.full(FOLDS, rate * ROWS / FOLDS)
    cases = Cases(signal, labels, np.ones(ROWS), loss, fold, fold, capacity)
    return cases, unit, lambda noise=0.5: signal + noise * random.normal(size=ROWS)


def estimates(cases, unit, scores, metric, seed):
    draws = draw("unit", unit, cases.labels, seed)
    measured = [measure(Bench([cases], [[draws]]), [replace(cases, scores=each)], metric) for each in scores]
    return [Estimate(values.mean(), drawn) for values, drawn in measured], draws.fraud_units


@pytest.mark.parametrize(("metric", "rows_per_unit"), [(PR_AUC, 1), (PR_AUC, 2), (PL, 1)])
def test_intervals_cover_the_truth_about_95_times_in_100(metric, rows_per_unit):
    found = []
    for seed in range(200):
        cases, unit, scorer = world(seed, rows_per_unit)
        found += estimates(cases, unit, [scorer()], metric, seed)[0]
    truth = np.mean([each.value for each in found])
    covered = np.mean([low <= truth <= high for low, high in map(Estimate.interval, found)])
    assert 0.91 <= covered <= 0.985


def test_equally_good_entrants_are_rarely_called_better():
    alarms = []
    for seed in range(100):
        cases, unit, scorer = world(seed)
        (baseline, *rivals), units = estimates(cases, unit, [scorer() for _ in range(9)], PR_AUC, seed)
        verdicts = judge({str(n): rival - baseline for n, rival in enumerate(rivals)}, units, True)
        alarms.append(any(each.verdict == "better" for each in verdicts.values()))
    assert np.mean(alarms) <= 0.05


def test_a_real_difference_is_found_in_the_metrics_own_direction():
    cases, unit, scorer = world(0)
    (weak, strong), units = estimates(cases, unit, [scorer(1.5), scorer(0)], PR_AUC, 0)
    assert judge({"x": strong - weak}, units, True)["x"].verdict == "better"
    assert judge({"x": strong - weak}, units, False)["x"].verdict == "worse"
    assert judge({"x": strong - strong}, units, True)["x"].verdict == "no clear difference"
    assert judge({"x": strong - weak}, 5, True)["x"].verdict == "no verdict"


def test_pooling_many_units_keeps_the_standard_error():
    values = np.random.default_rng(0).normal(5, 1, 60_000)
    draws = draw("row", np.arange(60_000), np.zeros(60_000), 0)
    sums = draws.totals(np.arange(60_000), np.zeros(60_000, int), values - 5, 1)
    assert sums.std() == pytest.approx(60_000**0.5, rel=0.1)


def test_a_plain_metric_gets_its_interval_from_row_weights():
    def brier(cases):
        return np.average((cases.scores - cases.labels) ** 2, weights=cases.weights)

    cases, unit, scorer = world(0)
    scores = scorer()
    (found,), _ = estimates(
        cases, unit, [scores], Choice(Metric("brier", brier, interval=True), "brier", ""), 0
    )
    assert found.draws.std() == pytest.approx(np.std((scores - cases.labels) ** 2) / ROWS**0.5, rel=0.1)
