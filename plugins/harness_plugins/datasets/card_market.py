"""The merchants and cardholders of the `simulated` dataset, and their honest spending."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

HOUR, DAY = 3600, 86400
DAYS = 120
ROWS_PER_ACCOUNT, ROWS_PER_MERCHANT = 60, 120
FAVOURITES = 12
ONLINE = 0  # the region that holds the web shops


class Category(NamedTuple):
    share: float
    price: float
    spread: float
    round_share: float
    resale: float
    """The chance that a thief who comes across such a merchant buys there."""


CATEGORIES = {
    "groceries": Category(0.22, 32, 0.7, 0.0, 0.3),
    "restaurants": Category(0.18, 21, 0.6, 0.1, 0.2),
    "fuel": Category(0.10, 42, 0.4, 0.4, 0.5),
    "transport": Category(0.08, 8, 0.7, 0.0, 0.2),
    "clothing": Category(0.10, 55, 0.7, 0.0, 0.7),
    "health": Category(0.07, 24, 0.8, 0.0, 0.1),
    "home": Category(0.07, 60, 1.0, 0.05, 0.4),
    "entertainment": Category(0.06, 18, 0.7, 0.2, 0.5),
    "electronics": Category(0.05, 120, 1.0, 0.05, 1.0),
    "travel": Category(0.03, 190, 0.8, 0.05, 0.8),
    "gift cards": Category(0.04, 50, 0.7, 0.9, 1.0),
}
SHARE, PRICE, SPREAD, ROUND_SHARE, RESALE = np.array(list(CATEGORIES.values()), np.float32).T


@dataclass(frozen=True)
class Charges:
    second: np.ndarray
    account: np.ndarray
    merchant: np.ndarray
    amount: np.ndarray


@dataclass(frozen=True)
class Merchants:
    """Numbered region by region, the more popular first."""

    region_starts: np.ndarray
    region: np.ndarray
    category: np.ndarray
    price: np.ndarray

    @property
    def regions(self) -> int:
        return len(self.region_starts) - 1

    def visit(self, random: Generator, region: np.ndarray) -> np.ndarray:
        rank = random.random(region.shape) ** 2 * np.diff(self.region_starts)[region]
        return self.region_starts[region] + rank.astype(np.int32)

    def charge(self, random: Generator, merchant: np.ndarray, factor: np.ndarray) -> np.ndarray:
        """Amounts around `factor` times each merchant's usual price, in the habits of its category."""
        category = self.category[merchant]
        amount = np.exp(SPREAD[category] * random.standard_normal(len(merchant), np.float32))
        amount *= self.price[merchant] * factor
        rounded = random.random(len(merchant), np.float32) < ROUND_SHARE[category]
        amount[rounded] = np.ceil(amount[rounded] / 5) * 5
        return np.maximum(amount, 0.5)


@dataclass(frozen=True)
class Accounts:
    home: np.ndarray
    opened: np.ndarray
    """The first day on which the card is in use."""
    wealth: np.ndarray
    usual_hour: np.ndarray
    online_share: np.ndarray


def open_merchants(random: Generator, rows: int) -> Merchants:
    count = max(rows // ROWS_PER_MERCHANT, 60)
    starts = np.linspace(0, count, min(count // 50 + 2, 24) + 1).astype(np.int32)
    category = random.choice(len(SHARE), count, p=SHARE / SHARE.sum()).astype(np.int8)
    region = np.repeat(np.arange(len(starts) - 1, dtype=np.int8), np.diff(starts))
    return Merchants(starts, region, category, PRICE[category] * _lognormal(random, 0.35, count))


def open_accounts(random: Generator, rows: int, merchants: Merchants) -> Accounts:
    count = rows // ROWS_PER_ACCOUNT
    return Accounts(
        home=random.integers(ONLINE + 1, merchants.regions, count, np.int8),
        opened=np.where(random.random(count) < 0.15, random.integers(0, DAYS - 7, count), 0).astype(np.int16),
        wealth=_lognormal(random, 0.4, count),
        usual_hour=random.normal(14.5, 2.5, count).astype(np.float32),
        online_share=random.beta(1.5, 6, count).astype(np.float32),
    )


def spend(random: Generator, rows: int, accounts: Accounts, merchants: Merchants) -> Charges:
    """Honest charges. Trips, sprees, splurges and new shops make some of them look like fraud."""
    count = len(accounts.home)
    activity = random.lognormal(0, 0.7, count) * (DAYS - accounts.opened)
    account = np.repeat(np.arange(count, dtype=np.int32), random.multinomial(rows, activity / activity.sum()))
    second = _moments(random, account, accounts)
    merchant = _shops(random, account, second, accounts, merchants)
    factor = accounts.wealth[account]
    splurge = np.flatnonzero(random.random(rows, np.float32) < 0.02)
    factor[splurge] *= random.uniform(2, 6, len(splurge))
    return Charges(second, account, merchant, merchants.charge(random, merchant, factor))


def _moments(random: Generator, account: np.ndarray, accounts: Accounts) -> np.ndarray:
    rows = len(account)
    day = random.integers(accounts.opened[account], DAYS, dtype=np.int32)
    hour = (accounts.usual_hour[account] + 3.5 * random.standard_normal(rows, np.float32)) % 24
    second = day * DAY + (hour * HOUR).astype(np.int32)

    follows = random.random(rows, np.float32) < 0.25
    follows &= np.diff(account, prepend=np.int32(-1)) == 0
    row = np.arange(rows, dtype=np.int32)
    first_of_spree = np.maximum.accumulate(np.where(follows, 0, row))
    pause = (60 + 1500 * random.standard_exponential(rows, np.float32)).astype(np.int32)
    return second[first_of_spree] + (row - first_of_spree) * pause


def _shops(
    random: Generator, account: np.ndarray, second: np.ndarray, accounts: Accounts, merchants: Merchants
) -> np.ndarray:
    def near(buyer: np.ndarray, region: np.ndarray) -> np.ndarray:
        online = random.random(len(buyer), np.float32) < accounts.online_share[buyer]
        return merchants.visit(random, np.where(online, ONLINE, region[buyer]))

    count, rows = len(accounts.home), len(account)
    favourites = near(np.repeat(np.arange(count), FAVOURITES), accounts.home)
    liking = (random.random(rows, np.float32) ** 2 * FAVOURITES).astype(np.int32)
    merchant = favourites[account * FAVOURITES + liking]

    exploring = random.random(rows, np.float32) < 0.25
    merchant[exploring] = near(account[exploring], accounts.home)

    leaves = random.integers(0, DAYS * DAY, count, np.int32)
    returns = leaves + random.integers(0, 12, count, np.int32) * DAY
    away = (leaves[account] <= second) & (second < returns[account])
    merchant[away] = near(account[away], random.integers(ONLINE + 1, merchants.regions, count))
    return merchant


def _lognormal(random: Generator, spread: float, count: int) -> np.ndarray:
    return random.lognormal(0, spread, count).astype(np.float32)
