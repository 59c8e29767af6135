"""Where a value falls along a chart's axis, and which round values to label."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

LONGEST_LABEL = 13


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: dict[float, str]
    """Ascending; the first and the last are the ends of the axis."""
    logarithmic: bool = False

    def share(self, value: float) -> float:
        """From 0 to 1. A value beyond an end is held at that end."""
        low, high = next(iter(self.ticks)), next(reversed(self.ticks))
        value = min(max(value, low), high)
        if self.logarithmic:
            return math.log(value / low) / math.log(high / low)
        return (value - low) / (high - low)

    @classmethod
    def covering(cls, values: Iterable[float], title: str = "", steps: int = 5) -> Self:
        """In about `steps` steps, each 1, 2 or 5 times a power of ten; whole ones for whole numbers."""
        values = list(values)
        low, high = min(values), max(values)
        if high - low <= max(abs(high) * 1e-9, 1e-300):
            room = max(abs(high) / 10, 0.01)
            low, high = low - room, high + room
        least = max((high - low) / steps, all(isinstance(value, int) for value in values))
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * (1 - 1e-9))
        decimals = max(0, -math.floor(math.log10(step) + 1e-9))
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        ticks = {place * step: f"{place * step:z,.{decimals}f}" for place in range(first, last + 1)}
        if max(map(len, ticks.values())) > LONGEST_LABEL:
            ticks = {tick: f"{tick:.3g}" for tick in ticks}
        return cls(title, ticks)

    @classmethod
    def of_powers(cls, values: Iterable[float], title: str) -> Self:
        """A logarithmic axis for values above zero, marked at 1 and 3 times the powers of ten."""
        values = list(values)
        low, high = min(values), max(values)
        powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)) + 2)
        marks = [
            factor * 10.0**power for power in powers for factor in ((1, 3) if high / low < 1000 else (1,))
        ]
        first, last = max(mark for mark in marks if mark < low), min(mark for mark in marks if mark > high)
        return cls(
            title, {mark: f"{mark:,.10g}" for mark in marks if first <= mark <= last}, logarithmic=True
        )
