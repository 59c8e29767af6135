import numpy as np
import pytest

from harness_plugins.deeptrax.embedding import embed
from harness_plugins.deeptrax.links import hold_out, judge
from harness_plugins.deeptrax.pairs import Graph
from harness_plugins.deeptrax.settings import Settings


@pytest.fixture(scope="module")
def only_popularity():
    """Ends are drawn independently, so there is nothing to learn but who is popular."""
    chance = 1 / np.arange(1, 1501)
    pairs = np.sort(np.random.default_rng(0).choice(1500, (40_000, 2), p=chance / chance.sum()), axis=1)
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    return Graph.of(1500, pairs, np.ones(len(pairs), np.float32))


def as_set(edges):
    return set(map(tuple, edges.tolist()))


def test_tested_edges_are_not_trained_on_and_non_edges_are_no_edges(only_popularity):
    trial = hold_out(only_popularity, seed=0)
    everything, trained = as_set(only_popularity.edges), as_set(trial.train.edges)

    assert len(everything - trained) == len(everything) // 10
    assert set(trial.tests) == {"uniform", "degree-matched"}
    for edges, non_edges in trial.tests.values():
        assert as_set(edges) <= everything - trained
        assert not as_set(non_edges) & everything
        assert (non_edges[:, 0] < non_edges[:, 1]).all()


def test_degree_matching_leaves_nothing_where_there_is_only_popularity(only_popularity):
    trial = hold_out(only_popularity, seed=0)
    auc = {(r["non_edges"], r["method"]): r["auc"] for r in judge(trial, embed(trial.train, Settings()))}

    assert auc["uniform", "popularity"] > 0.85
    assert auc["degree-matched", "popularity"] == pytest.approx(0.5, abs=0.02)
    assert auc["degree-matched", "deeptrax"] == pytest.approx(0.5, abs=0.04)


def test_a_complete_graph_has_nothing_to_test():
    pairs = np.column_stack(np.triu_indices(40, 1))
    assert hold_out(Graph.of(40, pairs, np.ones(len(pairs), np.float32)), seed=0).tests == {}
