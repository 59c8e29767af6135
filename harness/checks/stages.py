"""The checks of feature steps, samplers and models."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from harness.checks import inputs, roles
from harness.checks.fitted import Fitted, Ground, difference, fit
from harness.checks.leaks import BATCH_REMEDY, check_no_leak
from harness.checks.outcome import Doubt, Fault, Outcome, attempt
from harness.competition.setting import Setting
from harness.fitting.training import build
from harness.plugin.choice import Choice
from harness.plugin.contracts import Storable
from harness.plugin.descriptions import Features, Model, Sampler, resolve

TRIALS = 5
FARTHEST_RATE = 2

CONTRACTS = {
    Features.kind: "The factory takes the context and returns an object with fit(train, past) and "
    "transform(rows, past). If the step reads columns of your own, check it on your data with --dataset.",
    Sampler.kind: "The factory takes the context and returns an object whose fit_resample(features, labels) "
    "returns rows and their labels.",
    Model.kind: "The factory takes the context and returns an object with fit(features, labels) and "
    "predict_proba(features), or decision_function(features) with ranks_only=True.",
}
SEED_REMEDY = "Pass context.seed to everything random, and use no clock, global state or second thread."


def check_stage(choice: Choice[Any], settings: Sequence[Setting], title: str) -> Iterator[Outcome]:
    check, contract = partial(attempt, title), CONTRACTS[choice.description.kind]
    fits: list[tuple[Ground, Fitted]] = []

    def run(ground: Ground) -> None:
        fitted = fit(choice, ground)
        fitted.output(ground)
        fits.append((ground, fitted))

    for ground in map(Ground.of, settings):
        yield (outcome := check(f"runs under {ground.split}", partial(run, ground), contract))
        if outcome.status == "failed":
            return
    if not fits:
        return
    ground, fitted = fits[0]
    watched = inputs.WatchedChoice(**vars(choice))
    yield (repeats := check("repeatable", partial(_repeatable, watched, ground, fitted), SEED_REMEDY))
    yield check("leaves its inputs unchanged", partial(_unchanged, watched), inputs.REMEDY)
    if fitted.model:
        yield check("higher means fraud", partial(_direction, ground, fitted), contract)
    if fitted.model and not fitted.model.ranks_only:
        yield check("scores are probabilities", partial(_at_true_rate, ground, fitted), contract)
    if getattr(choice.description, "space", None):
        remedy = "space(trial) returns a dict of JSON values, whose keys are parameters of the factory."
        yield check("search space", partial(_space, choice, fitted), remedy)
    if isinstance(choice.description, Features):
        for unordered in (each for each, _ in fits if not each.forward):
            yield check("needs only what it declares", partial(_needs, choice, unordered), roles.REMEDY)
    if repeats.status == "failed":
        yield Outcome(
            title, "no leak, save and load", "skipped", "These compare runs, so they need it repeatable."
        )
        return
    for each, its_fit in fits:
        remedy = f"It must work on any batch, even of one row. {BATCH_REMEDY}"
        yield check(f"no leak under {each.split}", partial(check_no_leak, choice, each, its_fit), remedy)
    if fitted.drawn is None:
        remedy = "Give it both save(folder) and load(folder), or neither and hold only what pickle can."
        yield check("save and load", partial(_round_trip, choice, ground, fitted), remedy)


def _repeatable(watched: Choice[Any], ground: Ground, fitted: Fitted) -> None:
    first = fitted.output(ground)
    if moved := difference(first, fitted.output(ground), 0):
        raise Fault(
            f"Given the same rows twice, {moved}. After fit, keep no running state and draw nothing at random "
            "(a network needs eval())."
        )
    again = fit(watched, ground)
    second = again.output(ground)
    if moved := "the number of rows changed" if len(first) != len(second) else difference(first, second, 0):
        raise Fault(f"Between two fits with one seed, {moved}. {SEED_REMEDY}")
    if changed := [
        name for name in fitted.notes | again.notes if fitted.notes.get(name) != again.notes.get(name)
    ]:
        raise Fault(f'The note "{changed[0]}" differs between two fits. Keep timings and dates out of notes.')


def _unchanged(watched: inputs.WatchedChoice) -> None:
    if watched.offenders:
        raise Fault(f"{watched.offenders[0]} changed what it was given. {inputs.REMEDY}")


def _scored(ground: Ground, fitted: Fitted) -> tuple[pd.Series, np.ndarray]:
    return fitted.output(ground)["score"], ground.splitter.labels[ground.fold.test] == 1


def _direction(ground: Ground, fitted: Fitted) -> None:
    scores, fraud = _scored(ground, fitted)
    area = (scores.rank()[fraud].mean() - (fraud.sum() + 1) / 2) / np.sum(~fraud)
    if scores.nunique() == 1:
        raise Fault(
            f"Every row scores {scores.iloc[0]:g}. Make the score depend on the row, and on what fit learnt."
        )
    if area <= 0.5:
        raise Fault(
            f"Frauds score lower than legitimate rows (ROC-AUC {area:.2f}). Put the chance of fraud in the "
            "second column of predict_proba, or negate decision_function."
        )


def _at_true_rate(ground: Ground, fitted: Fitted) -> None:
    mean, rate = _scored(ground, fitted)[0].mean(), ground.splitter.labels[ground.fold.train].mean()
    if not rate / FARTHEST_RATE < mean < rate * FARTHEST_RATE:
        raise Doubt(
            f"The mean score is {mean:.2g} where the fraud rate is {rate:.2g}, which misleads PL by value. "
            "Undo any class weights in predict_proba, or declare ranks_only=True."
        )


def _space(choice: Choice[Any], fitted: Fitted) -> None:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.RandomSampler(0))
    for _ in range(TRIALS):
        parameters = json.loads(json.dumps(resolve(choice.description.space)(study.ask())))
        build(choice.with_defaults(**parameters), fitted.context)


def _needs(choice: Choice[Any], ground: Ground) -> None:
    def run(absent: dict[str, Any]) -> None:
        log = replace(ground.log, **absent)
        bare = replace(ground, log=log if log.time is not None else replace(log, known_at=None))
        fit(choice, bare).output(bare)

    roles.check_needs(choice.description, run)


def _round_trip(choice: Choice[Any], ground: Ground, fitted: Fitted) -> None:
    from harness.bundle.parts import load_part, save_part

    with TemporaryDirectory() as scratch:
        folder = Path(scratch) / "part"
        save_part(fitted.part, folder)
        loaded = load_part(build(choice, fitted.context), folder, allow_pickle=True)
        if moved := difference(fitted.output(ground), fitted.with_part(loaded).output(ground)):
            raise Fault(f"After save and load, {moved}. Make load restore everything that fit learnt.")
    if not isinstance(fitted.part, Storable):
        raise Doubt(
            "It is saved by pickle, so its bundles load only with --allow-pickle. "
            "To avoid that, give it save(folder) and load(folder)."
        )
