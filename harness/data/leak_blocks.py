"""Looks in one column for a block: rows that are nearly all fraud and hold a good share of the frauds.

A block is picked by a value, by order or by being missing. Strong honest predictors have such tails too,
but they fade into the other rows, where a leak's block stands apart.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

PURITY = 0.95
WHOLE = 0.95
LEAST_SHARE = 0.1
LEAST_ODDS = 200  # How much likelier a fraud is than a legitimate row to fall in a block.
UNLIKELY = 1e-5
UNTHINKABLE = 1e-7  # Low enough for thousands of columns, each with several blocks to try.
MANY_VALUES = 20
MARKEDLY = 3  # How many times greater one count or distance must be to stand out from another.


@dataclass(frozen=True)
class Block:
    how: str
    frauds: np.ndarray
    """Which of the sampled frauds it holds."""
    legitimate: int


@dataclass(frozen=True)
class Sample:
    frauds: np.ndarray
    legitimate: np.ndarray
    fraud_weight: float
    legitimate_weight: float

    def is_pure(self, frauds: np.ndarray, legitimate: np.ndarray) -> np.ndarray:
        # A sample may just have missed the legitimate rows of a block.
        others = (legitimate + 1) * self.legitimate_weight - 1
        return np.asarray(frauds * self.fraud_weight * (1 - PURITY) >= others * PURITY)

    def log_chance(self, frauds: np.ndarray, legitimate: np.ndarray) -> np.ndarray:
        """Roughly, of rows picked at random holding this many frauds and this few others."""
        rate = len(self.frauds) / (len(self.frauds) + len(self.legitimate))
        return np.asarray(frauds * np.log(rate) + legitimate * np.log1p(frauds))

    def is_code(self, frauds: np.ndarray, legitimate: np.ndarray) -> np.ndarray:
        """Which values recur among frauds alone."""
        return self.is_pure(frauds, legitimate) & (self.log_chance(frauds, legitimate) < np.log(UNLIKELY))

    def gives_away(self, frauds: np.ndarray, legitimate: np.ndarray) -> np.ndarray:
        share, false_share = frauds / len(self.frauds), legitimate / len(self.legitimate)
        chance = self.log_chance(frauds, legitimate)
        block = (share >= LEAST_SHARE) & (share >= LEAST_ODDS * false_share) & (chance < np.log(UNTHINKABLE))
        whole = (share >= WHOLE) & (false_share <= 1 - WHOLE) & (chance < np.log(UNLIKELY))
        return self.is_pure(frauds, legitimate) & (block | whole)


def largest_block(column: pd.Series, sample: Sample) -> Block | None:
    blocks = _by_value(column, sample) if column.dtype == "category" else _by_order(column, sample)
    return max(blocks, key=lambda block: int(block.frauds.sum()), default=None)


def _blocks(rules: dict[str, tuple[np.ndarray, int]], sample: Sample) -> Iterator[Block]:
    for how, (frauds, legitimate) in rules.items():
        if sample.gives_away(frauds.sum(), np.asarray(legitimate)):
            yield Block(how, frauds, int(legitimate))


def _by_value(column: pd.Series, sample: Sample) -> Iterator[Block]:
    codes, size = column.cat.codes.to_numpy(), len(column.cat.categories) + 1
    of_frauds, of_legitimate = (
        codes[rows].astype(np.intp) + 1 for rows in (sample.frauds, sample.legitimate)
    )
    return _by_code(of_frauds, np.bincount(of_legitimate, minlength=size), sample)


def _by_code(codes: np.ndarray, legitimate: np.ndarray, sample: Sample) -> Iterator[Block]:
    """`codes` are the frauds' values and `legitimate` counts the other rows by value; 0 is missing."""
    frauds, values = np.bincount(codes, minlength=len(legitimate)), np.arange(len(legitimate))
    pure = sample.is_code(frauds, legitimate)
    # Some of many values may be cards or names that honestly appear only when stolen.
    if np.count_nonzero(legitimate) > MANY_VALUES and frauds[pure].sum() < WHOLE * len(codes):
        pure = sample.gives_away(frauds, legitimate)
    rules = {
        "is missing": values == 0,
        "is filled in": values > 0,
        "has one particular value" if pure.sum() == 1 else f"has one of {pure.sum()} particular values": pure,
        "differs from its usual value": values != legitimate.argmax(),
    }
    return _blocks({how: (rule[codes], legitimate[rule].sum()) for how, rule in rules.items()}, sample)


