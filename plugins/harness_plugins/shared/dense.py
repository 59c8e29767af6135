"""The classifier of Shin, Cho and Kim (2021): dense layers of 80 and 41 units, with ReLU."""

import math
from typing import TYPE_CHECKING, Any

from torch import nn

import harness
from harness_plugins.shared.classifier import NetworkClassifier, effort
from harness_plugins.shared.parameters import require_counts
from harness_plugins.shared.training import Schedule, by_epochs

if TYPE_CHECKING:
    from optuna import Trial


class DenseClassifier(NetworkClassifier):
    """A parameter left at None takes the preset's value. The paper itself has no levelling."""

    def __init__(
        self,
        context: harness.Context,
        first: int = 80,
        second: int = 41,
        levelling: float | None = None,
        noise: float | None = None,
        l2: float = 0.0,
        rate: float | None = None,
        batch: int | None = None,
        steps: int | None = None,
    ) -> None:
        require_counts(first=first, second=second)
        self.first, self.second = first, second
        super().__init__(
            context, levelling=levelling, noise=noise, l2=l2, rate=rate, batch=batch, steps=steps
        )

    def build(self, width: int) -> nn.Module:
        return nn.Sequential(
            nn.Linear(width, self.first),
            nn.ReLU(inplace=True),
            nn.Linear(self.first, self.second),
            nn.ReLU(inplace=True),
            nn.Linear(self.second, 1),
            nn.Flatten(0),
        )

    def schedule(self, rows: int, frauds: int) -> Schedule:
        if self.by_the_paper:
            return by_epochs(200, rows, self.batch or 1024, self.rate or 1e-4)
        # Few columns need larger weights, and cannot be memorised so easily.
        rate = 0.004 * math.sqrt(max(1, 30 / self.width))
        return self.short_schedule(500 * effort(frauds), 512, rate, shrink=0.8)


def space(trial: "Trial") -> dict[str, Any]:
    return {
        "first": trial.suggest_categorical("first", [40, 80, 160]),
        "second": trial.suggest_categorical("second", [20, 41, 80]),
        "levelling": trial.suggest_categorical("levelling", [0.0, 0.003, 0.05]),
        "noise": trial.suggest_float("noise", 0.0, 0.6),
        "rate": trial.suggest_float("rate", 1e-3, 2e-2, log=True),
    }
