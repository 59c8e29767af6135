"""The one training loop that every torch model uses."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

CURVE_POINTS = 10
WARM_UP = 0.1


class Diverged(ArithmeticError):
    """The network's numbers are no longer finite. The competition lists its entrant as failed."""


@dataclass(frozen=True)
class Schedule:
    """Training runs in rounds, each of which gives one point of the loss curve and one validation."""

    batch: int
    rounds: int
    steps_per_round: int
    rate_at: Callable[[int], float]
    patience: int = 0
    """Rounds without a better validation loss after which training stops."""
    decay: float = 0.0
    """Weight decay as in AdamW, for a model that has no L2 penalty."""


def one_cycle(steps: float, batch: int, rate: float, shrink: float = 0.0) -> Schedule:
    """A fixed number of steps, with a rate that climbs briefly and then falls in a straight line to zero.

    Weight decay alone would leave exp(-shrink) of a weight by the end, whatever the rate. Under 100 steps
    it leaves more, or it would wipe out what each step learns.
    """
    rounds = min(CURVE_POINTS, math.ceil(steps))
    steps_per_round = math.ceil(steps / rounds)
    total = rounds * steps_per_round

    def rate_at(step: int) -> float:
        return rate * min((step + 1) / (WARM_UP * total), (total - step) / ((1 - WARM_UP) * total), 1)

    return Schedule(batch, rounds, steps_per_round, rate_at, decay=2 * shrink / (rate * max(total, 100)))


def by_epochs(
    epochs: int, rows: int, batch: int, rate: float, *, tenth_every: float = math.inf, patience: int = 0
) -> Schedule:
    """A paper's schedule: passes over the rows, the rate cut to a tenth every so many of them."""
    steps = math.ceil(rows / batch)
    return Schedule(
        min(batch, rows), epochs, steps, lambda step: rate * 0.1 ** (step // steps // tenth_every), patience
    )


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Initial weights and dropout come from torch's global generator, which is put back afterwards."""
    with torch.random.fork_rng(devices=[] if device.type == "cpu" else [device], device_type=device.type):
        torch.manual_seed(seed)
        yield


def train(
    network: nn.Module,
    losses: Iterator[Tensor],
    schedule: Schedule,
    *,
    l2: float = 0.0,
    validation_loss: Callable[[], float] | None = None,
) -> dict[str, Any]:
    """Minimise `losses`, which yields one batch's loss at a time, and return notes on how it went.

    With `validation_loss`, the network ends with the weights of its best round.
    """
    descend = adam_descent(list(network.parameters()), l2, schedule.decay)
    curve: list[float] = []
    best_loss, best_round, best_state = math.inf, 0, None
    for round_ in range(schedule.rounds):
        network.train()
        total: Tensor | float = 0.0
        steps = islice(losses, schedule.steps_per_round)
        for step, loss in enumerate(steps, round_ * schedule.steps_per_round):
            descend(loss, schedule.rate_at(step))
            total += loss.detach()
        curve.append(float(total) / schedule.steps_per_round)
        if not math.isfinite(curve[-1]):
            raise Diverged(
                f"The network diverged: its loss was {curve[-1]} by step {step + 1}. Lower its `rate`."
            )
        network.eval()
        if validation_loss:
            if (found := validation_loss()) < best_loss:
                best_loss, best_round, best_state = found, round_, deepcopy(network.state_dict())
            elif round_ - best_round >= schedule.patience:
                break
    notes = {"steps": len(curve) * schedule.steps_per_round, "loss": _shortened(curve)}
    if best_state:
        network.load_state_dict(best_state)
        notes["best epoch"] = best_round + 1
    return notes


def adam_descent(weights: list[Tensor], l2: float, decay: float) -> Callable[[Tensor, float], None]:
    """torch's functional Adam: the class imports the compiler, which takes longer than most fits here."""
    means = [torch.zeros_like(weight) for weight in weights]
    squares = [torch.zeros_like(weight) for weight in weights]
    counts = [weight.new_zeros(()) for weight in weights]
    settings: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "amsgrad": False}
    settings |= {"weight_decay": l2 or decay, "decoupled_weight_decay": not l2, "maximize": False}

    def descend(loss: Tensor, rate: float) -> None:
        # The fused kernel reads memory in order, and a gradient may come transposed.
        gradients = [gradient.contiguous() for gradient in torch.autograd.grad(loss, weights)]
        with torch.no_grad():
            adam(weights, gradients, means, squares, [], counts, lr=rate, fused=True, **settings)

    return descend


def _shortened(curve: list[float]) -> list[float]:
    stride = math.ceil(len(curve) / (2 * CURVE_POINTS))
    return [float(f"{loss:.4g}") for loss in curve[::stride]]
