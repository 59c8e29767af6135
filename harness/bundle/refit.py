"""What a worker does for an export: the competition's own stages on all labelled rows, with the parts packed."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from harness.bundle import archive
from harness.bundle.manifest import Fit, Fitted, Recipe
from harness.bundle.parts import Files, pack_part, unpack_part
from harness.bundle.restoring import NO_PAST, LogWanted
from harness.competition.steps import Ground
from harness.competition.tasks import Result
from harness.data.folds import Fold
from harness.data.rows import Rows
from harness.fitting.features import FittedFeatures, fit_features, past_for
from harness.fitting.model import fit_model
from harness.fitting.sampling import sample
from harness.fitting.training import context_for
from harness.plugin.choice import Choice
from harness.plugin.context import Context
from harness.plugin.descriptions import Features, Model, Sampler, Stage

TOLERANCE = 1e-5


def refit(
    ground: Ground,
    fold: Fold,
    chain: Sequence[Choice[Features]],
    settings: Context,
    sampler: Choice[Sampler],
    model: Choice[Model],
    unnamed: Collection[str],
) -> Result:
    """The result's arrays are the bundle's members, and its notes a `Fitted`.

    The fold's test rows serve to prove that each part comes back as it was. `unnamed` lists the parts
    that were given as objects, which no later process could ask a plugin for.
    """
    features, training = fit_features(ground.rows, fold, ground.splitter, chain, settings)
    fit = Fit(settings.seed, settings.preset, training.context.rows, training.context.frauds)
    members: dict[str, bytes] = {}
    copies = []
    for number, (choice, step) in enumerate(zip(chain, features.steps, strict=True)):
        files, copy = _round_trip(step, choice, fit.context, unnamed)
        members |= archive.under(archive.step_folder(number), files)
        copies.append(copy)
    rows, restored = ground.rows.take(fold.test), replace(features, steps=copies)
    past = past_for(rows, ground.rows, fold.history) if chain else NO_PAST
    native, reads_log = features.transform(rows, past), _reads_log(restored, rows)
    _require_same(restored.transform(rows, past if reads_log else NO_PAST), native, "a feature step")

    fitted, _ = fit_model(training, sampler, sample(training, sampler), model)
    context = context_for(fit.context, features.encoder, fit.rows, fit.frauds)
    files, copy = _round_trip(fitted.estimator, model, context, unnamed)
    members |= archive.under(archive.MODEL, files)
    _require_same(replace(fitted, estimator=copy).score(native), fitted.score(native), "the model")

    facts = Fitted(
        fit=fit,
        steps=[Recipe.of(choice) for choice in chain],
        reads_log=reads_log,
        hidden_role=features.hidden_role,
        encoder=features.encoder,
        model=Recipe.of(model),
        input=fitted.form,
        ranks_only=fitted.ranks_only,
        odds=fitted.odds,
    )
    return Result({name: np.frombuffer(data, np.uint8) for name, data in members.items()}, asdict(facts))


def _round_trip(
    part: object, choice: Choice[Stage], context: Context, unnamed: Collection[str]
) -> tuple[Files, Any]:
    named = all(each.name not in unnamed for each in (choice, *choice.uses.values()))
    files = pack_part(part, as_pickle=not named)
    return files, unpack_part(choice.make(context), files, allow_pickle=True)


def _reads_log(features: FittedFeatures, rows: Rows) -> bool:
    try:
        features.transform(rows, NO_PAST)
    except LogWanted:
        return True
    return False


def _require_same(restored: np.ndarray, expected: np.ndarray, part: str) -> None:
    size = np.nanmax(np.abs(expected), axis=0, initial=0)
    if not np.allclose(restored, expected, TOLERANCE, TOLERANCE * size, equal_nan=True):
        raise ValueError(
            f"{part} gives other values once saved and loaded. Make `save` cover all that it learns"
        )
