"""How new a merchant, a category or a place is to an entity."""

import numpy as np

from harness_plugins.history.spending import Amounts
from harness_plugins.history.table import Columns, ratio
from harness_plugins.history.timeline import DAY, Groups, Timeline


def pairs(
    timeline: Timeline, accounts: Groups, merchants: Groups, amounts: Amounts | None, memory: float
) -> Columns:
    both = accounts.crossed(merchants)
    sums = timeline.sums(both, memory, amounts.entries[:2] if amounts else None)
    yield "pair.is_new", 1 - np.sign(sums[0])
    yield "pair.share", ratio(sums[0], timeline.count(accounts, memory))
    if amounts:
        yield "pair.amount_to_mean", ratio(amounts.rows, ratio(sums[2], sums[1]))
    yield "pair.count_1d", timeline.count(both, DAY)
    yield "pair.days_since", timeline.days_since(both, memory)

    earlier, their_pairs, recent = timeline.as_rows(both, 7 * DAY)
    new = np.zeros(len(timeline.then), bool)
    new[recent] = earlier.count(their_pairs, memory) == 0
    yield "account.new_merchants_1d", timeline.count(accounts.only(new), DAY)
    visits = timeline.count(merchants, 7 * DAY)
    yield "merchant.new_account_share_7d", ratio(timeline.count(merchants.only(new), 7 * DAY), visits)


def habit(
    role: str, column: str, timeline: Timeline, groups: Groups, values: Groups, memory: float
) -> Columns:
    alike = groups.crossed(values)
    yield f"{role}.{column}.share", ratio(timeline.count(alike, memory), timeline.count(groups, memory))
    yield f"{role}.{column}.days_since", timeline.days_since(alike, memory)
