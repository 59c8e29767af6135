"""From transactions to a graph, and from a graph to vectors."""

import numpy as np

from harness_plugins.deeptrax.pairs import MOST_PAIRS, Graph, Trail, window_pairs
from harness_plugins.deeptrax.settings import Settings
from harness_plugins.deeptrax.skipgram import draw, skip_gram
from harness_plugins.deeptrax.walks import random_walks, walk_pairs

PASSES = 4
PAIRS_PER_NODE = 125
MOST_STEPS = 100_000_000


def pair_graph(
    trail: Trail, items: int, settings: Settings, most_pairs: int = MOST_PAIRS
) -> tuple[Graph, float]:
    """The graph of the items that are used often enough, and its window in seconds."""
    common = trail.where(np.bincount(trail.item)[trail.item] >= settings.min_count)
    window = settings.window_seconds() or common.usual_window()
    return Graph.of(items, *window_pairs(common, window, settings.seed, most_pairs)), window


def embed(graph: Graph, settings: Settings, most_steps: int = MOST_STEPS) -> np.ndarray:
    """A unit vector per node, or zeros where nothing was learnt about it."""
    if not len(graph.edges):
        return np.zeros((graph.nodes, settings.dimension), np.float32)
    random = np.random.default_rng(settings.seed)
    wanted = PAIRS_PER_NODE * np.count_nonzero(graph.degrees()) + int(graph.weights.sum())
    count = min(int(wanted), most_steps // PASSES)
    if settings.mode == "walks":
        pairs = walk_pairs(random_walks(graph, random), count, random)
    else:
        pairs = graph.edges.take(draw(graph.weights, count, random), axis=0)
    return skip_gram(np.ascontiguousarray(pairs), graph.nodes, settings.dimension, PASSES, random)
