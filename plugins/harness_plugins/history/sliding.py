"""Loops that walk once through a log in time order, keeping one small record for each group.

Entry j happened at `then[j]` in group `group[j]`. Question i is asked at `now[i]` about group `asked[i]`,
and sees only entries strictly before it. Both run in time order. Group -1 is no group, and its answer is NaN.

Sums are kept as integers. What enters a window then leaves it without a trace, so an answer depends neither
on the order of tied entries nor on where the walk began.

The caller allocates the records and the answers: NumPy asks the system for huge pages, and numba does not.
"""

import numpy as np
from numba import njit

Walk = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
"""then, group, now, asked"""

STEPS_PER_UNIT = 2.0**20
LARGEST = 2.0**24


def in_units(values: np.ndarray, unit: float) -> np.ndarray:
    """Values in a range that leaves the sums room, and NaN in place of infinity."""
    scaled = np.divide(values, unit, dtype=np.float64)
    scaled[np.isinf(scaled)] = np.nan
    return scaled.clip(-LARGEST, LARGEST, out=scaled).astype(np.float32)


@njit(cache=True)
def window_sums(
    walk: Walk, values: np.ndarray, seconds: float, totals: np.ndarray, answers: np.ndarray
) -> None:
    """Row 0 counts the entries in [now - seconds, now). The next rows sum each row of `values` over them."""
    then, group, now, asked = walk
    width = len(answers)
    head = 0
    while len(now) and head < len(then) and then[head] < now[0] - seconds:
        head += 1
    tail = head
    for i in range(len(now)):
        while head < len(then) and then[head] < now[i]:
            g = group[head]
            if g >= 0:
                totals[g, 0] += 1
                for k in range(1, width):
                    totals[g, k] += np.int64(values[k - 1, head] * STEPS_PER_UNIT)
            head += 1
        while tail < head and then[tail] < now[i] - seconds:
            g = group[tail]
            if g >= 0:
                totals[g, 0] -= 1
                for k in range(1, width):
                    totals[g, k] -= np.int64(values[k - 1, tail] * STEPS_PER_UNIT)
            tail += 1
        g = asked[i]
        answers[0, i] = totals[g, 0] if g >= 0 else np.nan
        for k in range(1, width):
            answers[k, i] = totals[g, k] / STEPS_PER_UNIT if g >= 0 else np.nan


@njit(cache=True)
def seconds_since(walk: Walk, most: float, latest: np.ndarray, answers: np.ndarray) -> None:
    """The age of the group's latest entry, or `most` where it is older or there is none."""
    then, group, now, asked = walk
    head = 0
    for i in range(len(now)):
        while head < len(then) and then[head] < now[i]:
            if group[head] >= 0:
                latest[group[head]] = then[head]
            head += 1
        answers[i] = min(now[i] - latest[asked[i]], most) if asked[i] >= 0 else np.nan


@njit(cache=True)
def run_lengths(
    walk: Walk, marked: np.ndarray, broken_at: np.ndarray, run: np.ndarray, answers: np.ndarray
) -> None:
    """The number of marked entries that came strictly after the group's latest unmarked one."""
    then, group, now, asked = walk
    head = 0
    for i in range(len(now)):
        while head < len(then) and then[head] < now[i]:
            g = group[head]
            if g >= 0 and not marked[head]:
                broken_at[g], run[g] = then[head], 0
            elif g >= 0 and then[head] > broken_at[g]:
                run[g] += 1
            head += 1
        answers[i] = run[asked[i]] if asked[i] >= 0 else np.nan
