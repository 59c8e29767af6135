"""Which rows go into each batch: fraud-rate levelling, on top of whatever the sampler did."""

from collections.abc import Iterator

import numpy as np


def levelled_share(sample_rate: float, real_rate: float, levelling: float) -> float:
    """The frauds' share of a batch that is drawn from the sample and then topped up with more frauds.

    The top-up is the one that lifts the *real* rate to `levelling`. It is the same under every sampler,
    so a sampler's own change to the rate comes through.
    """
    top_up = max(0.0, (levelling - real_rate) / (1 - real_rate))
    return top_up + (1 - top_up) * sample_rate


def shuffled_batches(rows: np.ndarray, size: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Full batches without end. Every row is used once before any is used again."""
    waiting = rows[:0]
    while True:
        while len(waiting) < size:
            waiting = np.concatenate([waiting, random.permutation(rows)])
        yield waiting[:size]
        waiting = waiting[size:]


def levelled_batches(
    labels: np.ndarray,
    weights: np.ndarray,
    size: int,
    share: float,
    drawn: float,
    random: np.random.Generator,
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Positions, and their weights in the loss, such that frauds carry `share` of the loss.

    About `drawn` of a batch's rows are frauds. Drawing more than `share`, each at a lower weight, leaves
    the expected loss as it is and steadies the gradient of a small batch.
    """
    is_fraud = labels == 1
    size = max(size, 2)
    frauds = min(max(1, round(drawn * size)), size - 1)
    in_loss = np.empty(len(labels), np.float32)
    parts = []
    for members, count, part in ((is_fraud, frauds, share), (~is_fraud, size - frauds, 1 - share)):
        in_loss[members] = weights[members] / weights[members].mean() * part / count
        parts.append(shuffled_batches(np.flatnonzero(members), count, random))
    for pair in zip(*parts, strict=True):
        positions = np.concatenate(pair)
        yield positions, in_loss[positions]
