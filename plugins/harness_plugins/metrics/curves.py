"""Metrics of the order of the scores, and of a threshold on them. Tied scores are flagged together."""

import numpy as np

import harness


def average_precision(cases: harness.Cases, fraud_rate: float | None = None) -> np.ndarray:
    """`fraud_rate` reweights the legitimate rows, to give the value on data with that share of fraud."""
    caught, precision = _precisions(cases, fraud_rate)
    with np.errstate(invalid="ignore"):
        return (np.diff(caught, axis=0, prepend=0) * precision).sum(axis=0) / caught[-1]


def precision_by_recall(cases: harness.Cases, fraud_rate: float | None = None) -> dict[str, np.ndarray]:
    """The mean over folds of the precision at which each recall is first reached."""
    recalls, precisions = np.linspace(0.01, 1, 100), []
    for fold in np.unique(cases.fold):
        caught, precision = _precisions(cases.take(np.flatnonzero(cases.fold == fold)), fraud_rate)
        precisions.append(precision[np.searchsorted(caught[:, 0] / caught[-1, 0], recalls), 0])
    return {"Recall": recalls, "Precision": np.mean(precisions, axis=0)}


def roc_auc(cases: harness.Cases) -> float:
    fraud = cases.labels == 1
    legitimate, frauds = np.sort(cases.scores[~fraud]), cases.scores[fraud]
    beaten = np.searchsorted(legitimate, frauds, "left") + np.searchsorted(legitimate, frauds, "right")
    return float(beaten.mean() / 2 / len(legitimate))


def max_f1(cases: harness.Cases) -> np.ndarray:
    caught, alarms = _counts(cases)
    return (2 * caught / (caught + alarms + caught[-1])).max(axis=0)


def recall_at_fpr(cases: harness.Cases, rate: float = 0.01) -> np.ndarray:
    caught, alarms = _counts(cases)
    allowed = alarms <= _share("rate", rate) * np.sum(cases.labels == 0)
    return (caught * allowed).max(axis=0) / caught[-1]


def macro_f1(cases: harness.Cases, threshold: float = 0.5) -> float:
    flagged = cases.scores >= _share("threshold", threshold)
    passed, alarms, missed, caught = np.bincount(2 * cases.labels + flagged, cases.weights, 4)
    return float(np.mean([2 * right / (2 * right + alarms + missed) for right in (passed, caught)]))


def _counts(cases: harness.Cases) -> tuple[np.ndarray, np.ndarray]:
    """Frauds and legitimate rows flagged at each fraud's score, from the highest down, for each draw."""
    thresholds = np.unique(-cases.scores[cases.labels == 1])
    rows = np.flatnonzero(-cases.scores <= thresholds[-1])
    groups = 2 * np.searchsorted(thresholds, -cases.scores[rows]) + cases.labels[rows]
    totals = cases.totals(rows, groups, np.ones(len(rows)), 2 * len(thresholds))
    return totals[1::2].cumsum(axis=0), totals[::2].cumsum(axis=0)


def _precisions(cases: harness.Cases, fraud_rate: float | None) -> tuple[np.ndarray, np.ndarray]:
    caught, alarms = _counts(cases)
    if fraud_rate is not None:
        rate, tested = _share("fraud_rate", fraud_rate), cases.labels.mean()
        alarms = alarms * (1 - rate) / rate * tested / (1 - tested)
    return caught, caught / np.maximum(caught + alarms, 1e-12)


def _share(name: str, value: object) -> float:
    if not isinstance(value, int | float) or not 0 < value < 1:
        raise harness.InputError(f'The metric parameter "{name}" is {value}. Give a number between 0 and 1.')
    return value
