"""Turns each entrant's measurements into its standing, with intervals and verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

import numpy as np

from harness.competition.tasks import Result, Setback
from harness.plugin.choice import Choice
from harness.plugin.descriptions import Metric
from harness.ranking.leaderboard import MAIN, Comparison, Measure, MetricFacts, Standing
from harness.ranking.verdicts import Estimate, judge


@dataclass(frozen=True)
class Finish:
    id: str
    outcome: Result | Setback
    baseline: bool = False
    judged: bool = True
    control: str | None = None


def rounded(value: Any) -> Any:
    return np.round(value, 6).tolist()


def rank(
    finishes: Sequence[Finish],
    metrics: Sequence[Choice[Metric]],
    references: dict[str, dict[str, float]],
    fraud_units: int,
) -> tuple[list[Standing], dict[str, MetricFacts]]:
    measures, facts = {}, {}
    for metric in metrics:
        measures[metric.text], stronger = _measures(finishes, metric, fraud_units)
        description = metric.description
        parameters = ", ".join(f"{name}={value}" for name, value in sorted(metric.parameters.items()))
        facts[metric.text] = MetricFacts(
            title=(description.title or description.name) + (f" ({parameters})" if parameters else ""),
            summary=description.summary,
            higher_is_better=description.higher_is_better,
            in_loss=description.in_loss,
            baseline=stronger,
            references={name: rounded(value) for name, value in references[metric.text].items()},
        )
    standings = [
        _standing(finish, {name: each[finish.id] for name, each in measures.items() if finish.id in each})
        for finish in finishes
    ]
    standings.sort(key=lambda s: (-s.metrics[MAIN].value if s.metrics else 1, not s.baseline, s.id))
    return standings, facts


def _measures(
    finishes: Sequence[Finish], metric: Choice[Metric], fraud_units: int
) -> tuple[dict[str, Measure], str | None]:
    """Each entrant's measure, and the id of the stronger baseline."""
    higher = metric.description.higher_is_better
    values, estimates = {}, {}
    for finish in finishes:
        if isinstance(finish.outcome, Result) and f"{metric.text} values" in finish.outcome.arrays:
            values[finish.id] = finish.outcome.arrays[f"{metric.text} values"]
            estimates[finish.id] = Estimate(
                values[finish.id].mean(), finish.outcome.arrays[f"{metric.text} draws"]
            )
    measured = [finish for finish in finishes if finish.id in estimates]
    baselines = [finish.id for finish in measured if finish.baseline]
    stronger = (max if higher else min)(baselines, key=lambda name: estimates[name].value, default=None)
    fields: dict[str, dict[str, Any]] = {
        name: {
            "value": rounded(table.mean()),
            "folds": rounded(table.ravel()) if table.shape[1] > 1 and metric.description.interval else None,
            "repeats": rounded(table.mean(axis=1)) if len(table) > 1 else None,
        }
        for name, table in values.items()
    }
    if metric.description.interval:
        for finish in measured:
            low, high = rounded(estimates[finish.id].interval())
            role = "baseline" if finish.baseline else "no verdict" if finish.judged else "control"
            fields[finish.id] |= {"low": low, "high": high, "verdict": role}
        rivals = {each.id: stronger for each in measured if stronger and each.judged and not each.baseline}
        for name, found in _compare(rivals, estimates, fraud_units, higher).items():
            fields[name] |= found.model_dump(exclude={"against"})
        controls = {each.id: each.control for each in measured if each.control and each.control in estimates}
        for name, found in _compare(controls, estimates, fraud_units, higher).items():
            fields[name]["control"] = found
    return {name: Measure(**given) for name, given in fields.items()}, stronger


def _compare(
    pairs: dict[str, str], estimates: dict[str, Estimate], fraud_units: int, higher: bool
) -> dict[str, Comparison]:
    differences = {name: estimates[name] - estimates[other] for name, other in pairs.items()}
    return {
        name: Comparison(
            against=pairs[name],
            difference=rounded(each.difference),
            margin=rounded(each.margin),
            verdict=each.verdict,
        )
        for name, each in judge(differences, fraud_units, higher).items()
    }


def _standing(finish: Finish, metrics: dict[str, Measure]) -> Standing:
    outcome = finish.outcome
    known: dict[str, Any] = dict(zip(("features", "sampler", "model"), finish.id.split("/"), strict=True))
    known |= {"id": finish.id, "baseline": finish.baseline}
    if isinstance(outcome, Setback):
        return Standing(**known | vars(outcome))
    folds = outcome.notes["folds"]
    if not folds[0]:
        return Standing(**known, status="ok", metrics=metrics)
    notes = list(map(_by_part, folds))
    medians = {
        part: _medians([each.get(part, {}) for each in notes]) for part in notes[0] if part != "importance"
    }
    return Standing(
        **known,
        status="ok",
        metrics=metrics,
        rows={kind: [fold["rows"][kind] for fold in folds] for kind in ("legitimate", "fraud", "new")},
        notes=notes[0],
        medians={part: each for part, each in medians.items() if each} if len(folds) > 1 else None,
        seconds=outcome.notes["seconds"],
    )


def _by_part(notes: dict[str, Any]) -> dict[str, dict[str, Any]]:
    parts = {f"step {name}": each for name, each in notes["features"].items()}
    parts |= {part: notes[part] for part in ("sampler", "tuning", "model", "importance")}
    return {part: each for part, each in parts.items() if each}


def _medians(folds: list[dict[str, Any]]) -> dict[str, float]:
    numbers = [name for name in folds[0] if all(type(fold.get(name)) in (int, float) for fold in folds)]
    return {name: rounded(median(fold[name] for fold in folds)) for name in numbers}
