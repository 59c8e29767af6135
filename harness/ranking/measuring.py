"""Applies a metric to an entrant's scores: for each repeat, for each fold, and under each bootstrap draw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from harness.plugin.choice import Choice
from harness.plugin.descriptions import Metric, resolve
from harness.ranking.cases import Cases
from harness.ranking.draws import DRAWS, Draws


@dataclass(frozen=True)
class Bench:
    """All that metrics need but the scores. Each list has one item for each repeat."""

    cases: Sequence[Cases]
    """The test rows of all folds, fold after fold."""
    draws: Sequence[Sequence[Draws]]
    """One for each kind of unit that can be drawn."""

    def scored(self, scores: Sequence[np.ndarray]) -> list[Cases]:
        """`scores` holds an array for each fold of each repeat, in order."""
        joined = np.split(np.concatenate(scores), np.cumsum([len(cases.labels) for cases in self.cases])[:-1])
        return [replace(cases, scores=part) for cases, part in zip(self.cases, joined, strict=True)]


def measure(bench: Bench, repeats: Sequence[Cases], metric: Choice[Metric]) -> tuple[np.ndarray, np.ndarray]:
    """The values as repeats by folds (one column for a metric of the whole), and the draws as units by draws."""
    values = np.array([[_value(metric, part) for part in _parts(metric, cases)] for cases in repeats])
    if not np.isfinite(values).all():
        raise ValueError(f'the metric "{metric.name}" gave a value that is not finite')
    if not metric.description.interval:
        return values, np.empty((0, DRAWS))
    drawn = [
        [[_drawn(metric, part) for part in _parts(metric, replace(cases, draws=draws))] for draws in units]
        for cases, units in zip(repeats, bench.draws, strict=True)
    ]
    # A draw can leave a fold without frauds, and so without a value.
    return values, np.ma.masked_invalid(drawn).mean(axis=(0, 2)).filled(values.mean())


def references(bench: Bench, metric: Choice[Metric]) -> dict[str, float]:
    if metric.description.references is None:
        return {}
    named = [resolve(metric.description.references)(cases, **metric.parameters) for cases in bench.cases]
    return {name: float(np.mean([values[name] for values in named])) for name in named[0]}


def curve(cases: Cases, metric: Choice[Metric]) -> dict[str, Any]:
    assert metric.description.curve is not None
    axes = resolve(metric.description.curve)(cases, **metric.parameters)
    return {title: np.asarray(values, float).round(5).tolist() for title, values in axes.items()}


def _parts(metric: Choice[Metric], cases: Cases) -> Iterator[Cases]:
    if not metric.description.per_fold:
        yield cases
        return
    edges = [0, *(np.flatnonzero(np.diff(cases.fold)) + 1), len(cases.fold)]
    for start, end in pairwise(edges):
        yield cases.take(slice(start, end))


def _value(metric: Choice[Metric], cases: Cases) -> float:
    return float(np.asarray(metric.make(cases)).item())


def _drawn(metric: Choice[Metric], cases: Cases) -> np.ndarray:
    if metric.description.batched:
        return metric.make(cases)
    assert cases.draws is not None
    weights = (column[cases.draws.block] for column in cases.draws.weights.T)
    return np.array([_value(metric, replace(cases, weights=each, draws=None)) for each in weights])
