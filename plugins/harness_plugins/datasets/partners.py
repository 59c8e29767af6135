"""Loans made through a bank's point-of-sale partners: the setting of the SpiderNet paper, simulated.

A partner that turns fraudulent adds made-up loans to its real ones for some weeks, until the defaults expose
it and it is closed. As in the paper, the label is the partner's: every loan of those weeks is marked.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator

from harness_plugins.shared.parameters import require_counts

START = np.datetime64("2023-01-02T00:00:00")
HOUR, DAY, WEEK = 3600, 86400, 7 * 86400
WEEKS = 78
FRAUDULENT_SHARE = 0.12
BREAK_EVEN_DEFAULT_RATE = 0.12
MADE_UP_DEFAULT_RATE = 0.85
UNCHECKED_LIMIT = 1500
"""Above this amount the bank phones the borrower."""
PRICES = {
    "phones": 420,
    "appliances": 560,
    "furniture": 900,
    "computers": 760,
    "jewellery": 680,
    "sport": 380,
}
TERMS = np.array([3, 6, 10, 12, 18, 24, 36])


@dataclass(frozen=True)
class Loans:
    partner: np.ndarray
    week: np.ndarray
    made_up: np.ndarray
    promoted: np.ndarray
    """Made during an honest promotion, which also brings more loans, longer terms and no deposit."""


def generate(partners: int = 1000, seed: int = 0) -> pd.DataFrame:
    require_counts(50, partners=partners)
    require_counts(0, seed=seed)
    random = np.random.default_rng(seed)
    week = np.arange(WEEKS)
    joins = np.where(random.random(partners) < 0.3, random.integers(0, WEEKS - 8, partners), 0)
    turns = np.where(random.random(partners) < FRAUDULENT_SHARE, random.integers(joins, WEEKS), WEEKS)
    # No scheme outlasts the label delay, so no partner trades on once its fraud is known.
    closes = turns + random.integers(5, 13, partners)
    trading = (joins[:, None] <= week) & (week < closes[:, None])
    promoting = (random.random((partners, WEEKS // 3)) < 0.08).repeat(3, axis=1)

    real_rate = random.lognormal(0.55, 0.6, partners)
    made_up_rate = real_rate * random.uniform(0.3, 1.2, partners)
    real = random.poisson(real_rate[:, None] * trading * (1 + 0.6 * promoting))
    made_up = random.poisson(made_up_rate[:, None] * (trading & (turns[:, None] <= week)))
    counts = np.stack([real, made_up])
    kind, partner, week = np.unravel_index(np.repeat(np.arange(counts.size), counts.ravel()), counts.shape)
    loans = Loans(partner, week, kind == 1, promoting[partner, week])

    table = _applications(random, loans, partners)
    table["fraud"] = (week >= turns[partner]).astype(np.int8)
    real_defaults = random.beta(6, 94, partners)
    default_rate = (real_rate * real_defaults + made_up_rate * MADE_UP_DEFAULT_RATE) / (
        real_rate + made_up_rate
    )
    loss = prevented_loss(_volume_saved(loans, table["amount"], partners), default_rate[partner])
    table["preventable_loss"] = loss.where(table["fraud"] == 1, 0).round(2)
    return table.sort_values("time", kind="stable", ignore_index=True)


def prevented_loss(volume: pd.Series, default_rate: np.ndarray) -> pd.Series:
    """P (DR - DR0) / (1 - DR0), for the volume P, its default rate DR and the break-even rate DR0."""
    return volume * (default_rate - BREAK_EVEN_DEFAULT_RATE) / (1 - BREAK_EVEN_DEFAULT_RATE)


def _volume_saved(loans: Loans, amount: pd.Series, partners: int) -> pd.Series:
    """What each partner lends from each week onwards, shared among its loans of that week."""
    weekly = np.zeros((partners, WEEKS))
    np.add.at(weekly, (loans.partner, loans.week), amount.to_numpy())
    onwards = weekly[:, ::-1].cumsum(axis=1)[:, ::-1]
    return amount * onwards[loans.partner, loans.week] / weekly[loans.partner, loans.week]


def _applications(random: Generator, loans: Loans, partners: int) -> pd.DataFrame:
    """What the bank knows when it grants each loan."""
    count = len(loans.partner)

    def varied(mean: float, between_partners: float, between_loans: float) -> np.ndarray:
        return random.normal(mean, between_partners, partners)[loans.partner] + random.normal(
            0, between_loans, count
        )

    def trick() -> np.ndarray:
        """Each fraudster has some tricks and not others, and does not use them every time."""
        return loans.made_up & (random.random(partners) < 0.45)[loans.partner] & (random.random(count) < 0.75)

    speciality = random.integers(0, len(PRICES), partners)[loans.partner]
    goods = np.where(random.random(count) < 0.7, speciality, random.integers(0, len(PRICES), count))
    goods[trick()] = list(PRICES).index("phones")
    amount = np.array(list(PRICES.values()))[goods] * np.exp(varied(0, 0.2, 0.55))
    amount = np.where(trick(), UNCHECKED_LIMIT - 10 * random.integers(1, 30, count), amount)

    eager = loans.promoted & (random.random(count) < 0.6)
    term = varied(2.8, 0.5, 1.3) + 2 * (eager | trick())
    deposit = np.where(eager | trick(), 0, varied(0.14, 0.04, 0.12).clip(0, 0.6))
    age = np.where(trick(), random.uniform(19, 28, count), 18 + np.exp(varied(2.9, 0.15, 0.55)).clip(max=62))
    income = np.exp(varied(7.4, 0.15, 0.4) + 0.35 * trick())
    score = varied(660, 15, 60) - 30 * loans.made_up
    score[(random.random(count) < 0.12) | trick()] = np.nan
    hour = np.where(
        trick(), random.uniform(19, 22, count), varied(15, 1, 3).clip(9, 22) - random.random(count)
    )
    second = loans.week * WEEK + random.integers(0, 7, count) * DAY + (hour * HOUR).astype(np.int64)

    columns = {
        "time": START + second.astype("timedelta64[s]"),
        "partner": loans.partner + 1,
        "goods": pd.Categorical.from_codes(goods, list(PRICES)),
        "amount": amount.round(-1).clip(min=50),
        "months": TERMS[term.round().clip(0, len(TERMS) - 1).astype(int)],
        "deposit_share": (deposit * 20).round() / 20,
        "borrower_age": age.astype(int),
        "stated_income": income.round(-1),
        "bureau_score": score.round(),
    }
    return pd.DataFrame(columns)
