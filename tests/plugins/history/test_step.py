from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import harness
from harness_plugins.history.step import History

HOUR, DAY = 3600, 86400
MEMORY = 35 * DAY


def described(log, **parameters):
    step = History(harness.Context(), **parameters)
    step.fit(log, log)
    return step.transform(replace(log, label=None, known_at=None), log)


def over(top, bottom):
    return top / bottom if bottom > 0 else np.nan


def mean(values):
    return over(np.nansum(values), np.isfinite(values).sum())


class BruteForce:
    """Each feature of one row, straight from its definition."""

    def __init__(self, log):
        self.log, self.unit = log, np.nanmedian(np.abs(log.amount[log.amount != 0]))
        self.same = {
            "account": self.equal(log.account, 0),
            "merchant": self.equal(log.merchant, 0),
            "place": self.equal(log.features["place"].cat.codes.to_numpy(), -1),
            "items": self.equal(log.features["items"].fillna(-1).to_numpy(), -1),
        }
        self.same["pair"] = self.same["account"] & self.same["merchant"]
        self.age = log.time[:, None] - log.time
        rows = range(len(log))
        self.spike = np.array(
            [over(log.amount[i], self.mean_amount("account", i, MEMORY)) >= 2.5 for i in rows]
        )
        self.new = np.array(
            [self.same["pair"][i, i] and not self.within("pair", i, MEMORY).any() for i in rows]
        )

    @staticmethod
    def equal(values, missing):
        return (values[:, None] == values) & (values != missing)

    def within(self, key, i, seconds, skip=0):
        return self.same[key][i] & (self.age[i] > skip) & (self.age[i] <= seconds)

    def mean_amount(self, key, i, seconds, skip=0):
        return mean(self.log.amount[self.within(key, i, seconds, skip)])

    def count(self, key, i, seconds, only=True):
        return (self.within(key, i, seconds) & only).sum()

    def since(self, key, i, only=True, most=MEMORY):
        return self.age[i][self.within(key, i, most) & only].min(initial=most) / DAY

    def row(self, i):
        when = pd.Timestamp(self.log.time[i], unit="s")
        found = {"time.hour": when.hour + when.minute / 60, "time.weekday": when.weekday()}
        for key, more in (("account", self.account), ("merchant", self.merchant)):
            if self.same[key][i, i]:
                found |= {f"{key}.{name}": value for name, value in (self.entity(key, i) | more(i)).items()}
        if self.same["pair"][i, i]:
            found |= {
                "pair.is_new": self.new[i],
                "pair.share": over(self.count("pair", i, MEMORY), self.count("account", i, MEMORY)),
                "pair.amount_to_mean": over(self.log.amount[i], self.mean_amount("pair", i, MEMORY)),
                "pair.count_1d": self.count("pair", i, DAY),
                "pair.days_since": self.since("pair", i),
            }
        return found

    def labels(self, key, i, verdict, seconds):
        """The ages of the labels with that verdict that became known within the window."""
        age = self.log.time[i] - self.log.known_at
        return age[self.same[key][i] & (self.log.label == verdict) & (age > 0) & (age <= seconds)]

    def recent(self, key, i, days):
        return {
            f"sum_{days}d": np.nansum(self.log.amount[self.within(key, i, days * DAY)]),
            f"mean_{days}d_to_older": over(
                self.mean_amount(key, i, days * DAY), self.mean_amount(key, i, MEMORY, days * DAY)
            ),
        }

    def entity(self, key, i):
        level = np.arcsinh(2 * self.log.amount / self.unit)
        levels = level[self.within(key, i, MEMORY) & np.isfinite(level)]
        frauds = self.labels(key, i, 1, MEMORY)
        return self.recent(key, i, 7) | {
            "count_1d": self.count(key, i, DAY),
            "count_7d": self.count(key, i, 7 * DAY),
            "count_7d_to_30d": over(self.count(key, i, 7 * DAY), self.count(key, i, 30 * DAY)),
            "days_since": self.since(key, i),
            "amount_z": (level[i] - mean(levels)) / np.sqrt(levels.var() + 0.25 / len(levels))
            if len(levels)
            else np.nan,
            "frauds_30d": len(self.labels(key, i, 1, 30 * DAY)),
            "days_since_fraud": frauds.min(initial=MEMORY) / DAY,
            "fraud_run": (frauds < self.labels(key, i, 0, MEMORY).min(initial=np.inf)).sum(),
        }

    def account(self, i):
        key = "account"
        found = self.recent(key, i, 1) | {
            "count_1h": self.count(key, i, HOUR),
            "count_1d_to_30d": over(self.count(key, i, DAY), self.count(key, i, 30 * DAY)),
            "usual_hour": mean(np.cos(2 * np.pi * self.age[i][self.within(key, i, MEMORY)] / DAY)),
            "mean_amount": self.mean_amount(key, i, MEMORY),
            "amount_to_older": over(self.log.amount[i], self.mean_amount(key, i, MEMORY, 14 * DAY)),
            "spikes_14d": self.count(key, i, 14 * DAY, self.spike),
            "days_since_spike": self.since(key, i, self.spike, 14 * DAY),
            "new_merchants_1d": self.count(key, i, DAY, self.new),
        }
        for column in ("place", "items"):
            if (alike := self.same[column][i])[i]:
                found[f"{column}.share"] = over(self.count(key, i, MEMORY, alike), self.count(key, i, MEMORY))
                found[f"{column}.days_since"] = self.since(key, i, alike)
        return found

    def merchant(self, i):
        key, age = "merchant", self.log.time[i] - self.log.known_at
        frauds = self.same[key][i] & (self.log.label == 1) & (age > 0) & (age <= 30 * DAY)
        found = {
            "new_account_share_7d": over(self.count(key, i, 7 * DAY, self.new), self.count(key, i, 7 * DAY)),
            "days_since_legitimate": self.labels(key, i, 0, MEMORY).min(initial=MEMORY) / DAY,
            "mean_fraud_amount_30d": mean(self.log.amount[frauds]),
        }
        for days in (7, 30):
            good, bad = (len(self.labels(key, i, verdict, days * DAY)) for verdict in (0, 1))
            found[f"fraud_rate_{days}d"] = over(bad, good + bad)
        return found


