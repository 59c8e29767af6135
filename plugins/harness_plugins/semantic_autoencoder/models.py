"""The paper's three autoencoders, which differ only in their loss. Each scores a row by its error."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import torch
from torch import Tensor

import harness
from harness_plugins.semantic_autoencoder.network import Autoencoder, mse, mspe
from harness_plugins.shared.batches import shuffled_batches
from harness_plugins.shared.network import NetworkModel
from harness_plugins.shared.parameters import require_counts
from harness_plugins.shared.training import Schedule, by_epochs, seeded, train

if TYPE_CHECKING:
    from optuna import Trial

MOST_EPOCHS = 50
METRIC_PARTNERS = 25
MEASURED_ROWS = 20_000
"""At 28 columns. Wider rows cost more, so fewer are measured; the paper's schedule measures all."""


class SemanticAutoencoder(NetworkModel):
    """Trained on MSE + MSPE. A parameter left at None takes the preset's value."""

    network: Autoencoder
    terms: tuple[str, ...] = ("MSE", "MSPE")

    def __init__(
        self,
        context: harness.Context,
        partners: int = 1,
        l2: float = 0.0,
        rate: float | None = None,
        batch: int | None = None,
        steps: int | None = None,
    ) -> None:
        super().__init__(context, l2=l2, rate=rate, batch=batch, steps=steps)
        require_counts(partners=partners)
        self.partners = partners

    def build(self, width: int) -> Autoencoder:
        return Autoencoder(width)

    def schedule(self, rows: int) -> Schedule:
        if self.by_the_paper:
            return by_epochs(MOST_EPOCHS, rows, self.batch or 1000, self.rate or 0.001)
        # A step's cost grows with the width, so wide rows get fewer, at a rate that suits larger layers.
        wider = max(1, self.width / 30)
        return self.short_schedule(
            min(2500 / wider**1.3, MOST_EPOCHS * rows / 512), 512, 0.01 / math.sqrt(wider)
        )

    def fit(self, features: np.ndarray, labels: np.ndarray | None = None) -> Self:
        """The rows are all legitimate."""
        random = np.random.default_rng(self.context.seed)
        with seeded(self.context.seed, self.device):
            self.start(features.shape[1])
            schedule = self.schedule(len(features))
            batches = shuffled_batches(np.arange(len(features)), schedule.batch, random)
            notes = train(self.network, self._losses(features, batches), schedule, l2=self.l2)
        self.notes = {**self._errors(features, random), **notes}
        return self

    def decision_function(self, features: np.ndarray) -> np.ndarray:
        return self.apply(lambda rows: self.network(rows.T), features)

    def embed(self, features: np.ndarray) -> np.ndarray:
        return self.apply(lambda rows: self.network.f(rows.T).T, features)

    def _losses(self, features: np.ndarray, batches: Iterator[np.ndarray]) -> Iterator[Tensor]:
        f, g = self.network.f, self.network.g
        for rows in batches:
            x = self.tensor(features[rows].T)
            fx = f(x)
            reconstruction = mse(g, x, fx) if "MSE" in self.terms else x.new_zeros(())
            yield reconstruction + mspe(g, x, fx, self.partners) if "MSPE" in self.terms else reconstruction

    def _errors(self, features: np.ndarray, random: np.random.Generator) -> dict[str, float]:
        """The paper's two training metrics, whichever of them was the loss."""
        most = math.ceil(MEASURED_ROWS * min(1, 28 / self.width) ** 1.5)
        rows = random.permutation(len(features))[: None if self.by_the_paper else most]
        g, errors = self.network.g, []
        with torch.inference_mode():
            for part in np.array_split(rows, math.ceil(len(rows) / 1000)):
                x = self.tensor(features[part].T)
                fx = self.network.f(x)
                errors.append([float(mse(g, x, fx)), float(mspe(g, x, fx, METRIC_PARTNERS))])
        return dict(zip(("MSE", "MSPE"), np.mean(errors, axis=0).round(4).tolist(), strict=True))


class MspeAutoencoder(SemanticAutoencoder):
    terms = ("MSPE",)


class PlainAutoencoder(SemanticAutoencoder):
    terms = ("MSE",)

    def __init__(
        self,
        context: harness.Context,
        l2: float = 0.0,
        rate: float | None = None,
        batch: int | None = None,
        steps: int | None = None,
    ) -> None:
        super().__init__(context, l2=l2, rate=rate, batch=batch, steps=steps)


def plain_space(trial: "Trial") -> dict[str, Any]:
    return {
        "rate": trial.suggest_float("rate", 1e-3, 3e-2, log=True),
        "l2": trial.suggest_float("l2", 1e-6, 1e-2, log=True),
    }


def semantic_space(trial: "Trial") -> dict[str, Any]:
    return {**plain_space(trial), "partners": trial.suggest_categorical("partners", [1, 2, 4])}
