from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness_plugins.deeptrax.pairs import MOST_PARTNERS, Graph, Trail, window_pairs
from harness_plugins.deeptrax.walks import CONTEXT, LENGTH, WALKS, random_walks, walk_pairs

transactions = st.lists(
    st.tuples(st.integers(0, 2), st.integers(0, 5), st.integers(0, 12)), min_size=1, max_size=MOST_PARTNERS
)


def trail_of(rows):
    owner, item, time = np.array(rows).T
    return Trail.of(owner, item, time.astype(float))


@given(transactions, st.integers(1, 6))
def test_the_graph_equals_a_loop_over_all_pairs(rows, window):
    expected = Counter()
    for (owner, item, time), (other_owner, other_item, other_time) in combinations(rows, 2):
        gap = abs(time - other_time)
        if owner == other_owner and item != other_item and gap <= window:
            expected[min(item, other_item), max(item, other_item)] += np.exp(-gap / window)

    graph = Graph.of(6, *window_pairs(trail_of(rows), float(window), seed=0))

    assert [tuple(edge) for edge in graph.edges] == sorted(expected)
    assert graph.weights == pytest.approx([expected[edge] for edge in sorted(expected)], rel=1e-5)


def test_a_busy_owner_makes_few_pairs_and_favours_no_neighbouring_ids():
    count = 20_000
    trail = trail_of([(0, item, 0) for item in range(count)])

    pairs, _ = window_pairs(trail, 60.0, seed=0)

    assert count < len(pairs) <= MOST_PARTNERS * count
    # Two uniform draws lie a third of the range apart, at every place in the list.
    assert np.diff(pairs[-5000:]).mean() == pytest.approx(count / 3, rel=0.1)
    assert len(window_pairs(trail, 60.0, seed=0, most_pairs=3 * count)[0]) <= 3 * count


def test_the_usual_window_covers_three_quarters_of_the_moves():
    times = np.cumsum([0, 10, 20, 30, 40, 5000])
    assert trail_of([(0, item, time) for item, time in enumerate(times)]).usual_window() == 40


def test_walks_follow_edges_by_their_weight():
    leaves = np.arange(1, 201)
    star = np.column_stack([0 * leaves, leaves])
    graph = Graph.of(202, star, np.where(leaves <= 100, 3, 1).astype(np.float32))

    walks = random_walks(graph, np.random.default_rng(0))

    assert Counter(walks[:, 0]) == dict.fromkeys(range(201), WALKS)
    assert ((walks[:, 1:] == 0) != (walks[:, :-1] == 0)).all()
    assert (walks[:, 1:][walks[:, 1:] > 0] <= 100).mean() == pytest.approx(0.75, abs=0.02)


def test_pairs_from_walks_stay_within_one_walk_and_its_context():
    walks = np.arange(3)[:, None] * 100 + np.arange(LENGTH)
    gaps = np.diff(walk_pairs(walks, 5000, np.random.default_rng(0))).ravel()
    assert [gap for gap, _ in Counter(gaps).most_common()] == list(range(1, CONTEXT + 1))
