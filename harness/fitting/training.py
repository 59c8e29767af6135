"""A fold's training rows after the feature stage: what samplers and models start from."""

import json
import random
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from harness.data.encoding import Encoder
from harness.data.folds import Split, Splitter
from harness.plugin.choice import Choice
from harness.plugin.context import Context
from harness.plugin.descriptions import Stage


@dataclass(frozen=True)
class Training:
    encoder: Encoder
    features: np.ndarray
    """Native input."""
    splitter: Splitter
    settings: Context
    """Only its seed, preset and device count."""

    @property
    def labels(self) -> np.ndarray:
        return self.splitter.labels

    @property
    def context(self) -> Context:
        sized = context_for(self.settings, self.encoder, len(self.labels), int(self.labels.sum()))
        return replace(sized, holdout=self.holdout)

    def holdout(self, share: float) -> Split:
        return self.splitter.inner("holdout", share, self.settings.seed)[0]

    def take(self, positions: np.ndarray) -> Self:
        return replace(self, features=self.features[positions], splitter=self.splitter.take(positions))


def context_for(settings: Context, encoder: Encoder, rows: int, frauds: int) -> Context:
    return replace(
        settings, rows=rows, frauds=frauds, categorical=encoder.categorical, convert=encoder.convert
    )


def build(choice: Choice[Stage], context: Context) -> Any:
    # A plugin that forgets to pass the seed on is repeatable all the same.
    random.seed(context.seed)
    np.random.seed(context.seed)
    return choice.make(context)


def notes_of(part: object) -> dict[str, Any]:
    """The part's notes as plain JSON, with null for a number that is not finite."""
    text = json.dumps(dict(getattr(part, "notes", {})), default=lambda value: value.tolist())
    return json.loads(text, parse_constant=lambda _: None, parse_float=lambda x: float(f"{float(x):.6g}"))
