"""Small made-up tables for the core's tests."""

import numpy as np
import pandas as pd


def payments(rows=1200, seed=0):
    random = np.random.default_rng(seed)
    fraud = random.random(rows) < 0.08
    return pd.DataFrame(
        {
            "a": random.normal(size=rows) + 1.5 * fraud,
            "b": random.normal(size=rows) - fraud,
            "price": random.lognormal(3, 1, rows).round(2),
            "shop": random.choice(["food", "fuel", "web"], rows),
            "fraud": fraud.astype(int),
        }
    )


def card_payments(rows=1200, seed=0):
    random = np.random.default_rng(seed + 1)
    return payments(rows, seed).assign(
        when=pd.Timestamp("2024-03-04") + pd.to_timedelta(random.integers(0, 70 * 24, rows), "h"),
        card=random.integers(1000, 1150, rows),
        till=random.integers(1, 80, rows),
    )


CARD_ROLES = {"label": "fraud", "time": "when", "amount": "price", "account": "card", "merchant": "till"}
QUICK = {"label": "fraud", "preset": "quick", "folds": 2, "samplers": "none", "models": "logistic", "jobs": 0}
