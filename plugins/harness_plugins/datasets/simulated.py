"""A seeded table of card transactions. More rows mean more accounts and merchants over the same 120 days."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from harness_plugins.datasets import card_fraud, card_market
from harness_plugins.datasets.card_market import DAY, DAYS, ONLINE, Accounts, Charges, Merchants
from harness_plugins.shared.parameters import require_counts

START = np.datetime64("2024-01-01T00:00:00")
SHARES_OF_ROWS = {
    card_fraud.stolen_cards: 0.006,
    card_fraud.compromised_merchants: 0.003,
    card_fraud.colluding_merchants: 0.003,
}


def generate(rows: int = 60_000, seed: int = 0) -> pd.DataFrame:
    require_counts(1000, rows=rows)
    require_counts(0, seed=seed)
    random = np.random.default_rng(seed)
    merchants = card_market.open_merchants(random, rows)
    accounts = card_market.open_accounts(random, rows, merchants)
    charges = card_market.spend(random, rows, accounts, merchants)

    schemes = [
        commit(random, round(share * rows), charges, accounts, merchants)
        for commit, share in SHARES_OF_ROWS.items()
    ]
    fraud = _plant(random, schemes, charges)
    return _table(random, charges, fraud, accounts, merchants)


def _plant(random: Generator, schemes: list[Charges], charges: Charges) -> np.ndarray:
    """Writes frauds over random honest charges, which keeps the row count exact, and returns the labels."""
    second = np.concatenate([scheme.second for scheme in schemes])
    within = second < DAYS * DAY
    slots = random.choice(len(charges.second), within.sum(), replace=False)
    for name, column in vars(charges).items():
        column[slots] = np.concatenate([getattr(scheme, name) for scheme in schemes])[within]
    fraud = np.zeros(len(charges.second), np.int8)
    fraud[slots] = 1
    return fraud


def _table(
    random: Generator, charges: Charges, fraud: np.ndarray, accounts: Accounts, merchants: Merchants
) -> pd.DataFrame:
    order = np.argsort(charges.second.astype(np.int64) * len(fraud) + np.arange(len(fraud)))
    account, merchant = charges.account[order], charges.merchant[order]
    region = merchants.region[merchant]
    regions = ["online", *(f"region {number}" for number in range(1, merchants.regions))]

    centres = random.uniform(0, 600, merchants.regions) + 1j * random.uniform(0, 600, merchants.regions)

    def scatter(where: np.ndarray) -> np.ndarray:
        offset = random.normal(0, 12, (2, len(where)))
        return (centres[where] + offset[0] + 1j * offset[1]).astype(np.complex64)

    distance = np.abs(scatter(accounts.home)[account] - scatter(merchants.region)[merchant]).round(1)
    distance[region == ONLINE] = np.nan
    columns = {
        "time": START + charges.second[order].astype("timedelta64[s]"),
        "account": account + 1,
        # Merchants are numbered by region and popularity, which their ids should not tell.
        "merchant": random.permutation(len(merchants.region)).astype(np.int32)[merchant] + 1,
        "category": pd.Categorical.from_codes(merchants.category[merchant], list(card_market.CATEGORIES)),
        "region": pd.Categorical.from_codes(region, regions),
        "km_from_home": distance,
        "amount": charges.amount[order].astype(np.float64).round(2),
        "fraud": fraud[order],
    }
    return pd.DataFrame(columns, copy=False)
