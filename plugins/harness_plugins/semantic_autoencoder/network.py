"""The autoencoder of Vatkin et al., with encoder f and decoder g, and its two errors.

Rows are the *columns* of every matrix here, because products this narrow are faster along the batch.
"""

import math
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss


class Dense(nn.Linear):
    def reset_parameters(self) -> None:
        """As in Keras, in which the paper's networks are given."""
        nn.init.xavier_uniform_(self.weight)
        nn.init.zeros_(self.bias)

    def forward(self, input: Tensor) -> Tensor:
        return torch.addmm(self.bias[:, None], self.weight, input)


def _layers(sizes: list[int]) -> list[nn.Module]:
    return [layer for pair in pairwise(sizes) for layer in (Dense(*pair), nn.ELU(inplace=True))]


class Autoencoder(nn.Module):
    """28-21-14-7-14-21-28, in the same proportions for other widths, with ELU on all but the output."""

    def __init__(self, width: int) -> None:
        super().__init__()
        sizes = [math.ceil(width * quarters / 4) for quarters in (4, 3, 2, 1)]
        self.f = nn.Sequential(*_layers(sizes))
        self.g = nn.Sequential(*_layers(sizes[::-1])[:-1])

    def forward(self, x: Tensor) -> Tensor:
        """Each row's mean squared reconstruction error, which is its fraud score."""
        return (self.g(self.f(x)) - x).square().mean(dim=0)


def mse(g: nn.Module, x: Tensor, fx: Tensor) -> Tensor:
    return mse_loss(g(fx), x)


def mspe(g: nn.Module, x: Tensor, fx: Tensor, partners: int) -> Tensor:
    """The mean of (g(f(x) + f(y)) - (x + y))^2, where y is each of the `partners` rows that follow x.

    The rows come shuffled, so these are random partners.
    """
    partners = min(partners, max(1, x.shape[1] - 1))
    return mse_loss(g(_pair_sums(fx, partners)), _pair_sums(x, partners))


def _pair_sums(x: Tensor, partners: int) -> Tensor:
    """The last rows' partners are the first rows."""
    following = torch.cat([x[:, 1:], x[:, :partners]], dim=1).unfold(1, x.shape[1], 1)
    return (x[:, None] + following).flatten(1)
