"""Intervals for each entrant, and paired verdicts that allow for the number of entrants (max-T)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, stdtrit

from harness.ranking.leaderboard import Verdict

LEVEL = 0.95
FEWEST_FRAUD_UNITS = 15


@dataclass(frozen=True)
class Estimate:
    value: float
    draws: np.ndarray
    """Kinds of unit by draws."""

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.draws - other.draws)

    def interval(self) -> tuple[float, float]:
        """The percentile interval under whichever kind of unit makes it widest."""
        lows, highs = np.quantile(self.draws, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=1)
        widest = np.argmax(highs - lows)
        return min(float(lows[widest]), self.value), max(float(highs[widest]), self.value)


@dataclass(frozen=True)
class Judgement:
    difference: float
    margin: float
    verdict: Verdict


def judge(
    differences: Mapping[str, Estimate], fraud_units: int, higher_is_better: bool
) -> dict[str, Judgement]:
    """The margins hold for all the differences at once."""
    if not differences:
        return {}
    draws = np.stack([difference.draws for difference in differences.values()])
    errors = draws.std(axis=2, ddof=1)
    standard = np.abs(draws - draws.mean(axis=2, keepdims=True)) / np.maximum(errors, 1e-12)[..., None]
    critical = np.quantile(standard.max(axis=0), LEVEL, axis=1)
    # The errors are themselves estimated from the frauds; with few of them, Student's tails apply.
    critical = stdtrit(max(fraud_units - 1, 1), ndtr(critical.clip(max=7)))
    judgements = {}
    for (name, difference), margin in zip(differences.items(), (errors * critical).max(axis=1), strict=True):
        gain = difference.value if higher_is_better else -difference.value
        verdict: Verdict = "no clear difference"
        if fraud_units < FEWEST_FRAUD_UNITS:
            verdict = "no verdict"
        elif abs(gain) > margin + 1e-9:
            verdict = "better" if gain > 0 else "worse"
        judgements[name] = Judgement(difference.value, float(margin), verdict)
    return judgements
