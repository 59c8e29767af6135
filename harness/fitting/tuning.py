"""Optuna's search, one trial at a time, so that each can be stored and a search resumed or extended."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np

from harness.data.folds import Split
from harness.errors import NotApplicable
from harness.fitting.model import fit_model
from harness.fitting.sampling import Sample
from harness.fitting.training import Training
from harness.plugin.choice import Choice
from harness.plugin.descriptions import Model, Sampler, resolve

INNER_FOLDS = 3
RANDOM_TRIALS = 6

Trial = dict[str, Any]


def inner_folds(training: Training) -> list[Split]:
    return training.splitter.inner("folds", INNER_FOLDS, training.settings.seed)


def run_trial(
    training: Training,
    sampler: Choice[Sampler],
    samples: Sequence[Sample],
    model: Choice[Model],
    earlier: Sequence[Trial],
) -> Trial:
    """The first trial is the model's defaults. `samples` holds the sampler's work on each inner fold."""
    import optuna
    from sklearn.metrics import average_precision_score

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(
        direction="maximize",
        sampler=optuna.samplers.TPESampler(
            seed=(training.settings.seed + len(earlier)) % 2**32, n_startup_trials=RANDOM_TRIALS
        ),
        pruner=optuna.pruners.MedianPruner(n_startup_trials=3),
    )
    study.add_trials([_replayed(trial) for trial in earlier])
    trial = study.ask()
    assert model.description.space is not None
    parameters = resolve(model.description.space)(trial) if earlier else {}
    scores: list[float] = []
    state = "COMPLETE"
    for (fitting, validating), drawn in zip(inner_folds(training), samples, strict=True):
        if scores and trial.should_prune():
            state = "PRUNED"
            break
        try:
            fitted, _ = fit_model(training.take(fitting), sampler, drawn, model.with_defaults(**parameters))
            predicted = fitted.score(training.features[validating])
        except (ArithmeticError, ValueError, RuntimeError, NotApplicable):
            if not earlier:
                raise
            state = "FAIL"  # One corner of the space, such as a rate that diverges, must not end the search.
            break
        scores.append(float(average_precision_score(training.labels[validating], predicted)))
        trial.report(fmean(scores), len(scores))
    spaces = {name: optuna.distributions.distribution_to_json(d) for name, d in trial.distributions.items()}
    return {
        "parameters": parameters,
        "asked": trial.params,
        "spaces": spaces,
        "scores": scores,
        "state": state,
    }


def tuned(model: Choice[Model], trials: Sequence[Trial]) -> tuple[Choice[Model], dict[str, Any]]:
    """The model with its best trial's parameters, and notes on the search."""
    values = [fmean(trial["scores"]) if trial["state"] == "COMPLETE" else 0.0 for trial in trials]
    best = trials[int(np.argmax(values))]["parameters"]
    notes = {
        **{name: value for name, value in best.items() if name not in model.parameters},
        "best inner PR-AUC": np.maximum.accumulate(values).round(6).tolist(),
        "pruned trials": sum(trial["state"] == "PRUNED" for trial in trials),
        "failed trials": sum(trial["state"] == "FAIL" for trial in trials),
    }
    return model.with_defaults(**best), notes


def _replayed(trial: Trial) -> Any:
    import optuna

    means = np.cumsum(trial["scores"]) / np.arange(1, len(trial["scores"]) + 1)
    return optuna.trial.create_trial(
        state=optuna.trial.TrialState[trial["state"]],
        value=float(means[-1]) if trial["state"] == "COMPLETE" else None,
        params=trial["asked"],
        distributions={
            name: optuna.distributions.json_to_distribution(d) for name, d in trial["spaces"].items()
        },
        intermediate_values=dict(enumerate(means.tolist(), 1)),
    )
