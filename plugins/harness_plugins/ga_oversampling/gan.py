"""A generative adversarial network of fraud rows. The paper gives only its latent sizes and depths."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.functional import softplus

import harness
from harness_plugins.resampling.oversampler import Oversampler
from harness_plugins.resampling.surroundings import Surroundings
from harness_plugins.shared.network import choose_device
from harness_plugins.shared.parameters import require_counts
from harness_plugins.shared.training import one_cycle, seeded, train

FEWEST_FRAUDS = 5
WIDTH = 64
BATCH = 64
RATE = 0.003
BLUR = 0.3
DRIFT_WEIGHT = 2.0


def _dense(sizes: list[int]) -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(sizes):
        layers += [nn.Linear(inputs, outputs), nn.LeakyReLU(0.2, inplace=True)]
    return nn.Sequential(*layers[:-1])


class Adversaries(nn.Module):
    """The generator has `layers` hidden layers, and the discriminator two."""

    def __init__(self, columns: int, latent: int, layers: int) -> None:
        super().__init__()
        self.latent = latent
        self.generator = _dense([latent, *[WIDTH] * layers, columns])
        self.discriminator = _dense([columns, WIDTH, WIDTH, 1])
        # torch's default shrinks the signal at each layer, so a deep generator would start as one point.
        for layer in self.generator:
            if isinstance(layer, nn.Linear):
                nn.init.orthogonal_(layer.weight, gain=1.25)

    def invent(self, count: int, device: torch.device) -> Tensor:
        return self.generator(torch.randn(count, self.latent, device=device))

    def losses(self, frauds: Tensor) -> Iterator[Tensor]:
        """Both players' losses in one sum, in which each reaches only its own weights."""
        held_still = {name: weight.detach() for name, weight in self.discriminator.named_parameters()}
        variance = frauds.var(dim=0)
        while True:
            real = frauds[torch.randint(len(frauds), (BATCH,), device=frauds.device)]
            # Noise keeps the discriminator from winning by learning a few hundred frauds by heart.
            real = real + BLUR * torch.randn_like(real)
            invented = self.invent(BATCH, frauds.device)
            fake = invented + BLUR * torch.randn_like(real)
            on_real, on_fake = self.discriminator(torch.cat([real, fake.detach()])).chunk(2)
            fooling = functional_call(self.discriminator, held_still, fake)
            contest = softplus(torch.cat([-on_real, on_fake, -fooling])).mean()
            # The contest alone lets the generator collapse, so each column's mean and variance are held.
            drift = invented.mean(dim=0).square().mean() + (invented.var(dim=0) - variance).abs().mean()
            yield contest + DRIFT_WEIGHT * drift


class Gan(Oversampler):
    def __init__(
        self,
        context: harness.Context,
        ratio: float | str = 5,
        latent: int = 100,
        layers: int = 2,
        steps: int | None = None,
    ) -> None:
        super().__init__(context, ratio)
        require_counts(latent=latent, layers=layers, steps=steps)
        self.latent, self.layers = latent, layers
        self.steps = steps or context.budget(quick=50, standard=400, paper=2000)
        self.device = choose_device(context.device)

    def generate(self, table: Surroundings, count: int) -> np.ndarray:
        frauds = table.features[table.frauds]
        if len(frauds) < FEWEST_FRAUDS:
            raise harness.NotApplicable(
                f"A GAN needs {FEWEST_FRAUDS} frauds, and the training rows hold {len(frauds)}."
            )
        centre, unit = frauds.mean(axis=0), frauds.std(axis=0)
        standardised = torch.from_numpy((frauds - centre) / np.where(unit > 0, unit, 1)).to(self.device)
        with seeded(self.seed, self.device):
            players = Adversaries(frauds.shape[1], self.latent, self.layers).to(self.device)
            train(players, players.losses(standardised), one_cycle(self.steps, BATCH, RATE))
            with torch.inference_mode():
                invented = players.invent(count, self.device).cpu().numpy()
        # Values stay within those seen in frauds, which rules out negative amounts.
        return (invented * unit + centre).clip(frauds.min(axis=0), frauds.max(axis=0))
