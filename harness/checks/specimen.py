"""The data on which plugins are checked: small and made up, unless the author names a dataset."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from harness.competition.options import Options
from harness.competition.setting import Setting, arrange
from harness.plugin.registry import Registry

ROWS = 2400
TICK = pd.Timedelta(hours=6)
TICKS = 360
TEST_SHARE = 0.3
ROLES = ("id", "time", "label_time", "amount", "loss", "account", "merchant")


def made_up() -> pd.DataFrame:
    """Every role, text, missing cells, unlabelled rows and many tied times, in no order.

    Frauds are both separable and unusual, so that a classifier and an anomaly detector can find them.
    """
    random = np.random.default_rng(0)
    fraud = random.random(ROWS) < 0.07
    ids = np.column_stack([random.integers(size, size=ROWS) for size in (TICKS, 60, 24)])
    # Many rows share their time, account and merchant with another, which shows a window that includes ties.
    echoes = np.flatnonzero(random.random(ROWS) < 0.2)
    ids[echoes] = ids[random.integers(ROWS, size=len(echoes))]
    tick, account, merchant = ids.T
    time = pd.Timestamp("2024-01-01") + tick * TICK
    amount = random.lognormal(3 + fraud, 0.6).round(2)
    numbers = random.normal(size=(ROWS, 2)) @ random.normal(size=(2, 6)) + random.normal(0, 0.4, (ROWS, 6))
    numbers += fraud[:, None] * random.normal([1.5, -1.5, 1.5, 1.5, -1.5, 0], 1.5, (ROWS, 6))
    channel = random.choice(["shop", "web", "phone"], ROWS, p=[0.6, 0.3, 0.1])
    table = pd.DataFrame(
        {
            "id": [f"t{number}" for number in range(ROWS)],
            "time": time,
            "label_time": time + random.integers(8, 41, ROWS) * TICK,
            "account": [f"a{number}" for number in account],
            "merchant": [f"m{number}" for number in merchant],
            "amount": amount,
            "loss": (0.8 * amount).round(2),
            **{f"x{place}": column for place, column in enumerate(numbers.T, 1)},
            "items": random.poisson(2 + fraud),
            # A value that only the last rows hold, and that sorts first, moves every other one's code.
            "channel": np.where(tick >= TICKS - 3, "app", channel),
            "country": random.choice(["FR", "DE", "Côte d'Ivoire"], ROWS),
            "fraud": fraud.astype(float),
        }
    )
    for name in ("account", "merchant", "amount", "x2", "country", "fraud"):
        table[name] = table[name].mask(random.random(ROWS) < 0.02)
    return table


def settings_for(given: Mapping[str, Any], registry: Registry) -> list[Setting]:
    """One hold-out forward in time and one at random, as far as the data allows both."""
    if "dataset" not in given:
        return _made_up_settings(**given)
    return _both_ways(Options.parse(given).over({"preset": "quick", "test_share": TEST_SHARE}), registry)


@cache
def _made_up_settings(**given: Any) -> list[Setting]:
    columns = {"label": "fraud", "positive": "1", **{role: role for role in ROLES}}
    return settings_for({**given, **columns, "dataset": made_up()}, Registry())


def _both_ways(options: Options, registry: Registry) -> list[Setting]:
    first = arrange(options, registry)
    if first.data.rows.time is None or first.data.marks is not None:
        return [first]
    other = "stratified" if first.forward else "time"
    return [first, arrange(options.model_copy(update={"split": other}), registry)]
