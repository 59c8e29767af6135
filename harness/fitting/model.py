"""The third stage: a model fitted on the sample, with scores at the true fraud rate."""

from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np

from harness.data.encoding import Encoder
from harness.errors import InputError
from harness.fitting.sampling import Sample, sample
from harness.fitting.training import Training, build, notes_of
from harness.plugin.choice import Choice
from harness.plugin.context import Context, Input
from harness.plugin.descriptions import Model, Sampler

SCORED_AT_ONCE = 200_000
IMPORTANT_FEATURES = 15


@dataclass(frozen=True)
class FittedModel:
    estimator: Any
    encoder: Encoder
    form: Input
    ranks_only: bool
    odds: float
    """The factor that undoes the sampler's change to the odds of fraud."""

    def score(self, native: np.ndarray) -> np.ndarray:
        blocks = [native[start : start + SCORED_AT_ONCE] for start in range(0, len(native), SCORED_AT_ONCE)]
        return np.concatenate([np.empty(0), *map(self._score, blocks)])

    def importance(self) -> dict[str, float]:
        """The leading features' shares of the whole, where the model tells them."""
        weights = getattr(self.estimator, "feature_importances_", None)
        sources = self.encoder.sources(self.form)
        if weights is None or len(weights) != len(sources) or not np.sum(weights) > 0:
            return {}
        names, column = np.unique(sources, return_inverse=True)
        shares = np.bincount(column, weights) / np.sum(weights)
        leading = np.argsort(-shares, kind="stable")[:IMPORTANT_FEATURES]
        return {str(names[place]): round(float(shares[place]), 4) for place in leading}

    def _score(self, native: np.ndarray) -> np.ndarray:
        features = self.encoder.convert(native, self.form)
        if self.ranks_only and hasattr(self.estimator, "decision_function"):
            scores = np.asarray(self.estimator.decision_function(features), np.float64)
        elif hasattr(self.estimator, "predict_proba"):
            scores = np.asarray(self.estimator.predict_proba(features), np.float64)
            if scores.shape != (len(features), 2):
                raise ValueError(
                    f"predict_proba must return two columns for each row, not shape {scores.shape}"
                )
            scores = scores[:, 1]
        else:
            raise ValueError(
                "the model has no predict_proba; declare ranks_only=True to use decision_function"
            )
        if scores.shape != (len(features),) or not np.isfinite(scores).all():
            raise ValueError("the model must give one finite score for each row")
        if self.ranks_only:
            return scores
        if scores.min() < 0 or scores.max() > 1:
            raise ValueError("the model's scores are not between 0 and 1; declare ranks_only=True")
        return scores if self.odds == 1 else self.odds * scores / (self.odds * scores + (1 - scores))


def input_of(choice: Choice[Model]) -> Input:
    form = choice.parameters.get("input", choice.description.input)
    if form not in get_args(Input):
        raise InputError(
            f'"{choice.name}" asks for input "{form}". Choose from: {", ".join(get_args(Input))}.'
        )
    return form


def fit_model(
    training: Training, sampler: Choice[Sampler], drawn: Sample, choice: Choice[Model]
) -> tuple[FittedModel, dict[str, Any]]:
    """The model and the notes of this stage and the last. `drawn` is what `sampler` made of `training`."""
    context, form, encoder = training.context, input_of(choice), training.encoder
    if choice.description.learns_from != "all":
        context = replace(context, holdout=Context().holdout)
    estimator, extras = build(choice, context), {}
    if share := getattr(estimator, "validation_share", 0):
        fitting, validating = training.holdout(share)
        held, training = training.take(validating), training.take(fitting)
        extras["validation"] = (encoder.convert(held.features, form), held.labels.astype(int))
        drawn = sample(training, sampler)
    features, labels = drawn.apply(training)
    odds = _odds(training.labels) / _odds(labels) if labels.any() else 1.0
    if choice.description.learns_from == "legitimate":
        features, labels = features[labels == 0], labels[labels == 0]
    estimator.fit(encoder.convert(features, form), labels.astype(int), **extras)
    fitted = FittedModel(estimator, encoder, form, choice.description.ranks_only, odds)
    frauds = int(labels.sum())
    return fitted, {
        "rows": {"legitimate": len(labels) - frauds, "fraud": frauds, "new": len(drawn.new_labels)},
        "sampler": drawn.notes,
        "model": notes_of(estimator),
        "importance": fitted.importance(),
    }


def _odds(labels: np.ndarray) -> float:
    frauds = int(labels.sum())
    return frauds / (len(labels) - frauds)
