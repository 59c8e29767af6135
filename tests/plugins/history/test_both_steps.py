"""What `history` and `bw-tests` both promise."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import harness
from harness_plugins.history.bw_tests import BWTests
from harness_plugins.history.step import History


@pytest.fixture(params=[History, BWTests])
def step(request):
    return request.param(harness.Context())


def assert_same(found, expected):
    tables = (table.select_dtypes("number").reset_index(drop=True) for table in (found, expected))
    pd.testing.assert_frame_equal(*tables, check_exact=True)


def test_a_row_alone_with_only_its_past_gets_the_values_that_it_gets_in_a_batch(step, random_log):
    log = random_log(size=1500, days=300)
    step.fit(log, log)
    batch = step.transform(log, log)
    for i in range(25):
        past = log.take(np.flatnonzero(log.time < log.time[i]))
        known = past.known_at < log.time[i]
        past = replace(
            past, label=np.where(known, past.label, np.nan), known_at=np.where(known, past.known_at, np.inf)
        )
        assert_same(step.transform(log.take(np.array([i])), past), batch.iloc[[i]])


def test_the_order_of_the_log_and_of_its_categories_does_not_matter(step, random_log):
    log = random_log()
    step.fit(log, log)
    order = np.argsort(log.time)
    other = log.take(order)
    places = other.features["place"].cat.set_categories(list("zgfedcba"))
    other = replace(other, features=other.features.assign(place=places))
    assert_same(step.transform(other, log), step.transform(log, other).iloc[order])


def test_a_saved_step_gives_the_same_features(step, random_log, tmp_path):
    log = random_log()
    step.fit(log, log)
    step.save(tmp_path)
    loaded = type(step)(harness.Context())
    loaded.load(tmp_path)
    assert_same(loaded.transform(log, log), step.transform(log, log))


def test_an_earlier_step_s_columns_pass_through(step, random_log):
    log = random_log()
    rows = replace(log, features=log.features.assign(earlier=log.features["items"]))
    step.fit(rows, log)
    table = step.transform(rows, log)
    pd.testing.assert_frame_equal(table.iloc[:, :5], rows.features)
    assert set(table.dtypes.iloc[5:]) == {np.dtype(np.float32)}


AWKWARD = {
    "no amount": lambda log: replace(log, amount=None),
    "no account": lambda log: replace(log, account=None),
    "no merchant": lambda log: replace(log, merchant=None),
    "no columns": lambda log: replace(log, features=log.features[[]]),
    "empty columns": lambda log: replace(log, features=log.features.where(log.features.isna())),
    "empty ids": lambda log: replace(log, account=log.account * 0),
    "unique ids": lambda log: replace(log, account=log.position + 1, merchant=log.position + 1),
    "empty amounts": lambda log: replace(log, amount=log.amount * np.nan),
    "zero amounts": lambda log: replace(log, amount=log.amount * 0),
    "infinite amounts": lambda log: replace(log, amount=np.where(log.amount > 50, np.inf, log.amount)),
    "one moment": lambda log: replace(log, time=log.time * 0),
    "one row": lambda log: log.take(np.array([0])),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_gives_the_same_finite_columns_for_any_rows_and_log(step, random_log, case):
    log = AWKWARD[case](random_log(size=150))
    nothing = log.take(np.array([], int))
    step.fit(log, log)
    table = step.transform(log, log)
    assert table.shape[1] > log.features.shape[1]
    assert not np.isinf(table.select_dtypes("number")).any(axis=None)
    for rows, past in ((nothing, log), (log, nothing)):
        other = step.transform(rows, past)
        assert (len(other), list(other)) == (len(rows), list(table))


def test_inputs_may_be_read_only(step, random_log):
    log = random_log()
    log = log.take(np.argsort(log.time))
    step.fit(log, log)
    expected = step.transform(log, log)
    for array in log.arrays().values():
        array.flags.writeable = False
    assert_same(step.transform(log, log), expected)
