"""The three kinds of fraud in the `simulated` dataset. Each makes about `wanted` charges."""

import numpy as np
from numpy.random import Generator

from harness_plugins.datasets.card_market import (
    DAY,
    DAYS,
    HOUR,
    ONLINE,
    RESALE,
    Accounts,
    Charges,
    Merchants,
)

CHARGES_PER_BURST = 3.3
CHARGES_PER_COLLUSION = 20
VICTIMS_PER_BREACH = 8


def stolen_cards(
    random: Generator, wanted: int, honest: Charges, accounts: Accounts, merchants: Merchants
) -> Charges:
    """A card is taken some hours after its owner used it."""
    last_use = random.integers(0, len(honest.second), round(wanted / CHARGES_PER_BURST))
    start = honest.second[last_use] + random.exponential(12 * HOUR, len(last_use))
    return _bursts(random, honest.account[last_use], start, accounts, merchants)


def compromised_merchants(
    random: Generator, wanted: int, honest: Charges, accounts: Accounts, merchants: Merchants
) -> Charges:
    """A merchant leaks the cards that it sees for three weeks, and some are abused elsewhere days later."""
    victims = round(wanted / CHARGES_PER_BURST)
    breached = honest.merchant[random.integers(0, len(honest.second), victims // VICTIMS_PER_BREACH + 1)]
    opens = np.full(len(merchants.region), 2 * DAYS * DAY, np.int32)
    opens[breached] = random.integers(-14 * DAY, (DAYS - 7) * DAY, len(breached))
    since = honest.second - opens[honest.merchant]
    leaked = random.permutation(np.flatnonzero((since >= 0) & (since < 21 * DAY)))[:victims]
    start = honest.second[leaked] + random.uniform(DAY, 10 * DAY, len(leaked))
    return _bursts(random, honest.account[leaked], start, accounts, merchants)


def colluding_merchants(
    random: Generator, wanted: int, honest: Charges, accounts: Accounts, merchants: Merchants
) -> Charges:
    """For some weeks a merchant runs other people's cards among its real sales, until it is found out."""
    count = wanted // CHARGES_PER_COLLUSION + 1
    colluding = random.integers(0, len(merchants.region), count)
    begins = random.integers(-14, DAYS - 7, count)
    lasts = random.integers(10, 40, count)
    greed = random.lognormal(0.5, 0.4, count)

    scheme = random.integers(0, count, wanted)
    day = begins[scheme] + random.integers(0, lasts[scheme])
    second = day * DAY + random.normal(15, 5, wanted) % 24 * HOUR
    account = honest.account[random.integers(0, len(honest.second), wanted)]
    amount = merchants.charge(random, colluding[scheme], greed[scheme])
    kept = day >= accounts.opened[account]
    return Charges(second[kept], account[kept], colluding[scheme][kept], amount[kept])


def _bursts(
    random: Generator, victim: np.ndarray, start: np.ndarray, accounts: Accounts, merchants: Merchants
) -> Charges:
    """Each thief spends at their own pace until they tire, or the owner notices and the card is blocked."""
    count = len(victim)
    attempts = random.geometric(0.2, count)
    thief = np.repeat(np.arange(count), attempts)
    first = np.cumsum(attempts) - attempts
    waited = np.cumsum(random.exponential(random.lognormal(np.log(1.5 * HOUR), 1.2, count)[thief]))
    waited -= waited[first][thief]
    noticed = random.uniform(HOUR, 2 * DAY, count)

    base = np.where(
        random.random(count) < 0.5, accounts.home[victim], random.integers(1, merchants.regions, count)
    )
    region = np.where(random.random(count) < 0.45, ONLINE, base)[thief]
    merchant = merchants.visit(random, region)
    for _ in range(2):
        moves_on = random.random(len(thief)) > RESALE[merchants.category[merchant]]
        merchant[moves_on] = merchants.visit(random, region[moves_on])

    factor = random.lognormal(0.6, 0.6, count)[thief]
    factor[first[random.random(count) < 0.25]] = 0.05  # a small charge to see whether the card works
    amount = merchants.charge(random, merchant, factor)
    kept = waited < noticed[thief]
    return Charges((start[thief] + waited)[kept], victim[thief][kept], merchant[kept], amount[kept])
