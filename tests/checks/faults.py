"""Small honest plugins for the tests to spoil, and a way to read what the checks make of them."""

import numpy as np

import harness
from harness.checks.run import outcomes


def found(target, status="failed", **options):
    return {each.check: each.message for each in outcomes(target, None, options) if each.status == status}


class Centroids:
    def __init__(self, context):
        self.context = context

    def fit(self, features, labels):
        self.way = features[labels == 1].mean(axis=0) - features[labels == 0].mean(axis=0)

    def decision_function(self, features):
        return features @ self.way


def model(factory, **fields):
    return harness.Model("suspect", factory, **{"ranks_only": True, **fields})


def step(column, needs=("time", "account", "merchant")):
    """A step that adds `column(rows, past)`."""

    class Step:
        def __init__(self, context):
            pass

        def fit(self, train, past):
            pass

        def transform(self, rows, past):
            return rows.features.assign(new=column(rows, past))

    return harness.Features("suspect", Step, needs=needs)


def count(rows, past, role, visible):
    """For each row, the entries of its account or merchant that `visible(time)` marks."""
    same = getattr(rows, role)[:, None] == getattr(past, role)
    return np.count_nonzero(same & visible(rows.time[:, None]), axis=1)
