"""Layers for sequences that are laid out as (position, channel, row).

With a handful of channels and positions, torch's own (row, channel, position) leaves its kernels nothing long
to vectorise over. With the rows last, every operation runs along the batch, and a convolution's window
is a contiguous matrix, which is multiplied where it lies.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad


def as_sequence(rows: Tensor) -> Tensor:
    """Each row's features become a sequence with one channel."""
    return rows.T.contiguous().unsqueeze(1)


def halved(length: int, times: int = 1) -> int:
    return -(-length // 2**times)


def _windows(sequence: Tensor, taps: int) -> Tensor:
    """(position, taps x channel, row), as overlapping views of the zero-padded sequence."""
    length, channels, rows = sequence.shape
    padded = pad(sequence, (0, 0, 0, 0, taps // 2, taps // 2)) if taps > 1 else sequence
    return padded.contiguous().as_strided((length, taps * channels, rows), (channels * rows, rows, 1))


def _at_each_position(weight: Tensor, windows: Tensor) -> Tensor:
    return torch.bmm(weight.flatten(1).expand(len(windows), -1, -1), windows)


class _Convolution(torch.autograd.Function):
    """Same padding, with weights as (output channel, tap, input channel)."""

    @staticmethod
    def forward(ctx: Any, sequence: Tensor, weight: Tensor) -> Tensor:
        windows = _windows(sequence, weight.shape[1])
        ctx.save_for_backward(windows, weight)
        return _at_each_position(weight, windows)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor]:
        windows, weight = ctx.saved_tensors
        of_weight = torch.bmm(gradient, windows.mT).sum(0).view_as(weight)
        if not ctx.needs_input_grad[0]:
            return None, of_weight
        mirrored = weight.flip(1).permute(2, 1, 0)
        return _at_each_position(mirrored, _windows(gradient, weight.shape[1])), of_weight


class _MaxPool(torch.autograd.Function):
    """The larger of each two neighbours. An odd last position stays, so that any length works."""

    @staticmethod
    def forward(ctx: Any, sequence: Tensor) -> Tensor:
        ctx.save_for_backward(sequence)
        left, right = sequence[0::2], sequence[1::2]
        pooled = left.clone()
        pooled[: len(right)].clamp_min_(right)
        return pooled

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        (sequence,) = ctx.saved_tensors
        pairs = len(sequence) // 2
        spread = torch.empty_like(sequence)
        left, right = spread[0::2], spread[1::2]
        # A comparison is vectorised when its result is a float, and not when it is a bool.
        torch.sub(sequence[1::2], sequence[0 : 2 * pairs : 2], out=right).gt_(0).mul_(gradient[:pairs])
        left.copy_(gradient)[:pairs].sub_(right)
        return spread


def max_pool(sequence: Tensor) -> Tensor:
    return _MaxPool.apply(sequence) if len(sequence) > 1 else sequence


class Dropout(nn.Module):
    """Four decisions from each 64 random bits: `nn.Dropout` spends most of its time drawing one at a time."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.share = share

    def forward(self, values: Tensor) -> Tensor:
        if not (self.training and self.share):
            return values
        bits = values.new_empty(halved(values.numel(), 2), dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[: values.numel()].view(values.shape).to(values.dtype)
        return values * draws.ge_((self.share - 0.5) * 2**16).mul_(1 / (1 - self.share))


class Block(nn.Module):
    """Dropout, convolution, BatchNorm, ReLU.

    The convolution has no bias, which BatchNorm would remove, and no taps that could only meet padding.
    """

    def __init__(self, inputs: int, outputs: int, kernel: int, length: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.dropout = Dropout(dropout)
        self.weight = nn.Parameter(torch.empty(outputs, min(kernel, 2 * length - 1), inputs))
        nn.init.kaiming_uniform_(self.weight, a=5**0.5)  # As nn.Conv1d does.
        # It averages over the first and last axes, whichever of them holds the rows.
        self.norm = nn.BatchNorm1d(outputs)
        self.batches = 0

    def forward(self, sequence: Tensor) -> Tensor:
        if self.training:
            # A plain mean at first: a short run would never forget the initial variance of 1.
            self.batches += 1
            self.norm.momentum = max(0.1, 1 / self.batches)
        return self.norm(_Convolution.apply(self.dropout(sequence), self.weight)).relu_()


def head(inputs: int, hidden: int, dropout: float) -> nn.Sequential:
    """Two dense layers and one logit, which is the difference of the two in a two-way softmax."""
    return nn.Sequential(
        *(nn.Linear(inputs, hidden), nn.ReLU(inplace=True), Dropout(dropout)),
        *(nn.Linear(hidden, hidden), nn.ReLU(inplace=True), Dropout(dropout)),
        *(nn.Linear(hidden, 1), nn.Flatten(0)),
    )