def _by_order(column: pd.Series, sample: Sample) -> Iterator[Block]:
    values = column.to_numpy()
    frauds, legitimate = values[sample.frauds], np.sort(values[sample.legitimate])
    legitimate = legitimate[: np.searchsorted(legitimate, np.float32("nan"))]
    missing, absent = np.isnan(frauds), len(sample.legitimate) - len(legitimate)
    rules = {"is missing": (missing, absent), "is filled in": (~missing, len(legitimate))}
    distinct, counts = np.unique(frauds[~missing], return_counts=True)
    below, up_to = (np.searchsorted(legitimate, distinct, side) for side in ("left", "right"))
    if len(legitimate):
        usual = legitimate[len(legitimate) // 2]
        rules["differs from its usual value"] = (
            frauds != usual,
            absent + int((legitimate != usual).sum()),
        )
    # Values near either end are judged as part of a tail.
    inner = np.minimum(below, len(legitimate) - up_to) > len(legitimate) / 100
    pure = inner & sample.is_code(counts, up_to - below)
    how = "has one particular value" if pure.sum() == 1 else f"has one of {pure.sum()} particular values"
    rules[how] = (np.isin(frauds, distinct[pure]), (up_to - below)[pure].sum())
    yield from _blocks(rules, sample)
    if len(legitimate):
        yield from _tail("is highest", frauds, legitimate, sample)
        yield from _tail("is lowest", -frauds, -legitimate[::-1], sample)


def _tail(how: str, frauds: np.ndarray, legitimate: np.ndarray, sample: Sample) -> Iterator[Block]:
    """The top of the order. `legitimate` is sorted and has no missing values."""
    top = np.sort(frauds[~np.isnan(frauds)])
    # From the highest fraud down: the frauds, and the legitimate rows, that are at least as high.
    caught = (len(top) - np.searchsorted(top, top))[::-1]
    passed = (len(legitimate) - np.searchsorted(legitimate, top))[::-1]
    top = top[::-1].astype(np.float64)
    ends = np.flatnonzero(sample.gives_away(caught, passed))
    if not len(ends):
        return
    whole = caught[ends] >= WHOLE * len(frauds)
    ends = ends[whole] if whole.any() else ends
    # A legitimate row counts heavily against a block, so that the block ends where they begin.
    size = caught[ends[np.argmax(caught[ends] - 5 * passed[ends] * sample.legitimate_weight)]]
    stands_apart = _has_gap(top[:size], legitimate) or (
        _rest_is_ordinary(size, passed, sample)
        and (_has_hard_edge(legitimate) or _is_hump(top, size, legitimate))
    )
    if whole.any() or stands_apart:
        yield Block(how, frauds >= top[size - 1], int(passed[size - 1]))


def _has_gap(block: np.ndarray, legitimate: np.ndarray) -> bool:
    """Whether most of the block lies beyond an empty stretch that is wide for frauds and others alike."""
    rising = np.append(legitimate[-1], block[block > legitimate[-1]][::-1])
    reach = min(9, len(block) // 2)
    starts = np.arange(1, len(rising) - len(block) // 2)
    gaps, following = rising[starts] - rising[starts - 1], rising[starts + reach] - rising[starts]
    return bool(((gaps > MARKEDLY * following) & (gaps > (rising[0] - legitimate[0]) / 2)).any())


def _rest_is_ordinary(size: int, passed: np.ndarray, sample: Sample) -> bool:
    """Whether the other frauds do not crowd up to the block, looking both near it and further down."""
    rest = len(sample.frauds) - size
    beyond = passed[size:] - passed[size - 1]
    near = max(size * sample.fraud_weight / sample.legitimate_weight, 1)
    for window in (near, len(sample.legitimate) / 10):
        expected = rest * window / len(sample.legitimate)
        if np.count_nonzero(beyond <= window) > MARKEDLY * expected + 2 * np.sqrt(expected) + 1:
            return False
    return True


def _has_hard_edge(legitimate: np.ndarray) -> bool:
    """Whether the legitimate rows stop short, where a natural tail would thin out."""
    if len(legitimate) < 100:
        return False
    first, tenth, hundredth = legitimate[[-1, -10, -100]]
    return bool(first - tenth <= (tenth - hundredth) / 4)


def _is_hump(top: np.ndarray, size: int, legitimate: np.ndarray) -> bool:
    """Whether the block is one value, lies far out, or has far fewer frauds at its edge than at its middle."""
    edge, middle = top[size - 1], top[size // 2]
    if edge == middle or middle - edge > MARKEDLY * (edge - legitimate[0]):
        return True
    at_edge, at_middle = (np.count_nonzero(np.abs(top - at) <= (middle - edge) / 2) for at in (edge, middle))
    return bool(at_middle > MARKEDLY * at_edge + 2 * np.sqrt(at_middle))
