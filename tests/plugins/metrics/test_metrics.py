from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

import harness
from harness.ranking.draws import draw
from harness_plugins.metrics import curves, queues


def cases_of(scores, labels, capacity=(1,), **roles):
    zeros = np.zeros(len(scores), int)
    given = {"weights": zeros + 1.0, "loss": zeros + 1.0, "fold": zeros, "queue": zeros} | roles
    arrays = {name: np.array(values) for name, values in given.items()}
    return harness.Cases(
        np.array(scores, float), np.array(labels, np.int8), capacity=np.array(capacity), **arrays
    )


def tied(seed, rows=300):
    random = np.random.default_rng(seed)
    labels = np.arange(rows) % 9 == 0
    scores = (0.6 * random.random(rows) + 0.3 * labels).round(1 + seed % 3)
    return cases_of(scores, labels, [20.5], loss=random.random(rows))


@given(st.integers(0, 999))
def test_metrics_agree_with_scikit_learn_on_tied_scores(seed):
    cases = tied(seed)
    labels, scores = cases.labels, cases.scores
    precision, recall, _ = reference.precision_recall_curve(labels, scores)
    alarms, caught, _ = reference.roc_curve(labels, scores, drop_intermediate=False)
    assert curves.average_precision(cases) == pytest.approx(
        [reference.average_precision_score(labels, scores)]
    )
    assert curves.roc_auc(cases) == pytest.approx(reference.roc_auc_score(labels, scores))
    assert curves.max_f1(cases) == pytest.approx(
        [np.max(2 * precision * recall / (precision + recall + 1e-12))]
    )
    assert curves.macro_f1(cases) == pytest.approx(reference.f1_score(labels, scores >= 0.5, average="macro"))
    assert curves.recall_at_fpr(cases, 0.1) == pytest.approx([caught[alarms <= 0.1].max()])


def test_reweighting_to_a_fraud_rate_equals_repeating_the_legitimate_rows():
    cases = tied(1)
    weights = np.where(cases.labels, 1, 4)
    expected = reference.average_precision_score(cases.labels, cases.scores, sample_weight=weights)
    assert curves.average_precision(cases, cases.labels.sum() / weights.sum()) == pytest.approx([expected])


@pytest.mark.parametrize("metric", [curves.average_precision, queues.prevented_loss])
def test_a_draw_equals_the_metric_on_repeated_rows(metric):
    cases = tied(2)
    draws = draw("unit", np.arange(300) // 2, cases.labels, 0)
    batched = metric(replace(cases, draws=draws))
    for number in range(5):
        repeated = np.arange(300).repeat(draws.weights[draws.block, number].astype(int))
        assert batched[number] == pytest.approx(metric(cases.take(repeated)).item(), rel=1e-5)


def test_prevented_loss_is_the_mean_over_every_order_of_the_ties():
    scores, labels, loss = (
        np.array([3, 2, 2, 2, 1]),
        np.array([1, 0, 1, 1, 1]),
        np.array([10, 99, 20, 40, 80.0]),
    )
    tops = [sorted(order, key=lambda row: -scores[row])[:3] for order in permutations(range(5))]
    expected = np.mean([(labels * loss)[top].sum() for top in tops])
    assert queues.prevented_loss(cases_of(scores, labels, [3], loss=loss)) == pytest.approx([expected])


def test_a_constant_score_on_a_file_sorted_by_label_gets_the_fraud_rate():
    cases = cases_of([0.5] * 100, [1] * 10 + [0] * 90, [10])
    assert queues.precision_at_k(cases) == curves.average_precision(cases) == pytest.approx([0.1])


def test_ordering_by_value_uses_the_amount_and_not_the_loss():
    cases = cases_of([0.9, 0.5, 0.4], [1, 1, 1], amount=[1, 100, 2.0], loss=[1, 30, 900.0])
    assert (queues.prevented_loss(cases), queues.prevented_loss_by_value(cases)) == ([1], [30])
    assert queues.reference_queues(cases) == pytest.approx(
        {"perfect queue": 900, "random queue": 931 / 3, "largest amount first": 30}
    )


def test_a_caught_account_is_neither_reviewed_nor_credited_again():
    # Week one: account 0 has two frauds and is caught. Week two: it tops the scores, but 1 is reviewed.
    roles = {"queue": [0, 0, 0, 1, 1, 1], "loss": [5, 7, 50, 100, 20, 300.0], "account": [7, 7, 8, 7, 8, 9]}
    cases = cases_of([0.9, 0.1, 0.5, 0.9, 0.5, 0.1], [1, 1, 0, 1, 1, 1], [1, 1], **roles)
    assert queues.prevented_loss(cases) == [5 + 100]
    assert queues.prevented_loss(replace(cases, unit=cases.account - 7)) == [5 + 7 + 20]
    assert queues.card_precision_at_k(replace(cases, labels=np.array([1, 1, 0, 1, 0, 1]))) == [0.5]


def test_the_perfect_queue_waits_for_a_units_costliest_period():
    roles = {"queue": [0, 0, 1, 1], "unit": [0, 1, 0, 2], "loss": [10, 4, 100, 7.0]}
    assert queues.reference_queues(cases_of([0] * 4, [1] * 4, [1, 1], **roles))["perfect queue"] == 4 + 100
