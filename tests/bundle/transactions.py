"""A small table in which labels matter: a few merchants are bad for weeks at a time."""

import numpy as np
import pandas as pd

ROLES = {"label": "fraud", "time": "time", "amount": "amount", "account": "account", "merchant": "merchant"}
OPTIONS = {**ROLES, "id": "id", "label_delay": "2d", "preset": "quick", "folds": 2, "jobs": 0}


def transactions(rows=2000):
    random = np.random.default_rng(0)
    second = np.sort(random.integers(0, 80 * 86_400, rows))
    merchant = random.integers(0, 20, rows)
    amount = random.lognormal(3, 1, rows).round(2)
    bad = (merchant + 3 * (second // (16 * 86_400))) % 20 < 2
    channel = random.choice(["web", "shop", "phone", None], rows)
    columns = {
        "id": [f"{number:06}" for number in range(rows)],
        "time": pd.Timestamp("2024-01-01") + pd.to_timedelta(second, "s"),
        "account": random.integers(0, 40, rows),
        "merchant": merchant,
        "channel": pd.array(channel, "str"),
        "distance": np.where(random.random(rows) < 0.1, np.nan, random.normal(size=rows).round(2)),
        "amount": amount,
        "fraud": (random.random(rows) < 0.01 + 0.5 * bad + 0.4 * (amount > 90)).astype(int),
    }
    return pd.DataFrame(columns)


def batches(table, count=3):
    return [table.iloc[part] for part in np.array_split(np.arange(len(table)), count)]
