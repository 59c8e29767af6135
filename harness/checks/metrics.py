"""The checks of metrics."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from harness.checks import inputs, roles
from harness.checks.outcome import Fault, Outcome, attempt
from harness.competition.bench import lay_out
from harness.competition.setting import Setting
from harness.plugin.choice import Choice
from harness.plugin.descriptions import Metric
from harness.ranking import measuring
from harness.ranking.cases import Cases

DRAWS = 8
CONTRACT = "The factory takes the cases and returns one finite number."


def check_metric(metric: Choice[Metric], setting: Setting, title: str) -> Iterator[Outcome]:
    check, bench = partial(attempt, title), lay_out(setting)
    blank = bench.cases[0]
    noise = np.random.default_rng(0).normal(size=len(blank.labels))
    cases = replace(blank, scores=1 / (1 + np.exp(3 - 4 * blank.labels - noise)))

    def run() -> None:
        _value(metric, cases)
        measuring.references(copy.deepcopy(bench), metric)
        if metric.description.curve:
            measuring.curve(copy.deepcopy(cases), metric)

    yield (outcome := check("runs", run, f"{CONTRACT} references and curve take the same parameters."))
    if outcome.status != "passed":
        return
    yield check("repeatable", partial(_repeatable, metric, cases), CONTRACT)
    yield check("leaves its inputs unchanged", partial(_unchanged, metric, cases), CONTRACT)
    yield check("prefers good scores", partial(_direction, metric, cases), CONTRACT)
    yield check("ties do not depend on row order", partial(_ties, metric, cases), CONTRACT)
    needs = partial(
        roles.check_needs, metric.description, lambda absent: _value(metric, replace(cases, **absent))
    )
    yield check("needs only what it declares", needs, roles.REMEDY)
    if metric.description.interval:
        yield check("follows the bootstrap's weights", partial(_weights, metric, cases, bench), CONTRACT)


def _value(metric: Choice[Metric], cases: Cases) -> float:
    plain = replace(metric, description=replace(metric.description, interval=False))
    return float(measuring.measure(measuring.Bench([], []), [copy.deepcopy(cases)], plain)[0].mean())


def _repeatable(metric: Choice[Metric], cases: Cases) -> None:
    if (first := _value(metric, cases)) != (second := _value(metric, cases)):
        raise Fault(
            f"The same cases gave {first:.7g} and then {second:.7g}. Use nothing random, or fix its seed."
        )


def _unchanged(metric: Choice[Metric], cases: Cases) -> None:
    lent = copy.deepcopy(cases)
    metric.make(lent)
    if inputs.snapshot(lent) != inputs.snapshot(cases):
        raise Fault("It changed the cases. Other metrics share them, so work on a copy, as np.sort does.")


def _direction(metric: Choice[Metric], cases: Cases) -> None:
    good, bad = _value(metric, cases), _value(metric, replace(cases, scores=1 - cases.scores))
    higher = metric.description.higher_is_better
    if good == bad:
        raise Fault(
            f"Good scores and their reverse both gave {good:.4g}. Make it depend on scores and labels."
        )
    if (good > bad) != higher:
        raise Fault(
            f"Good scores gave {good:.4g} and their reverse {bad:.4g}. Set higher_is_better={not higher}."
        )


def _ties(metric: Choice[Metric], cases: Cases) -> None:
    for scores in (cases.scores.round(1).clip(0.05, 0.95), np.full(len(cases.scores), 0.5)):
        tied = replace(cases, scores=scores)
        last, first = (
            _value(metric, tied.take(np.lexsort((way * cases.labels, cases.fold)))) for way in (1, -1)
        )
        if not np.isclose(first, last):
            raise Fault(
                f"With tied scores it gave {first:.4g} when frauds came first and {last:.4g} when they came last. "
                "Treat rows with equal scores as one block, as harness.review does."
            )


def _weights(metric: Choice[Metric], cases: Cases, bench: measuring.Bench) -> None:
    draws = bench.draws[0][0]
    few = replace(bench, draws=[[replace(draws, weights=draws.weights[:, :DRAWS])]])
    values = measuring.measure(few, [copy.deepcopy(cases)], metric)[1]
    if values.shape != (1, DRAWS) or np.ptp(values) == 0:
        how = (
            "Sum with cases.totals and return a value for each draw"
            if metric.description.batched
            else ("Weigh each row by cases.weights")
        )
        raise Fault(
            f"Its value is the same in every draw, so its interval has no width. {how}, or set interval=False."
        )
