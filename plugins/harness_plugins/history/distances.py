"""How far an entity's recent values lie from the population's, by the two tests of the SpiderNet paper.

B-test: S = 1/2 sum |a_i - b_i|, where a and b are the entity's and the population's shares in each bin.

W-test: the area between the two distribution functions. The signed area over a bin follows exactly from the
count and the sum of the values in each bin, so W is taken as the sum of those areas' sizes. That is the
Wasserstein distance, less what cancels inside a bin in which the two functions cross.
"""

import numpy as np
from numba import njit

from harness_plugins.history.sliding import STEPS_PER_UNIT, Walk


@njit(cache=True)
def window_distances(
    walk: Walk,
    totals: np.ndarray,
    seconds: float,
    bins: np.ndarray,
    values: np.ndarray,
    itself: np.ndarray,
    edges: np.ndarray,
    closing: np.ndarray,
    shares: np.ndarray,
    sums: np.ndarray,
) -> np.ndarray:
    """S and W over [now - seconds, now), walking as in `sliding`. NaN where the window is empty.

    `totals` is room for each group's count and sum in each bin.
    `itself` is the entry to leave out for each question, or -1. `shares` and `sums` are the population's
    count and sum of values in each bin, divided by its size. Without `edges`, W means nothing.
    The bins of S may be coarser: each ends with a bin that is marked as `closing`.
    """
    then, group, now, asked = walk
    totals[:] = 0
    sizes = np.zeros(len(totals), np.int64)
    answers = np.full((2, len(now)), np.nan, np.float32)
    head = tail = 0
    for i in range(len(now)):
        while head < len(then) and then[head] < now[i]:
            g = group[head]
            if g >= 0:
                sizes[g] += 1
                totals[g, bins[head], 0] += 1
                totals[g, bins[head], 1] += np.int64(values[head] * STEPS_PER_UNIT)
            head += 1
        while tail < head and then[tail] < now[i] - seconds:
            g = group[tail]
            if g >= 0:
                sizes[g] -= 1
                totals[g, bins[tail], 0] -= 1
                totals[g, bins[tail], 1] -= np.int64(values[tail] * STEPS_PER_UNIT)
            tail += 1

        g, own = asked[i], itself[i]
        own_bin = bins[own] if own >= 0 and group[own] == g else -1
        if g < 0 or sizes[g] == (own_bin >= 0):
            continue
        each = 1 / (sizes[g] - (own_bin >= 0))
        s = w = share_gap = closed_gap = sum_gap = area = 0.0
        for b in range(len(shares)):
            count, total = totals[g, b, 0], totals[g, b, 1]
            if b == own_bin:
                count, total = count - 1, total - np.int64(values[own] * STEPS_PER_UNIT)
            share_gap += count * each - shares[b]
            if closing[b]:
                s += abs(share_gap - closed_gap)
                closed_gap = share_gap
            sum_gap += total * each / STEPS_PER_UNIT - sums[b]
            # The area under a distribution function up to e is the mean of max(e - x, 0).
            reached = (edges[b] * share_gap if b < len(edges) else 0.0) - sum_gap
            w += abs(reached - area)
            area = reached
        answers[0, i], answers[1, i] = s / 2, w
    return answers
