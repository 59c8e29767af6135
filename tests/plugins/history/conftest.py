import numpy as np
import pandas as pd
import pytest

import harness

DAY = 86400.0


@pytest.fixture(scope="session")
def random_log():
    """Makes a log in no order, with tied times, refunds, uneven label delays and gaps in every column."""

    def make(seed=0, size=400, days=120):
        random = np.random.default_rng(seed)

        def with_gaps(values, gap):
            return np.where(random.random(size) < 0.06, gap, values)

        # Days and half hours are few, so that times tie and entries fall on the very edges of windows.
        time = 19_000 * DAY + random.integers(0, days, size) * DAY + random.choice([0, 1, 2, 27], size) * 1800
        account = random.integers(1, 6, size)
        amount = with_gaps(np.round(random.lognormal(3, 1, size) - 2, 2), np.nan)
        place = with_gaps(np.where(random.random(size) < 0.6, account, random.integers(0, 7, size)), -1)
        label = with_gaps(random.random(size) < 0.35, np.nan).astype(np.float32)
        features = {
            "paid": amount.astype(np.float32),
            "place": pd.Categorical.from_codes(place, list("abcdefg")),
            "items": with_gaps(random.integers(0, 3, size) + account, np.nan).astype(np.float32),
            "holder": pd.Categorical(account.astype(str)),
        }
        return harness.Rows(
            pd.DataFrame(features),
            np.arange(size),
            label=label,
            time=time,
            known_at=np.where(np.isnan(label), np.inf, time + random.choice([0, 7, 40], size) * DAY),
            amount=amount,
            account=with_gaps(account * -7919, 0),
            merchant=with_gaps(random.integers(1, 25, size) * 104729, 0),
        )

    return make
