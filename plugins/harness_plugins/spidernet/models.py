"""The four networks as models: their parameters, their schedules and their search space."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from torch import nn

import harness
from harness_plugins.shared.classifier import NetworkClassifier, effort
from harness_plugins.shared.parameters import require_counts, require_within
from harness_plugins.shared.training import Schedule, by_epochs
from harness_plugins.spidernet.network import CHANNELS, SpiderNet
from harness_plugins.spidernet.rivals import CNN, DenseNet, FDenseNet

if TYPE_CHECKING:
    from optuna import Trial


class ConvolutionalClassifier(NetworkClassifier):
    """A parameter left at None takes the preset's value."""

    paper_levelling = 0.05
    architecture: Callable[..., nn.Module]
    standard_steps: int

    def __init__(
        self,
        context: harness.Context,
        filters: int = 5,
        kernel: int = 5,
        hidden: int = 64,
        dropout: float = 0.25,
        levelling: float | None = None,
        noise: float | None = None,
        l2: float = 0.0,
        rate: float | None = None,
        batch: int | None = None,
        steps: int | None = None,
    ) -> None:
        super().__init__(
            context, levelling=levelling, noise=noise, l2=l2, rate=rate, batch=batch, steps=steps
        )
        require_counts(filters=filters, kernel=kernel, hidden=hidden)
        require_within(0, 1, dropout=dropout)
        if kernel % 2 == 0:
            raise harness.InputError(f"`kernel` is {kernel}. Give an odd number, such as 3, 5 or 7.")
        self.shape = {"filters": filters, "kernel": kernel, "hidden": hidden, "dropout": dropout}
        self.validation_share = 1 / 9 if self.by_the_paper else 0.0  # 80/10/10, when a tenth is the test

    def build(self, width: int) -> nn.Module:
        return self.architecture(width, **self.shape)

    def schedule(self, rows: int, frauds: int) -> Schedule:
        if self.by_the_paper:
            rows = math.ceil(rows * (1 - self.validation_share))
            return by_epochs(150, rows, self.batch or 512, self.rate or 0.005, tenth_every=20, patience=20)
        # A step's cost grows with the width, so wide rows get fewer.
        steps = self.standard_steps * effort(frauds) / math.sqrt(max(1, self.width / 30))
        return self.short_schedule(steps, 128, 0.01, shrink=1.8)


class SpiderNetClassifier(ConvolutionalClassifier):
    standard_steps = 900

    def __init__(
        self,
        context: harness.Context,
        blocks: int = 6,
        filters: int = 5,
        kernel: int = 5,
        hidden: int = 64,
        dropout: float = 0.25,
        levelling: float | None = None,
        noise: float | None = None,
        l2: float = 0.0,
        rate: float | None = None,
        batch: int | None = None,
        steps: int | None = None,
    ) -> None:
        super().__init__(context, filters, kernel, hidden, dropout, levelling, noise, l2, rate, batch, steps)
        if blocks not in CHANNELS:
            raise harness.InputError(f"`blocks` is {blocks!r}. SpiderNet has 6 or 8.")
        self.architecture = partial(SpiderNet, blocks=blocks)


class CNNClassifier(ConvolutionalClassifier):
    architecture, standard_steps = CNN, 600


class DenseNetClassifier(ConvolutionalClassifier):
    architecture, standard_steps = DenseNet, 500


class FDenseNetClassifier(ConvolutionalClassifier):
    architecture, standard_steps = FDenseNet, 400


def space(trial: "Trial") -> dict[str, Any]:
    """The authors' grid."""
    return {
        "filters": trial.suggest_categorical("filters", [5, 10]),
        "kernel": trial.suggest_categorical("kernel", [3, 5, 7]),
        "hidden": trial.suggest_categorical("hidden", [30, 64, 100]),
        "l2": trial.suggest_categorical("l2", [0.0, 1e-5, 1e-4]),
    }
