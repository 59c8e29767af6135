"""What a worker does for each kind of task: a stage of fitting or measuring, with its value made storable."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.competition.job import failure
from harness.competition.tasks import Result
from harness.data.folds import Fold, Splitter
from harness.data.rows import Rows
from harness.errors import InputError, NotApplicable
from harness.fitting.features import Prepared, prepare
from harness.fitting.model import fit_model
from harness.fitting.sampling import Sample, sample
from harness.fitting.training import build
from harness.fitting.tuning import inner_folds, run_trial, tuned
from harness.plugin.choice import Choice
from harness.plugin.context import Context
from harness.plugin.descriptions import Features, Metric, Model, Sampler, Stage
from harness.ranking import measuring
from harness.ranking.leaderboard import MAIN
from harness.ranking.measuring import Bench
from harness.ranking.review import review


@dataclass(frozen=True)
class Ground:
    rows: Rows
    splitter: Splitter


def try_parameters(choice: Choice[Stage], settings: Context) -> Result:
    """Lets a factory refuse its parameters at once, rather than late in a long run."""
    build(choice, settings)
    return Result()


def make_features(
    ground: Ground, fold: Fold, chain: Sequence[Choice[Features]], settings: Context
) -> Prepared:
    return prepare(ground.rows, fold, ground.splitter, chain, settings)


def make_sample(prepared: Prepared, sampler: Choice[Sampler], inner: int | None) -> Result:
    started, training = time.process_time(), prepared.training
    drawn = sample(training if inner is None else training.take(inner_folds(training)[inner][0]), sampler)
    # Most samplers keep each row once, so only the exceptions are stored.
    usual = int(np.bincount(drawn.copies).argmax())
    unusual = np.flatnonzero(drawn.copies != usual)
    arrays = {
        "unusual": unusual,
        "copies": drawn.copies[unusual],
        "new": drawn.new_features,
        "labels": drawn.new_labels,
    }
    notes = {"rows": len(drawn.copies), "usual": usual, "notes": drawn.notes}
    return Result(arrays, {**notes, "seconds": time.process_time() - started})


def _sample(stored: Result) -> Sample:
    arrays, notes = stored.arrays, stored.notes
    copies = np.full(notes["rows"], notes["usual"], arrays["copies"].dtype)
    copies[arrays["unusual"]] = arrays["copies"]
    return Sample(copies, arrays["new"], arrays["labels"], notes["notes"])


def make_trial(
    prepared: Prepared, sampler: Choice[Sampler], samples: list[Result], model: Choice[Model], search: Result
) -> Result:
    started, earlier = time.process_time(), search.notes.get("trials", [])
    trial = run_trial(prepared.training, sampler, list(map(_sample, samples)), model, earlier)
    seconds = search.notes.get("seconds", 0) + time.process_time() - started
    return Result(notes={"trials": [*earlier, trial], "seconds": seconds})


def make_scores(
    prepared: Prepared, sampler: Choice[Sampler], drawn: Result, model: Choice[Model], search: Result
) -> Result:
    started = time.process_time()
    model, tuning = tuned(model, search.notes["trials"]) if search.notes else (model, {})
    fitted, notes = fit_model(prepared.training, sampler, _sample(drawn), model)
    scores = fitted.score(prepared.test)
    seconds = time.process_time() - started + drawn.notes["seconds"] + search.notes.get("seconds", 0)
    notes = {**notes, "features": prepared.notes, "tuning": tuning}
    return Result({"scores": scores}, {"notes": notes, "seconds": seconds})


def make_measures(fits: list[Result], bench: Bench, metrics: Sequence[Choice[Metric]]) -> Result:
    repeats, arrays = bench.scored([fit.arrays["scores"] for fit in fits]), {}
    faults = {}
    for metric in metrics:
        try:
            arrays[f"{metric.text} values"], draws = measuring.measure(bench, repeats, metric)
            arrays[f"{metric.text} draws"] = draws
        except InputError:
            raise
        except NotApplicable:
            continue
        except Exception as error:  # One plugin's metric must not cost the entrant its other figures.
            if metric.text == MAIN:
                raise
            faults[metric.text] = failure(error)
    seconds = sum(fit.notes.get("seconds", 0) for fit in fits)
    return Result(arrays, {"folds": [fit.notes.get("notes", {}) for fit in fits], "seconds": seconds}, faults)


def make_references(bench: Bench, metrics: Sequence[Choice[Metric]]) -> Result:
    cases = bench.cases[0]
    waiting = len(cases.labels) if cases.unit is None else len(np.unique([cases.queue, cases.unit], axis=1).T)
    notes: dict[str, Any] = {
        "references": {metric.text: measuring.references(bench, metric) for metric in metrics},
        "reviews": float(np.mean([each.capacity.sum() for each in bench.cases])),
        "cases": waiting,
        "units": {draws.unit: draws.fraud_units for draws in bench.draws[0]},
    }
    return Result(notes=notes)


def make_curves(fits: list[Result], bench: Bench, metrics: Sequence[Choice[Metric]]) -> Result:
    cases = bench.scored([fit.arrays["scores"] for fit in fits])[0]
    return Result(
        notes={each.text: measuring.curve(cases, each) for each in metrics if each.description.curve}
    )


def make_overlap(first: list[Result], second: list[Result], bench: Bench) -> Result:
    """How many frauds' rows are reviewed under both sets of scores, or under only one."""
    counts = []
    for pair in zip(
        *(bench.scored([fit.arrays["scores"] for fit in fits]) for fits in (first, second)), strict=True
    ):
        one, other = (review(cases, cases.scores).chance[cases.labels == 1] for cases in pair)
        counts.append([one @ other, one @ (1 - other), (1 - one) @ other, (1 - one) @ (1 - other)])
    return Result({"counts": np.mean(counts, axis=0)})