@pytest.mark.parametrize("seed", [0, 1])
def test_every_feature_equals_a_brute_force_loop(random_log, seed):
    log = random_log(seed)
    brute = BruteForce(log)
    expected = pd.DataFrame([brute.row(i) for i in range(len(log))]).astype(np.float32)
    found = described(log, days=35).drop(columns=log.features.columns)
    pd.testing.assert_frame_equal(found, expected, check_like=True, rtol=2e-3, atol=1e-4)


def test_features_that_read_labels_are_left_out_where_the_log_has_none(random_log):
    log = random_log()
    with_labels, without = described(log), described(replace(log, label=None, known_at=None))
    assert set(with_labels) - set(without) == {
        name for name in with_labels if "fraud" in name or "legit" in name
    }
    pd.testing.assert_frame_equal(with_labels[without.columns], without)


def test_a_merchant_alone_is_described_as_closely_as_an_account(random_log):
    log = random_log()
    as_account = described(replace(log, merchant=None))
    as_merchant = described(replace(log, account=None, merchant=log.account))
    renamed = as_merchant.rename(columns=lambda name: name.replace("merchant", "account"))
    pd.testing.assert_frame_equal(renamed, as_account)
    assert {"account.spikes_14d", "account.fraud_rate_7d"} <= set(as_account)


def test_the_currency_changes_only_sums_of_money(random_log):
    log = random_log()
    log = replace(log, features=log.features.drop(columns="paid"))
    dollars, satoshis = described(log), described(replace(log, amount=log.amount * 2.0**-30))
    money = dollars.filter(regex="sum_|mean_amount|fraud_amount").columns
    satoshis[money] *= 2.0**30
    pd.testing.assert_frame_equal(satoshis, dollars)


def test_an_absurd_amount_leaves_no_trace_once_it_is_forgotten(random_log):
    log = random_log()
    step = History(harness.Context(), days=30)
    step.fit(log, log)
    early = log.time < log.time.min() + 5 * DAY
    absurd = replace(log, amount=np.where(early, 1e300, log.amount))
    late = log.time > log.time.min() + 80 * DAY
    pd.testing.assert_frame_equal(
        step.transform(absurd, absurd)[late], step.transform(log, log)[late], check_exact=True
    )


def test_the_strongest_habit_is_chosen_and_a_column_that_never_changes_is_not(random_log):
    names = described(random_log(), habits=1).filter(regex=r"^account\.\w+\.share").columns
    assert list(names) == ["account.place.share"]


def test_a_column_of_the_same_name_is_not_overwritten(random_log):
    log = random_log()
    with pytest.raises(harness.InputError, match=r'"time\.hour"'):
        described(replace(log, features=log.features.rename(columns={"items": "time.hour"})))


@pytest.mark.parametrize("parameters", [{"days": 7}, {"days": "90d"}, {"habits": -1}])
def test_a_bad_parameter_is_named(parameters):
    with pytest.raises(harness.InputError, match=next(iter(parameters))):
        History(harness.Context(), **parameters)
