import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.competition.options import Options
from harness.competition.setting import arrange
from harness.data.folds import Splitter
from tests.tables import CARD_ROLES, card_payments, payments

WEEK = 7 * 86_400


def arranged(table, **options):
    return arrange(Options.parse({"dataset": table, "label": "fraud", **options}))


@given(st.integers(0, 999), st.integers(2, 7), st.integers(40, 400))
def test_random_folds_test_each_row_once_and_keep_groups_whole(seed, count, groups):
    random = np.random.default_rng(seed)
    splitter = Splitter((random.random(600) < 0.1).astype(np.int8), random.integers(0, groups, 600))
    folds = splitter.folds(count, seed)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(600))
    assert not any(set(splitter.groups[train]) & set(splitter.groups[test]) for train, test in folds)
    frauds = [splitter.labels[test].sum() for _, test in folds]
    assert max(frauds) - min(frauds) <= np.bincount(splitter.groups, splitter.labels).max()


def test_equal_rows_stay_together():
    for fold in arranged(pd.concat([payments(500)] * 2)).folds:
        assert not set(fold.train % 500) & set(fold.test % 500)


def test_an_account_without_a_time_groups_the_folds():
    table = card_payments().drop(columns=["when", "till"])
    setting = arranged(table, account="card")
    assert setting.split == "group"
    assert not any(set(table["card"][fold.train]) & set(table["card"][fold.test]) for fold in setting.folds)


def test_time_folds_share_the_later_frauds_and_train_on_all_known_labels():
    setting = arranged(card_payments(), **CARD_ROLES)
    time, labels = setting.data.rows.time, setting.splitter.labels
    for fold in setting.folds:
        assert list(fold.train) == list(np.flatnonzero(time + WEEK < time[fold.test].min()))
        assert labels[fold.test].sum() == pytest.approx(labels.sum() / 10, abs=2)
    tested = np.concatenate([fold.test for fold in setting.folds])
    assert sorted(tested) == list(np.flatnonzero(time >= time[tested].min()))


def test_marked_training_rows_whose_labels_come_too_late_are_left_out():
    table = card_payments().assign(part=lambda t: np.where(t["when"] < "2024-04-20", "train", "test"))
    setting = arranged(table, **CARD_ROLES, split="column:part")
    (fold,) = setting.folds
    assert table["when"][fold.train].max() < table["when"][fold.test].min() - pd.Timedelta("7D")
    assert len(fold.test) == (table["part"] == "test").sum()


def test_inner_folds_follow_the_outer_rule():
    setting = arranged(card_payments(3000), **CARD_ROLES)
    splitter = setting.splitter.take(setting.folds[-1].train)
    for train, test in splitter.inner("folds", 3, 0):
        assert splitter.time[train].max() + WEEK < splitter.time[test].min()


def test_a_blank_label_time_falls_back_on_the_delay():
    table = card_payments().assign(known=lambda t: (t["when"] + pd.Timedelta("1D")).where(t.index % 2 == 0))
    rows = arranged(table, **CARD_ROLES, label_time="known").data.rows
    assert list(rows.known_at - rows.time) == [86_400, WEEK] * 600
