"""Skip-gram with negative sampling, on one thread.

For a pair (a, b) and k nodes n drawn by frequency to the power 3/4, it raises

    log sigmoid(w_a . c_b) + sum over n of log sigmoid(-w_a . c_n)
"""

import numpy as np
from numba import njit
from scipy.special import expit

NEGATIVES = 5
NOISE_POWER = 0.75
RATE = 0.1
# The list of negatives is longer than that of the pairs, so a pair meets others on each pass.
NOISE_EXTRA = 1009

# Looking the sigmoid up is several times faster than computing it.
REACH, PER_UNIT = 8, 64
SIGMOID = expit(np.linspace(-REACH, REACH, 2 * REACH * PER_UNIT + 1)).astype(np.float32)


def draw(weights: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """`count` shuffled positions, each as often as its share of the weights says, to within one."""
    totals = np.cumsum(weights, dtype=np.float64)
    ends = np.floor(totals * (count / totals[-1]) + random.random()).astype(np.int64)
    return random.permutation(np.repeat(np.arange(len(weights), dtype=np.int32), np.diff(ends, prepend=0)))


def skip_gram(
    pairs: np.ndarray, nodes: int, dimension: int, passes: int, random: np.random.Generator
) -> np.ndarray:
    """Unit vectors from shuffled pairs; zeros for a node that is in none."""
    counts = np.bincount(pairs.ravel(), minlength=nodes)
    noise = draw(counts**NOISE_POWER, len(pairs) + NOISE_EXTRA, random)
    centres = (random.random((nodes, dimension), np.float32) - 0.5) / 2
    contexts = np.zeros_like(centres)
    _descend(centres, contexts, pairs, noise, passes)

    # The sum makes nodes similar for meeting each other as well as for meeting the same others. The
    # mean is a direction that all nodes share, and it would make rare nodes look alike.
    learnt = (centres + contexts)[counts > 0]
    learnt -= learnt.mean(axis=0)
    vectors = np.zeros_like(centres)
    vectors[counts > 0] = learnt / np.maximum(np.linalg.norm(learnt, axis=1, keepdims=True), 1e-12)
    return vectors


@njit(cache=True, fastmath=True, error_model="numpy")
def _descend(
    centres: np.ndarray, contexts: np.ndarray, pairs: np.ndarray, noise: np.ndarray, passes: int
) -> None:
    dimension = centres.shape[1]
    change = np.empty(dimension, np.float32)
    # Unsigned, so that indexing skips the test for a negative position.
    targets = np.empty(NEGATIVES + 1, np.uint32)
    errors = np.empty(NEGATIVES + 1, np.float32)
    drawn = 0
    for step in range(passes * len(pairs)):
        rate = np.float32(RATE * (1 - step / (passes * len(pairs))))
        turn, row = divmod(step, len(pairs))
        side = (turn + row) & 1
        centre, targets[0] = np.uint32(pairs[row, side]), pairs[row, 1 - side]
        for k in range(1, len(targets)):
            targets[k] = noise[drawn]
            drawn = drawn + 1 if drawn + 1 < len(noise) else 0
        for k in range(len(targets)):
            target, score = targets[k], np.float32(0)
            for j in range(dimension):
                score += centres[centre, j] * contexts[target, j]
            place = min(max((float(score) + REACH) * PER_UNIT + 0.5, 0), len(SIGMOID) - 1)
            errors[k] = rate * (np.float32(k == 0) - SIGMOID[np.uint32(place)])
        for j in range(dimension):
            change[j] = 0
        for k in range(len(targets)):
            target, error = targets[k], errors[k]
            for j in range(dimension):
                context = contexts[target, j]
                change[j] += error * context
                contexts[target, j] = context + error * centres[centre, j]
        for j in range(dimension):
            centres[centre, j] += change[j]
