import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def towns():
    """Four towns of 40 cards and 30 shops each. A card shops in its own town only."""
    random = np.random.default_rng(7)
    rows = 2400
    town = random.integers(4, size=rows)
    return pd.DataFrame(
        {
            "card": [f"c{t}-{n:02}" for t, n in zip(town, random.integers(40, size=rows), strict=True)],
            "shop": [f"s{t}-{n:02}" for t, n in zip(town, random.integers(30, size=rows), strict=True)],
            "when": pd.Timestamp("2024-03-01") + pd.to_timedelta(random.integers(700, size=rows), unit="h"),
            "town": [f"town {t}" for t in town],
        }
    )
