"""A small clean table of claims, and ways to read it."""

import numpy as np
import pandas as pd

from harness.data.column_options import ColumnOptions
from harness.data.loading import load

ROLES = {"label": "fraud", "id": "claim", "time": "filed", "amount": "amount", "account": "card"}


def claims(rows=150):
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "claim": np.arange(rows) + 1000,
            "filed": pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(rows) * 41_220, unit="s"),
            "card": random.integers(0, 20, rows) + 4_000_000_000_000_000_001,
            "amount": (random.random(rows) ** 3 * 5000).round(2),
            "balance": random.normal(0, 2000, rows).round(2),
            "visits": random.choice([1, 2, 3, 1500, np.nan], rows),
            "online": random.random(rows) < 0.5,
            "city": random.choice(["Zürich", "São Paulo", "Paris, Texas", "NA", None], rows),
            "fraud": (random.random(rows) < 0.2).astype(int),
        }
    )


def read(source, **options):
    return load(source, ColumnOptions(**options), labelled="label" in options)


def told(data):
    return " ".join(finding.text for finding in data.findings)


def assert_same_rows(found, expected):
    pd.testing.assert_frame_equal(found.features, expected.features, check_exact=True)
    assert found.arrays().keys() == expected.arrays().keys()
    for name, values in expected.arrays().items():
        np.testing.assert_array_equal(found.arrays()[name], values, err_msg=name, strict=True)
