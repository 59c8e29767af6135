"""Metrics of a review queue with a capacity.

Prevented loss (PL) is the sum, over periods, of the loss of the reviewed cases that are truly fraud.
"""

from dataclasses import replace

import numpy as np

import harness

CAPACITY_MULTIPLES = (0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4)


def prevented_loss(cases: harness.Cases) -> np.ndarray:
    return harness.review(cases, cases.scores).saved


def prevented_loss_by_value(cases: harness.Cases) -> np.ndarray:
    # The amount and not the loss: a loss is known only after the fraud is.
    return harness.review(cases, cases.scores * _at_stake(cases), "sum").saved


def precision_at_k(cases: harness.Cases) -> np.ndarray:
    done = harness.review(cases, cases.scores)
    return done.frauds / done.reviews


def card_precision_at_k(cases: harness.Cases) -> np.ndarray:
    assert cases.account is not None
    return precision_at_k(replace(cases, unit=harness.numbered(cases.account)))


def reference_queues(cases: harness.Cases) -> dict[str, float]:
    queues = {
        "random queue": harness.review(cases, np.zeros(len(cases.labels))),
    }
    if cases.amount is not None:
        queues["largest amount first"] = harness.review(cases, _at_stake(cases), "sum")
    return {"perfect queue": _most_saved(cases), **{name: done.saved.item() for name, done in queues.items()}}


def loss_by_capacity(cases: harness.Cases) -> dict[str, list[float]]:
    done = [
        harness.review(replace(cases, capacity=cases.capacity * multiple), cases.scores)
        for multiple in CAPACITY_MULTIPLES
    ]
    return {"Reviews": [each.reviews.item() for each in done], "PL": [each.saved.item() for each in done]}


def _most_saved(cases: harness.Cases) -> float:
    """A unit is credited once, so it may pay to catch it in a later period: a transport problem."""
    if cases.unit is None:
        return harness.review(cases, cases.labels * cases.loss).saved.item()
    from scipy import optimize, sparse

    fraud = cases.labels == 1
    (queue, unit), case = np.unique([cases.queue[fraud], cases.unit[fraud]], axis=1, return_inverse=True)
    unit, each = np.unique(unit, return_inverse=True)[1], np.tile(np.arange(len(queue)), 2)
    uses = sparse.csr_array((np.ones(len(each)), (np.append(queue, len(cases.capacity) + unit), each)))
    limits = np.append(cases.capacity, np.ones(unit.max() + 1))
    return abs(optimize.linprog(-np.bincount(case, cases.loss[fraud]), uses, limits).fun)


def _at_stake(cases: harness.Cases) -> np.ndarray:
    assert cases.amount is not None
    return np.nan_to_num(cases.amount, posinf=0).clip(min=0)
