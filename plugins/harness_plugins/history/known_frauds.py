"""An entity's record of fraud. Its clock is the time at which each label became known."""

import numpy as np

import harness
from harness_plugins.history.spending import Amounts
from harness_plugins.history.table import Columns, ratio
from harness_plugins.history.timeline import DAY, Timeline


def known_frauds(
    rows: harness.Rows,
    past: harness.Rows,
    relevant: np.ndarray,
    roles: list[str],
    amount_unit: float | None,
    memory: float,
) -> Columns:
    assert rows.time is not None and past.label is not None and past.known_at is not None
    timeline = Timeline.of(rows.time, past.known_at, relevant & ~np.isnan(past.label), memory)
    is_fraud = past.label[timeline.entries] == 1
    for role in roles:
        labelled = timeline.groups(getattr(past, role), getattr(rows, role))
        frauds = labelled.only(is_fraud)
        yield f"{role}.frauds_30d", timeline.count(frauds, 30 * DAY)
        yield f"{role}.days_since_fraud", timeline.days_since(frauds, memory)
        # The cap keeps a run that began before the memory from depending on how far back the timeline goes.
        run = timeline.run_lengths(labelled, is_fraud)
        yield f"{role}.fraud_run", np.minimum(run, timeline.count(frauds, memory))

    # A card is blocked at its first known fraud while a merchant trades on, so these go to the last role.
    for days in (7, 30):
        share = ratio(timeline.count(frauds, days * DAY), timeline.count(labelled, days * DAY))
        yield f"{role}.fraud_rate_{days}d", share
    yield f"{role}.days_since_legitimate", timeline.days_since(labelled.only(~is_fraud), memory)
    if amounts := Amounts.of(rows, past, timeline, amount_unit):
        count, total = amounts.totals(timeline, frauds, 30 * DAY)
        yield f"{role}.mean_fraud_amount_30d", ratio(total, count) * np.float32(amounts.unit)
