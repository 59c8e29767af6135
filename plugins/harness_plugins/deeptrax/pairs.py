"""The pair graph: two items are a pair when one owner used both within a time window.

Merchants are the items and accounts the owners, or the other way round.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numba import njit
from pandas.util import hash_array
from scipy import sparse

MOST_PARTNERS = 20
MOST_PAIRS = 20_000_000
PAIRED_SHARE = 0.75


@dataclass(frozen=True)
class Trail:
    """Transactions by owner, then by time. Items are codes from 0."""

    owner: np.ndarray
    item: np.ndarray
    time: np.ndarray

    @classmethod
    def of(cls, owner: np.ndarray, item: np.ndarray, time: np.ndarray) -> Self:
        # Ties follow a hash: neither the file's order nor the ids' order may decide who meets whom.
        scrambled = hash_array(hash_array(owner.astype(np.int64)) + item.astype(np.uint64))
        order = np.lexsort((scrambled, time, owner))
        return cls(owner[order].astype(np.int64), item[order].astype(np.int32), time[order])

    def where(self, keep: np.ndarray) -> Self:
        return replace(self, owner=self.owner[keep], item=self.item[keep], time=self.time[keep])

    def usual_window(self) -> float:
        """The gap within which three quarters of the moves from one item to the next happen."""
        moves = (self.owner[1:] == self.owner[:-1]) & (self.item[1:] != self.item[:-1])
        gaps = np.diff(self.time)[moves]
        return max(float(np.quantile(gaps, PAIRED_SHARE, method="higher")), 1.0) if len(gaps) else 1.0


@dataclass(frozen=True)
class Graph:
    """Undirected edges, sorted, with the lower node first."""

    nodes: int
    edges: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, nodes: int, pairs: np.ndarray, weights: np.ndarray) -> Self:
        summed = sparse.coo_array((weights, tuple(pairs.T)), shape=(nodes, nodes)).tocsr().tocoo()
        return cls(nodes, np.column_stack(summed.coords).astype(np.int32, copy=False), summed.data)

    def where(self, keep: np.ndarray) -> Self:
        return replace(self, edges=self.edges[keep], weights=self.weights[keep])

    def degrees(self) -> np.ndarray:
        return np.bincount(self.edges.ravel(), minlength=self.nodes)


def window_pairs(
    trail: Trail, window: float, seed: int, most_pairs: int = MOST_PAIRS
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of different items, the lower first, and their weights exp(-gap / window).

    A transaction meets a bounded sample of those that follow it, so a busy owner costs, and counts,
    in proportion to its transactions and not to their square.
    """
    following = _following(trail.owner, trail.time, window)
    partners = MOST_PARTNERS
    while partners > 1 and np.minimum(following, partners).sum() > most_pairs:
        partners //= 2
    offsets = np.random.default_rng(seed).random(len(following))
    return _meet(trail.item, trail.time, following, np.minimum(following, partners), offsets, window)


@njit(cache=True)
def _following(owner: np.ndarray, time: np.ndarray, window: float) -> np.ndarray:
    counts = np.empty(len(owner), np.int64)
    end = 0
    for row in range(len(owner)):
        while end < len(owner) and owner[end] == owner[row] and time[end] - time[row] <= window:
            end += 1
        counts[row] = end - row - 1
    return counts


@njit(cache=True)
def _meet(
    item: np.ndarray,
    time: np.ndarray,
    following: np.ndarray,
    partners: np.ndarray,
    offsets: np.ndarray,
    window: float,
) -> tuple[np.ndarray, np.ndarray]:
    pairs = np.empty((partners.sum(), 2), np.int32)
    weights = np.empty(len(pairs), np.float32)
    found = 0
    for row in range(len(item)):
        start = int(offsets[row] * following[row])
        for turn in range(partners[row]):
            other = row + 1 + (start + turn * following[row]) // partners[row]
            if item[other] != item[row]:
                pairs[found, 0] = min(item[row], item[other])
                pairs[found, 1] = max(item[row], item[other])
                weights[found] = np.exp((time[row] - time[other]) / window)
                found += 1
    return pairs[:found], weights[:found]
