"""Link prediction: do the embeddings tell edges that they never saw from pairs that are no edge?

Edges mostly join popular nodes and uniform non-edges mostly do not, so popularity alone separates
them. Degree-matched non-edges take that cue away.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.metrics import f1_score, precision_recall_curve, roc_auc_score

from harness_plugins.deeptrax.pairs import Graph

HELD_OUT_SHARE = 0.1
MOST_HELD_OUT = 50_000
FEWEST_TESTED = 20
DEGREE_STEP = 1.1
TRIES = 30


@dataclass(frozen=True)
class Trial:
    train: Graph
    tests: dict[str, tuple[np.ndarray, np.ndarray]]
    """By the kind of non-edge: held-out edges in random order, and one non-edge for each."""


def hold_out(graph: Graph, seed: int) -> Trial:
    random = np.random.default_rng(seed)
    count = len(graph.edges)
    held = random.choice(count, min(int(count * HELD_OUT_SHARE), MOST_HELD_OUT), replace=False)
    train = graph.where(~np.isin(np.arange(count), held))
    degrees = train.degrees()
    # A node that lost its only edges has no embedding to judge.
    edges = graph.edges[held]
    edges = edges[(degrees[edges] > 0).all(axis=1)]
    classes = {
        "uniform": np.minimum(degrees, 1),
        "degree-matched": np.ceil(np.log1p(degrees) / np.log(DEGREE_STEP)),
    }
    tests = {name: _with_non_edges(graph, edges, of_node, random) for name, of_node in classes.items()}
    return Trial(train, {name: test for name, test in tests.items() if len(test[0]) >= FEWEST_TESTED})


def _with_non_edges(
    graph: Graph, edges: np.ndarray, classes: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Swaps both ends of each edge for nodes of the same class until they form no edge.

    Among hubs that all know each other there is no such pair. Those edges are left out, since a less
    popular stand-in would bring the cue back.
    """
    members = np.argsort(classes, kind="stable")
    first, last = (np.searchsorted(classes[members], classes, side) for side in ("left", "right"))
    place = np.array([graph.nodes, 1], np.int64)
    taken = graph.edges @ place
    non_edges = np.empty_like(edges)
    unmatched = np.ones(len(edges), bool)
    for _ in range(TRIES):
        ends = edges[unmatched]
        drawn = np.sort(members[random.integers(first[ends], last[ends])], axis=1)
        non_edges[unmatched] = drawn
        is_edge = taken.take(np.searchsorted(taken, drawn @ place), mode="clip") == drawn @ place
        unmatched[unmatched] = is_edge | (drawn[:, 0] == drawn[:, 1])
    return edges[~unmatched], non_edges[~unmatched]


def judge(trial: Trial, vectors: np.ndarray) -> list[dict[str, Any]]:
    """AUC and F1 of unit vectors learnt from `trial.train`, and of the product of the two degrees."""
    popularity = trial.train.degrees()[:, None]
    results = []
    for kind, (edges, non_edges) in trial.tests.items():
        pairs = np.stack([edges, non_edges], axis=1).reshape(-1, 2)
        truth = np.tile([1, 0], len(edges))
        for method, values in {"deeptrax": vectors, "popularity": popularity}.items():
            scores = (values[pairs[:, 0]] * values[pairs[:, 1]]).sum(axis=1)
            quality = {"auc": float(roc_auc_score(truth, scores)), "f1": _f1(truth, scores)}
            results.append({"non_edges": kind, "method": method, "edges": len(edges), **quality})
    return results


def _f1(truth: np.ndarray, scores: np.ndarray) -> float:
    """On the second half of the pairs, at the threshold that is best on the first."""
    half = len(truth) // 4 * 2
    precision, recall, thresholds = precision_recall_curve(truth[:half], scores[:half])
    best = np.argmax((precision * recall / np.maximum(precision + recall, 1e-12))[:-1])
    return float(f1_score(truth[half:], scores[half:] >= thresholds[best]))
