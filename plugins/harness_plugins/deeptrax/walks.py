"""Pairs from random walks over the pair graph, as in DeepWalk."""

import numpy as np

from harness_plugins.deeptrax.pairs import Graph

WALKS, LENGTH, CONTEXT = 10, 10, 5


def random_walks(graph: Graph, random: np.random.Generator) -> np.ndarray:
    """One walk per row, `WALKS` from each node with an edge. A step picks an edge by its weight."""
    order = np.argsort(graph.edges.ravel(), kind="stable")
    targets = graph.edges[:, ::-1].ravel()[order]
    totals = np.r_[0, np.cumsum(graph.weights[order // 2], dtype=np.float64)]
    degrees = graph.degrees()
    bounds = np.r_[0, np.cumsum(degrees)]

    walks = np.empty((LENGTH, WALKS * np.count_nonzero(degrees)), np.int32)
    walks[0] = np.repeat(np.flatnonzero(degrees), WALKS)
    for step in range(1, LENGTH):
        first, end = bounds[walks[step - 1]], bounds[walks[step - 1] + 1]
        chosen = np.searchsorted(totals, random.uniform(totals[first], totals[end]), "right") - 1
        walks[step] = targets[np.minimum(chosen, end - 1)]
    return walks.T


def walk_pairs(walks: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Nodes at most `CONTEXT` steps apart, the nearer more often, as word2vec's shrinking window has it."""
    places = [
        (start, start + gap)
        for gap in range(1, CONTEXT + 1)
        for start in range(LENGTH - gap)
        for _ in range(CONTEXT + 1 - gap)
    ]
    chosen = np.array(places, np.int8)[random.integers(len(places), size=count)]
    return walks[random.integers(len(walks), size=(count, 1)), chosen]
