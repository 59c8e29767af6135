from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import wasserstein_distance

import harness
from harness.data.column_options import ColumnOptions
from harness.data.loading import load
from harness_plugins.datasets import simulated
from harness_plugins.history.bw_tests import BWTests
from harness_plugins.history.populations import first_digits

DAY = 86400


def fitted(log, **parameters):
    step = BWTests(harness.Context(), **parameters)
    step.fit(log, log)
    return step


def window(log, role, i, days):
    ids, age = getattr(log, role), log.time[i] - log.time
    return (ids == ids[i]) & (ids != 0) & (age > 0) & (age <= days * DAY)


def b_test(values, chosen):
    """`values` is a Series of bins, in which missing values do not count."""
    a, b = values[chosen].value_counts(normalize=True), values.value_counts(normalize=True)
    return a.sub(b, fill_value=0).abs().sum() / 2 if values[chosen].count() else np.nan


def w_test(values, chosen):
    present = np.isfinite(values)
    return (
        wasserstein_distance(values[chosen & present], values[present]) if any(chosen & present) else np.nan
    )


def deciles(values):
    return np.nanquantile(values, np.arange(1, 10) / 10, method="inverted_cdf")


@pytest.mark.parametrize(("role", "days"), [("account", 7), ("account", 60), ("merchant", 30)])
def test_b_tests_equal_a_brute_force_loop(random_log, role, days):
    log = random_log(size=250)
    table = fitted(log).transform(log, log)
    binnings = {
        "(amount)": pd.Series(pd.cut(log.amount, [-np.inf, *deciles(log.amount), np.inf], labels=False)),
        "(first digit)": pd.Series(log.amount).map(lambda x: f"{abs(x):e}"[0], na_action="ignore"),
        "place": log.features["place"],
    }
    for name, bins in binnings.items():
        expected = [b_test(bins, window(log, role, i, days)) for i in range(0, len(log), 3)]
        np.testing.assert_allclose(table[f"{role}.{name}.b_{days}d"][::3], expected, atol=1e-6)
    counts = [window(log, role, i, days).sum() if getattr(log, role)[i] else np.nan for i in range(len(log))]
    np.testing.assert_array_equal(table[f"{role}.tested_rows_{days}d"], counts)


def test_w_tests_equal_scipy_where_each_value_has_its_own_bin(random_log):
    log = random_log()
    items = log.features["items"].to_numpy(float)
    expected = [w_test(items, window(log, "account", i, 14)) for i in range(len(log))]
    np.testing.assert_allclose(fitted(log).transform(log, log)["account.items.w_14d"], expected, atol=1e-5)


@pytest.mark.parametrize(("bins", "mean_shortfall"), [(10, 0.1), (1000, 1e-4)])
def test_w_tests_fall_short_of_scipy_by_no_more_than_the_binning_error(random_log, bins, mean_shortfall):
    log = random_log(size=1000)
    table = fitted(log, bins=bins).transform(log, log)
    for days in (7, 60):
        exact = np.array([w_test(log.amount, window(log, "account", i, days)) for i in range(len(log))])
        found = table[f"account.(amount).w_{days}d"].to_numpy()
        np.testing.assert_array_equal(np.isnan(found), np.isnan(exact))
        shortfall = 1 - found / exact
        assert np.nanmin(shortfall) > -1e-4
        assert np.nanmean(shortfall) < mean_shortfall


def test_w_tests_of_card_amounts_have_the_documented_error():
    roles = ColumnOptions(label="fraud", time="time", amount="amount", account="account", merchant="merchant")
    log = load(simulated.generate(20_000), roles).rows
    table, everyone = fitted(log).transform(log, log), np.sort(log.amount)
    shortfall = [
        1 - table[f"{role}.(amount).w_{days}d"][i] / wasserstein_distance(log.amount[chosen], everyone)
        for i in range(0, len(log), 100)
        for role in ("account", "merchant")
        for days in (7, 60)
        if (chosen := window(log, role, i, days)).any()
    ]
    summary = np.mean(shortfall), *np.quantile(shortfall, [0.5, 0.95])
    assert summary == pytest.approx([0.04, 0.01, 0.18], abs=0.01)


def test_without_time_a_training_row_is_left_out_of_its_own_test_and_a_new_row_sees_all(random_log):
    log = replace(random_log(size=120), time=None, label=None, known_at=None)
    train = log.take(np.arange(100)[::-1])
    table = fitted(train).transform(log, train)
    for i in range(len(log)):
        others = (train.account == log.account[i]) & (train.account != 0) & (train.position != i)
        expected = b_test(train.features["place"], others), w_test(train.features["items"].to_numpy(), others)
        np.testing.assert_allclose(
            table.loc[i, ["account.place.b", "account.items.w"]].astype(float), expected, atol=1e-5
        )
        assert not log.account[i] or table["account.tested_rows"][i] == others.sum()


def test_a_threshold_turns_b_tests_into_flags(random_log):
    log = random_log()
    name = "merchant.(amount).b_30d"
    plain, flags = (
        fitted(log, windows=30, threshold=limit).transform(log, log)[name] for limit in (None, 0.65)
    )
    np.testing.assert_array_equal(flags, (plain > 0.65).astype(float).where(plain.notna()))
    assert 0 < flags.mean() < 1


def test_first_digits_survive_floating_point():
    values = np.array([0.3, 0.07, 1000, 999.99, -42, 0, np.nan, np.inf])
    assert first_digits(values).tolist() == [3, 7, 1, 9, 4, 0, 0, 0]


def test_an_overpriced_sale_stands_out_against_its_product_whatever_the_quantity():
    random = np.random.default_rng(0)
    product, quantity = random.integers(0, 20, 2000), random.integers(1, 200, 2000)
    price = np.geomspace(1, 500, 20)[product] * random.lognormal(0, 0.05, 2000)
    price[:10] *= 2
    features = {"product": pd.Categorical(product.astype(str)), "quantity": quantity.astype(np.float32)}
    sales = harness.Rows(
        pd.DataFrame(features),
        np.arange(2000),
        amount=price * quantity,
        merchant=random.integers(1, 30, 2000),
    )
    step = fitted(sales)
    name = "(amount per quantity).vs_product"
    deviation = step.transform(sales, sales)[name]
    assert set(deviation.nlargest(10).index) == set(range(10))
    assert deviation.groupby(product).median().abs().max() < 1e-3

    unseen = replace(sales, features=sales.features.assign(product=pd.Categorical(["new"] * 2000)))
    assert step.transform(unseen, sales)[name].isna().all()


@pytest.mark.parametrize("parameters", [{"windows": "7d"}, {"windows": 0}, {"bins": 1}, {"threshold": 2}])
def test_a_bad_parameter_is_named(parameters):
    with pytest.raises(harness.InputError, match=next(iter(parameters))):
        BWTests(harness.Context(), **parameters)
