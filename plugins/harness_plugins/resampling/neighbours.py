"""Nearest neighbours: exact where that is cheap, and within nearby k-means cells beyond."""

import math
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.cluster import MiniBatchKMeans
from sklearn.neighbors import NearestNeighbors

EXACT_PAIRS = 200_000_000
CELLS_SEARCHED = 3
MOST_CELLS = 256


def _exact(rows: np.ndarray, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    return NearestNeighbors(n_neighbors=count, algorithm="brute").fit(rows).kneighbors(queries)


def nearest(
    rows: np.ndarray, queries: np.ndarray, count: int, exact_pairs: float = EXACT_PAIRS
) -> np.ndarray:
    """For each query, the positions of its `count` nearest rows, nearest first."""
    pairs = len(rows) * len(queries)
    if pairs <= exact_pairs or len(rows) < 10 * MOST_CELLS:
        return _exact(rows, queries, count)[1]

    cells = min(MOST_CELLS, math.ceil(2 * CELLS_SEARCHED * pairs / exact_pairs))
    evenly_spaced = rows[:: max(1, len(rows) // (40 * cells))]
    # Random centres follow the density, so cells come out alike in size; k-means++ favours outliers.
    grid = MiniBatchKMeans(cells, init="random", n_init=1, max_iter=5, random_state=0).fit(evenly_spaced)
    home = grid.predict(rows)
    searched = _exact(grid.cluster_centers_, queries, CELLS_SEARCHED)[1]

    distances = np.full((len(queries), CELLS_SEARCHED, count), np.inf)
    positions = np.zeros(distances.shape, dtype=np.intp)
    for cell in np.intersect1d(searched, home):
        members = np.flatnonzero(home == cell)
        askers, turn = np.nonzero(searched == cell)
        found = min(count, len(members))
        distances[askers, turn, :found], among_members = _exact(rows[members], queries[askers], found)
        positions[askers, turn, :found] = members[among_members]

    order = distances.reshape(len(queries), -1).argsort(axis=1, kind="stable")
    closest = np.take_along_axis(positions.reshape(len(queries), -1), order[:, :count], axis=1)
    lonely = np.isfinite(distances).sum(axis=(1, 2)) < count
    if lonely.any():
        closest[lonely] = _exact(rows, queries[lonely], count)[1]
    return closest


class Neighbours(BaseEstimator):
    """`nearest`, in the form that imbalanced-learn takes. `n_neighbors` counts the row itself."""

    def __init__(self, n_neighbors: int) -> None:
        self.n_neighbors = n_neighbors

    def fit(self, rows: np.ndarray) -> Self:
        self.rows_ = rows
        return self

    def kneighbors(self, queries: np.ndarray, return_distance: bool = False) -> np.ndarray:
        return nearest(self.rows_, queries, self.n_neighbors)

    # imbalanced-learn checks that this method exists, though its oversamplers never call it.
    kneighbors_graph = NearestNeighbors.kneighbors_graph
