from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import harness
from harness_plugins.deeptrax.step import RECENT, DeepTrax

CONTEXT = harness.Context(seed=3)
TRAINING = 1800


def rows_of(account, merchant, time):
    features = pd.DataFrame({"amount": np.ones(len(time), np.float32)})
    return harness.Rows(features, np.arange(len(time)), time=time, account=account, merchant=merchant)


@pytest.fixture(scope="module")
def log(towns):
    table = towns.sort_values("when")
    account, merchant = (pd.factorize(table[name], sort=True)[0] + 1 for name in ("card", "shop"))
    return rows_of(account, merchant, (table["when"] - table["when"].min()).dt.total_seconds().to_numpy())


def fitted(log, past=None, **parameters):
    step, train = DeepTrax(CONTEXT, **parameters), log.take(np.arange(TRAINING))
    step.fit(train, past or train)
    return step


def assert_same(left, right):
    pd.testing.assert_frame_equal(left.reset_index(drop=True), right.reset_index(drop=True), check_exact=True)


@pytest.mark.parametrize("mode", ["pairs", "walks"])
def test_later_rows_the_batch_and_the_order_of_the_log_change_nothing(log, mode):
    step = fitted(log, mode=mode)
    together = step.transform(log, log)

    shuffled = log.take(np.random.default_rng(0).permutation(len(log)))
    assert_same(fitted(log, shuffled, mode=mode).transform(log, shuffled), together)
    for row in range(TRAINING, len(log), 37):
        earlier = log.take(np.flatnonzero(log.time < log.time[row]))
        assert_same(step.transform(log.take(np.array([row])), earlier), together.iloc[[row]])


def test_an_id_is_unseen_until_its_first_transactions_are_over(log):
    features = fitted(log, min_count=4).transform(log, log)
    learnt = log.take(np.arange(TRAINING))

    for side in ("account", "merchant"):
        before = (getattr(log, side)[:, None] == getattr(learnt, side)) & (learnt.time < log.time[:, None])
        unseen = before.sum(axis=1) < 4
        assert (features[f"deeptrax_{side}_unseen"] == unseen).all()
        lengths = np.linalg.norm(features.filter(regex=rf"{side}_\d"), axis=1)
        assert lengths == pytest.approx(1.0 - unseen, abs=1e-5)


def test_new_and_missing_ids_get_zeros_a_flag_and_no_affinity(log):
    strangers = rows_of(np.array([0, 999]), np.array([999, 0]), np.full(2, 1e9))

    features = fitted(log).transform(strangers, log)

    assert (features.filter(regex=r"_\d") == 0).all(axis=None)
    assert (features.filter(like="unseen") == 1).all(axis=None)
    assert features[["deeptrax_affinity", "deeptrax_closest"]].isna().all(axis=None)
    assert list(strangers.features) == ["amount"]


def test_affinity_equals_a_loop_over_the_accounts_latest_merchants():
    random = np.random.default_rng(0)
    log = rows_of(random.integers(1, 21, 2000), random.integers(1, 41, 2000), np.arange(2000.0))
    step = fitted(log)
    features = step.transform(log, log)

    for row in range(300, 2000, 97):
        earlier = log.merchant[:row][log.account[:row] == log.account[row]][-RECENT:]
        vectors = step.learnt["for_half"][pd.util.hash_array(log.account)[row] % 2]
        cosines = vectors[earlier - 1] @ vectors[log.merchant[row] - 1]
        found = features.loc[row, ["deeptrax_affinity", "deeptrax_closest"]].tolist()
        assert found == pytest.approx([cosines.mean(), cosines.max()], abs=1e-5)


def test_a_purchase_in_another_town_has_low_affinity(log):
    home = log.take(np.arange(TRAINING, len(log)))
    away = replace(home, merchant=(home.merchant + 29) % 120 + 1)
    step = fitted(log)
    at_home, elsewhere = (step.transform(rows, log)["deeptrax_affinity"] for rows in (home, away))
    assert (at_home > elsewhere).mean() > 0.9


def test_a_training_row_gains_no_affinity_from_its_own_edge():
    # Nothing links these merchants but chance, which an embedding learns by heart.
    random = np.random.default_rng(0)
    log = rows_of(random.integers(1, 601, 2400), random.integers(1, 151, 2400), np.arange(2400.0))
    affinity = fitted(log, dimension=32).transform(log, log)["deeptrax_affinity"]
    assert affinity[:TRAINING].mean() == pytest.approx(affinity[TRAINING:].mean(), abs=0.03)


def test_of_too_many_ids_the_busiest_are_embedded(log, monkeypatch):
    monkeypatch.setattr("harness_plugins.deeptrax.step.MOST_IDS", 60)
    counts = np.bincount(log.merchant[:TRAINING])[1:]
    later = rows_of(np.ones(120, np.int64), np.arange(1, 121), np.full(120, 1e9))

    unseen = fitted(log).transform(later, log)["deeptrax_merchant_unseen"].to_numpy(bool)

    assert unseen.sum() == 60
    assert counts[unseen].max() <= counts[~unseen].min()


def test_the_vectors_can_be_left_out(log):
    everything = fitted(log).transform(log, log)
    assert_same(fitted(log, vectors=False).transform(log, log), everything.filter(regex=r"\D$"))


def test_a_saved_step_gives_the_same_features(log, tmp_path):
    step, restored = fitted(log), DeepTrax(CONTEXT)
    step.save(tmp_path)
    restored.load(tmp_path)
    assert_same(restored.transform(log, log), step.transform(log, log))


@pytest.mark.parametrize("account", [np.arange(1, 101), np.zeros(100, np.int64)])
def test_a_log_without_pairs_is_skipped(account):
    log = rows_of(account, np.arange(100) % 5 + 1, np.arange(100.0))
    with pytest.raises(harness.NotApplicable, match="form a pair"):
        DeepTrax(CONTEXT).fit(log, log)
