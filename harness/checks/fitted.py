"""One plugin put through its own stage of a competition, with the functions that competitions use."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from harness.competition.setting import Setting
from harness.data.folds import Fold, Splitter
from harness.data.rows import Rows
from harness.fitting.features import FittedFeatures, fit_features, past_for
from harness.fitting.model import FittedModel, fit_model
from harness.fitting.sampling import sample
from harness.fitting.training import notes_of
from harness.plugin.choice import Choice
from harness.plugin.context import Context
from harness.plugin.descriptions import Features, Sampler

# Sums in float32 differ a little with the size of the batch. A leak is far larger.
TOLERANCE = 1e-4

NO_SAMPLER = Choice(Sampler("none", lambda context: None), "none", "")


@dataclass(frozen=True)
class Ground:
    log: Rows
    fold: Fold
    splitter: Splitter
    settings: Context

    @classmethod
    def of(cls, setting: Setting) -> Self:
        fold, options = setting.folds[0], setting.options
        return cls(
            setting.data.rows, fold, setting.splitter, Context(fold.seed, options.preset, options.device)
        )

    @property
    def forward(self) -> bool:
        return self.fold.history is None

    @property
    def split(self) -> str:
        return "a time split" if self.forward else "a random split"

    def without(self, hidden: np.ndarray) -> Self:
        """The same fold with some rows gone, as if the file had never held them."""
        log, place = self.log.take(np.flatnonzero(~hidden)), np.cumsum(~hidden) - 1
        text = log.features.select_dtypes("category")
        features = log.features.assign(**{name: text[name].cat.remove_unused_categories() for name in text})
        sides = {name: getattr(self.fold, name) for name in ("train", "test", "history")}
        moved = {name: place[rows[~hidden[rows]]] for name, rows in sides.items() if rows is not None}
        return replace(
            self,
            log=replace(log, features=features),
            fold=replace(self.fold, **moved),
            splitter=self.splitter.take(np.flatnonzero(~hidden)),
        )


@dataclass(frozen=True)
class Fitted:
    features: FittedFeatures
    context: Context
    """What the plugin's factory was given."""
    notes: dict[str, Any]
    model: FittedModel | None = None
    drawn: np.ndarray | None = None
    """A sampler's rows, with their labels in the last column."""

    def output(self, ground: Ground) -> pd.DataFrame:
        """What the plugin makes of each test row, by position. For a sampler, the rows that it drew."""
        if self.drawn is not None:
            return pd.DataFrame(self.drawn)
        test = ground.log.take(ground.fold.test)
        native = self.features.transform(test, past_for(test, ground.log, ground.fold.history))
        if self.model:
            return pd.DataFrame({"score": self.model.score(native)}, test.position)
        return pd.DataFrame(native, test.position, self.features.encoder.sources("native"))

    @property
    def part(self) -> Any:
        return self.model.estimator if self.model else self.features.steps[0]

    def with_part(self, part: Any) -> Self:
        if self.model:
            return replace(self, model=replace(self.model, estimator=part))
        return replace(self, features=replace(self.features, steps=[part]))


def fit(choice: Choice[Any], ground: Ground) -> Fitted:
    chain = [choice] if isinstance(choice.description, Features) else []
    features, training = fit_features(ground.log, ground.fold, ground.splitter, chain, ground.settings)
    if chain:
        context = replace(ground.settings, rows=training.context.rows, frauds=training.context.frauds)
        return Fitted(features, context, notes_of(features.steps[0]))
    if isinstance(choice.description, Sampler):
        drawn = sample(training, choice)
        return Fitted(features, training.context, drawn.notes, drawn=np.column_stack(drawn.apply(training)))
    model, notes = fit_model(training, NO_SAMPLER, sample(training, NO_SAMPLER), choice)
    return Fitted(features, training.context, notes["model"], model)


def difference(before: pd.DataFrame, after: pd.DataFrame, tolerance: float = TOLERANCE) -> str | None:
    """The first value of `after` that is not what it was, in words."""
    if list(before.columns) != list(after.columns) or not after.index.isin(before.index).all():
        return "its rows or columns are no longer the same"
    old, new = before.loc[after.index].to_numpy(np.float64), after.to_numpy(np.float64)
    slack = tolerance * (np.abs(old) + 0.01 * before.astype(float).std().fillna(0).to_numpy())
    moved = np.argwhere(~((np.abs(new - old) <= np.nan_to_num(slack)) | (np.isnan(old) & np.isnan(new))))
    if not len(moved):
        return None
    row, column = moved[0]
    name = f'"{after.columns[column]}"' if isinstance(after.columns[column], str) else "a value"
    return f"{name} of row {after.index[row]} went from {old[row, column]:.7g} to {new[row, column]:.7g}"
