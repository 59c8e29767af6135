"""Checks of the values that users pass to samplers, and what `ratio` means."""

import math
from collections.abc import Collection
from typing import TypeVar

import numpy as np

import harness

Option = TypeVar("Option")


def one_of(name: str, value: Option, options: Collection[Option]) -> Option:
    if isinstance(value, bool) or value not in options:
        raise harness.InputError(f"`{name}` is {value!r}. Give one of: {', '.join(map(str, options))}.")
    return value


def rows_per_fraud(ratio: float | str, *, at_parity: float) -> float:
    if ratio == "parity":
        return at_parity
    if isinstance(ratio, bool | str) or not 0 < ratio < math.inf:
        raise harness.InputError(f"`ratio` is {ratio!r}. Give a number of rows per fraud above 0, or parity.")
    return ratio


def rows_to_add(ratio: float, labels: np.ndarray) -> int:
    """`ratio` rows per fraud, at least one, and no more than make the classes equal."""
    frauds = int(np.count_nonzero(labels))
    to_parity = len(labels) - 2 * frauds
    if frauds == 0:
        raise harness.NotApplicable("The training rows hold no fraud to sample from.")
    if to_parity <= 0:
        raise harness.NotApplicable("Frauds are not the minority, so there is nothing to oversample.")
    return max(1, round(min(ratio * frauds, to_parity)))
