"""The first stage: a chain of feature steps and the encoder, fitted on a fold's training rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from harness.data.encoding import Encoder
from harness.data.folds import Fold, Splitter
from harness.data.rows import Rows
from harness.errors import NotApplicable
from harness.fitting.training import Training, build, notes_of
from harness.plugin.choice import Choice
from harness.plugin.context import Context
from harness.plugin.contracts import Step
from harness.plugin.descriptions import Features


@dataclass(frozen=True)
class FittedFeatures:
    steps: Sequence[Step]
    encoder: Encoder
    hidden_role: str | None

    def transform(self, rows: Rows, past: Rows) -> np.ndarray:
        rows, past = _without(rows, self.hidden_role), _without(past, self.hidden_role)
        for step in self.steps:
            rows = _transformed(step, rows, past)
        return self.encoder.native(rows.features)


@dataclass(frozen=True)
class Prepared:
    training: Training
    test: np.ndarray
    notes: dict[str, Any]


def prepare(
    log: Rows, fold: Fold, splitter: Splitter, chain: Sequence[Choice[Features]], settings: Context
) -> Prepared:
    """`splitter` covers all of `log`."""
    fitted, training = fit_features(log, fold, splitter, chain, settings)
    test = log.take(fold.test)
    notes = {choice.name: notes_of(step) for choice, step in zip(chain, fitted.steps, strict=True)}
    past = past_for(test, log, fold.history) if chain else test
    return Prepared(training, fitted.transform(test, past), notes)


def fit_features(
    log: Rows, fold: Fold, splitter: Splitter, chain: Sequence[Choice[Features]], settings: Context
) -> tuple[FittedFeatures, Training]:
    train, splitter = log.take(fold.train), splitter.take(fold.train)
    context = replace(settings, rows=len(train), frauds=int(splitter.labels.sum()))
    steps = [build(choice, context) for choice in chain]
    past = past_for(train, log, fold.history) if chain else train
    # Grouped folds give training rows a past under that id and test rows none, so features of it would mislead.
    train, past = _without(train, splitter.grouped_by), _without(past, splitter.grouped_by)
    for step in steps:
        step.fit(train, past)
        train = _transformed(step, train, past)
    if train.features.columns.empty:
        raise NotApplicable("this feature set has no columns on this data")
    encoder = Encoder.fit(train.features)
    return FittedFeatures(steps, encoder, splitter.grouped_by), Training(
        encoder, encoder.native(train.features), splitter, settings
    )


def past_for(rows: Rows, log: Rows, history: np.ndarray | None) -> Rows:
    """The part of the log that `rows` may see: `history` without labels, or else all up to their last time."""
    if history is not None:
        return replace(log.take(history), label=None, known_at=None)
    assert rows.time is not None and log.time is not None
    now = rows.time.max(initial=-np.inf)
    past = log.take(np.flatnonzero(log.time <= now))
    assert past.label is not None and past.known_at is not None
    known = (past.known_at < now) & ~np.isnan(past.label)
    return replace(
        past,
        label=np.where(known, past.label, np.float32("nan")),
        known_at=np.where(known, past.known_at, np.inf),
    )


def _without(rows: Rows, role: str | None) -> Rows:
    absent: dict[str, Any] = {role: None} if role else {}
    return replace(rows, **absent) if absent and isinstance(rows, Rows) else rows


def _transformed(step: Step, rows: Rows, past: Rows) -> Rows:
    table = step.transform(replace(rows, label=None, known_at=None), past)
    if not isinstance(table, pd.DataFrame) or len(table) != len(rows) or not table.columns.is_unique:
        raise ValueError(
            f"{type(step).__name__}.transform must return a DataFrame with one row for each of the "
            f"{len(rows)} given, and no column name twice"
        )
    types = {
        name: np.float32 if pd.api.types.is_numeric_dtype(dtype) else "category"
        for name, dtype in table.dtypes.items()
        if dtype != np.float32 and not isinstance(dtype, pd.CategoricalDtype)
    }
    table = table.astype(types) if types else table
    return replace(rows, features=table.rename(columns=str).reset_index(drop=True))
