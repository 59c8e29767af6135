"""No leak: with the fold fixed, nothing that a test row may not know changes its features or its score.

Forward in time, a row at time t may not know labels with `known_at >= t`, nor see other rows with
`time >= t`. Under a random split it may not know any test label, nor see any other test row.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from harness.checks.fitted import Fitted, Ground, difference, fit
from harness.checks.outcome import Fault
from harness.plugin.choice import Choice

MOMENTS = 6

LABEL_REMEDY = (
    "A row at time t may use only labels with past.known_at < t. "
    "Order labels by known_at, not by time, and leave out ties."
)
BATCH_REMEDY = (
    "Learn every mean, scale, count, rank and list of categories in fit, "
    "and treat each row on its own after that."
)
WINDOW_REMEDY = (
    "A row at time t may read only entries of past with time < t: no later ones, and none tied with it."
)


@dataclass(frozen=True)
class Secret:
    """Masks over the log: some test rows, and what none of them may know."""

    watched: np.ndarray
    labels: np.ndarray
    rows: np.ndarray


def check_no_leak(choice: Choice[Any], ground: Ground, fitted: Fitted) -> None:
    before, secrets = fitted.output(ground), list(_secrets(ground))

    def compare(refitted: Fitted, altered: Ground, secret: Secret, what: str, remedy: str) -> None:
        after = refitted.output(altered)
        if refitted.drawn is None:
            after = after[after.index.isin(ground.log.position[secret.watched])]
        if moved := difference(before, after):
            raise Fault(f"When {what}, {moved}. {remedy}")

    unseen = "rows that came no earlier" if ground.forward else "other test rows"
    remedy = f"{WINDOW_REMEDY} {BATCH_REMEDY}" if ground.forward and fitted.features.steps else BATCH_REMEDY
    # Training rows are all that a fit is given, so one fit serves for many trials, and a sampler needs none.
    for secret in secrets if fitted.drawn is None else []:
        compare(
            fitted, _relabelled(ground, secret), secret, "labels not yet known were changed", LABEL_REMEDY
        )
        compare(fitted, _disguised(ground, secret), secret, f"{unseen} were changed", remedy)
        compare(fitted, ground.without(secret.rows), secret, f"{unseen} were dropped", remedy)
    secret = secrets[len(secrets) // 2]
    altered = _relabelled(_disguised(ground, secret), secret)
    compare(
        fit(choice, altered),
        altered,
        secret,
        f"it was fitted again with {unseen} and their labels changed",
        "Learn only from the arguments of fit, and keep nothing in globals or on the class.",
    )


def _secrets(ground: Ground) -> Iterator[Secret]:
    log, random = ground.log, np.random.default_rng(0)
    tested = np.isin(np.arange(len(log)), ground.fold.test)
    if not ground.forward:
        for count in (1, len(ground.fold.test) // 2, len(ground.fold.test) // 10):
            watched = np.isin(np.arange(len(log)), random.choice(ground.fold.test, count, replace=False))
            yield Secret(watched, tested, tested & ~watched)
        return
    assert log.time is not None and log.known_at is not None
    for now in np.quantile(log.time[tested], np.linspace(0, 0.9, MOMENTS), method="lower"):
        # Every other one of an account's rows at this moment is watched, and the rest are hidden from it.
        tied = np.flatnonzero(tested & (log.time == now))
        if (ids := log.merchant if log.account is None else log.account) is not None:
            tied = tied[np.argsort(ids[tied], kind="stable")]
        watched = tested & (log.time < now)
        watched[tied[::2]] = True
        yield Secret(watched, log.known_at >= now, (log.time >= now) & ~watched)


def _relabelled(ground: Ground, secret: Secret) -> Ground:
    labels, known = ground.log.label, ground.splitter.labels
    assert labels is not None
    return replace(
        ground,
        log=replace(ground.log, label=np.where(secret.labels, 1 - labels, labels)),
        splitter=replace(ground.splitter, labels=np.where(secret.labels, 1 - known, known)),
    )


def _disguised(ground: Ground, secret: Secret) -> Ground:
    """Each hidden row keeps its time, and takes the rest from a random row, with its numbers stretched."""
    log, hidden = ground.log, secret.rows
    other = log.take(
        np.where(hidden, np.random.default_rng(0).integers(len(log), size=len(log)), range(len(log)))
    )
    numbers = other.features.select_dtypes("number")
    stretch = np.where(hidden, 3, 1).astype(np.float32)
    features = other.features.assign(**{name: numbers[name] * stretch for name in numbers})
    amount = None if other.amount is None else other.amount * stretch
    return replace(
        ground,
        log=replace(log, features=features, amount=amount, account=other.account, merchant=other.merchant),
    )
