"""Turns feature columns into the matrices that samplers and models take, as learnt from training rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from harness.plugin.context import Input

MOST_CODES = 250  # Rarer categories share one code, so that a column fits a histogram of 255 bins.
MOST_FLAGS_PER_COLUMN = 30
MOST_FLAGS = 300
MEDIAN_ROWS = 20_000
BLOCK_ROWS = 4096  # A block of this many rows stays in the cache through several passes.
FARTHEST = 1e6


@dataclass(frozen=True)
class Number:
    name: str
    median: float
    spread: float
    mean: float
    deviation: float
    flagged: bool
    """Whether its missing cells get a flag. Columns that are missing together share one."""


@dataclass(frozen=True)
class Category:
    name: str
    values: list[str]
    """The commonest first. The code after the last stands for any other value."""
    flags: int


@dataclass(frozen=True)
class Encoder:
    """Native input is the numbers, then the categories. Other inputs put flags after the numbers."""

    numbers: Sequence[Number]
    categories: Sequence[Category]

    @classmethod
    def fit(cls, frame: pd.DataFrame) -> Self:
        text = [name for name in frame if isinstance(frame[name].dtype, pd.CategoricalDtype)]
        flags = int(np.clip(MOST_FLAGS // max(len(text), 1), 2, MOST_FLAGS_PER_COLUMN))
        patterns: set[bytes] = set()
        return cls(
            [_number(frame[name], patterns) for name in frame if name not in text],
            [_category(frame[name], flags) for name in text],
        )

    @property
    def categorical(self) -> tuple[int, ...]:
        return tuple(range(len(self.numbers), len(self.numbers) + len(self.categories)))

    def sources(self, form: Input) -> list[str]:
        """The feature behind each column of an input."""
        names = [number.name for number in self.numbers]
        if form == "native":
            return names + [category.name for category in self.categories]
        names += [number.name for number in self.numbers if number.flagged]
        return names + [category.name for category in self.categories for _ in range(category.flags)]

    def native(self, frame: pd.DataFrame) -> np.ndarray:
        columns = [frame[number.name].to_numpy() for number in self.numbers]
        columns += [_codes(frame[category.name], category.values) for category in self.categories]
        matrix = np.empty((len(frame), len(columns)), np.float32)
        for start in range(0, len(frame), BLOCK_ROWS):
            block = matrix[start : start + BLOCK_ROWS]
            for place, column in enumerate(columns):
                block[:, place] = column[start : start + BLOCK_ROWS]
            block[np.isinf(block)] = np.nan
        return matrix

    def convert(self, native: np.ndarray, form: Input) -> np.ndarray:
        if form == "native":
            return native
        width = len(self.numbers)
        median, (centre, unit) = self._each("median"), self._scale(form)
        flagged = np.flatnonzero(self._each("flagged"))
        flags = [
            (place, code)
            for place, category in zip(self.categorical, self.categories, strict=True)
            for code in range(category.flags)
        ]
        places, codes = np.array(flags, int).reshape(-1, 2).T
        matrix = np.empty((len(native), width + len(flagged) + len(flags)), np.float32)
        for start in range(0, len(native), BLOCK_ROWS):
            source, block = native[start : start + BLOCK_ROWS], matrix[start : start + BLOCK_ROWS]
            missing = np.isnan(source[:, :width])
            numbers = np.where(missing, median, source[:, :width])
            if form != "imputed":
                with np.errstate(over="ignore"):
                    numbers = ((numbers - centre) / unit).clip(-FARTHEST, FARTHEST)
            block[:, :width] = np.arcsinh(numbers) if form == "compressed" else numbers
            block[:, width:] = np.hstack([missing[:, flagged], source[:, places] == codes])
        return matrix

    def unscale(self, scaled: np.ndarray, like: np.ndarray) -> np.ndarray:
        """Native rows with the numbers of `scaled`, and the categories and missing cells of `like`."""
        width = len(self.numbers)
        centre, unit = self._scale("scaled")
        native = np.array(like)
        native[:, :width] = np.where(np.isnan(like[:, :width]), np.nan, scaled[:, :width] * unit + centre)
        return native

    def _scale(self, form: Input) -> tuple[np.ndarray, np.ndarray]:
        centre, unit = ("median", "spread") if form == "compressed" else ("mean", "deviation")
        return self._each(centre), self._each(unit)

    def _each(self, statistic: str) -> np.ndarray:
        return np.array([getattr(number, statistic) for number in self.numbers], np.float32)


def _number(column: pd.Series, patterns: set[bytes]) -> Number:
    values = column.to_numpy(np.float32)
    present = np.isfinite(values)
    if not present.any():
        return Number(column.name, 0.0, 1.0, 0.0, 1.0, flagged=False)
    flagged = False
    if not present.all():
        pattern = np.packbits(present).tobytes()
        flagged = pattern not in patterns
        patterns.add(pattern)
    known = values[present].astype(np.float64)
    median = float(np.median(known[:: 1 + len(known) // MEDIAN_ROWS]))
    spread, deviation = np.abs(known - median).mean(), known.std()
    return Number(column.name, median, _unit(spread), float(known.mean()), _unit(deviation), flagged)


def _unit(width: float) -> float:
    return float(width) if width > np.finfo(np.float32).tiny else 1.0


def _category(column: pd.Series, flags: int) -> Category:
    counts = column.value_counts(sort=False)
    # A value seen once can only be memorised.
    counts = counts[counts > 1].rename(index=str)
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    values = [value for value, _ in ranked[:MOST_CODES]]
    return Category(column.name, values, min(flags, len(values)))


def _codes(column: pd.Series, values: list[str]) -> np.ndarray:
    codes = pd.Index(values, dtype=str).get_indexer(column.cat.categories.astype(str))
    lookup = np.append(np.where(codes < 0, len(values), codes), np.nan).astype(np.float32)
    return lookup[column.cat.codes.to_numpy()]
