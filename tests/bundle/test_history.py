"""What new rows see of the past."""

import numpy as np
import pandas as pd
import pytest

import harness
from harness.bundle.gaps import StaleHistory
from harness.bundle.log import Change
from tests.bundle.transactions import OPTIONS, batches

ENTRANT = "history/none/lightgbm"


def scores(bundle, table, **options):
    return bundle.predict(table, **options).score.to_numpy()


def competed(table, tmp_path, **options):
    """The scores that a competition gives to the rows marked "test"."""
    file = tmp_path / "scores.parquet"
    harness.compete(table, entrants=[ENTRANT], split="column:part", scores=file, **(OPTIONS | options))
    return pd.read_parquet(file)[ENTRANT].to_numpy()


def test_rows_added_day_by_day_score_as_they_did_in_a_forward_competition(tables, tmp_path):
    table = pd.concat(tables)
    start = tables[1].time.min()
    trained = table.time + pd.Timedelta(days=2) < start
    part = np.select([trained, table.time >= start], ["train", "test"], "gap")
    expected = competed(table.assign(part=part), tmp_path)

    bundle = harness.export(table[trained], entrant=ENTRANT, **OPTIONS)
    bundle.add(table[part == "gap"])
    found = []
    for _, day in tables[1].groupby(pd.Grouper(key="time", freq="2D")):
        found.append(scores(bundle, day.drop(columns="fraud")))
        bundle.add(day)
    np.testing.assert_array_equal(np.concatenate(found), expected)


def test_under_a_random_split_new_rows_see_the_training_rows_and_not_each_other(tables, tmp_path):
    table = pd.concat(tables)
    tested = np.arange(len(table)) % 4 == 1
    expected = competed(table.assign(part=np.where(tested, "test", "train")), tmp_path)

    bundle = harness.export(table[~tested], entrant=ENTRANT, split="stratified", **OPTIONS)
    assert bundle.log.rows.label is None
    np.testing.assert_array_equal(scores(bundle, table[tested]), expected)
    parts = [scores(bundle, part, remember=True) for part in batches(table[tested])]
    np.testing.assert_array_equal(np.concatenate(parts), expected)
    assert bundle.add(table[tested]) == Change(rows=tested.sum())
    assert (scores(bundle, table[tested]) != expected).any()


def test_scoring_changes_nothing_and_ignores_labels_and_order(path, tables):
    bundle, later = harness.load(path), tables[1]
    first = bundle.predict(later)
    shuffled = later.sample(frac=1, random_state=0).assign(fraud="junk").iloc[:, ::-1]
    pd.testing.assert_frame_equal(bundle.predict(shuffled).sort_index(), first)
    assert len(bundle.log.rows) == len(tables[0])


@pytest.mark.parametrize("with_ids", [True, False])
def test_no_row_counts_twice(tables, with_ids):
    earlier, later = (table if with_ids else table.drop(columns="id") for table in tables)
    bundle = harness.export(earlier, entrant=ENTRANT, **(OPTIONS | {"id": "id" if with_ids else None}))
    later = later.drop(columns="fraud")
    expected = scores(bundle, later)
    np.testing.assert_array_equal(scores(bundle, pd.concat([earlier[-300:], later]))[300:], expected)
    assert bundle.add(earlier) == Change()
    assert bundle.add(later[:300]) == Change(rows=300)
    assert bundle.add(later[100:]) == Change(rows=len(later) - 300)
    np.testing.assert_array_equal(scores(bundle, later), expected)
    # Without an id, a second equal row is a second charge; with one, it is the same charge again.
    assert bundle.add(pd.concat([later[-1:]] * 2)) == Change(rows=0 if with_ids else 1)


def test_a_counter_that_restarts_does_not_hide_new_rows(path, tables):
    bundle, (earlier, later) = harness.load(path), tables
    renumbered = later.assign(id=earlier.id[: len(later)].to_numpy())
    np.testing.assert_array_equal(scores(bundle, renumbered), scores(bundle, later))
    assert bundle.add(renumbered).rows == len(later)
    with pytest.raises(harness.InputError, match='"000000" belongs to several'):
        bundle.add_labels(renumbered[["id", "fraud"]])


def test_an_id_that_different_rows_share_does_not_merge_them(tables):
    earlier, later = (table.assign(id=table.time.astype(str)) for table in tables)
    lines = pd.concat([earlier, earlier[:5].assign(amount=1.0)])
    bundle = harness.export(lines, entrant=ENTRANT, **OPTIONS)
    assert bundle.add(pd.concat([later[:5], later[:5].assign(amount=1.0)])).rows == 10


def test_an_old_row_is_scored_as_of_its_own_time(path, tables):
    bundle, old = harness.load(path), tables[0][700:720]
    expected = scores(bundle, old)
    bundle.add(tables[1])
    bundle.add_labels(tables[0][720:].assign(fraud=1))
    np.testing.assert_array_equal(scores(bundle, old), expected)


def test_late_labels_by_id_equal_labels_on_the_rows_and_survive_saving(path, tables):
    later = tables[1]
    at_once, late = harness.load(path), harness.load(path)
    at_once.add(later)
    unlabelled = scores(late, later, remember=True)
    labels = pd.concat([later[["id", "fraud"]], pd.DataFrame({"id": ["nobody"], "fraud": [1]})])
    assert late.add_labels(labels[::-1]) == Change(labels=len(later), unmatched=1)
    assert late.add(later.assign(fraud=None)) == Change()
    late.save(path)
    np.testing.assert_array_equal(scores(harness.load(path), later), scores(at_once, later))
    assert (scores(at_once, later) != unlabelled).any()


def test_a_label_counts_from_its_own_time_where_one_is_given(tables):
    earlier, later = (table.assign(seen=table.time + pd.Timedelta(days=1)) for table in tables)
    bundle = harness.export(earlier, entrant=ENTRANT, label_time="seen", **OPTIONS)
    unlabelled = scores(bundle, later, remember=True)
    arrival = later.time.iloc[300]
    bundle.add_labels(later[:250].assign(seen=arrival)[["id", "fraud", "seen"]])
    changed = scores(bundle, later) != unlabelled
    assert changed[301:].any() and not changed[:301].any()


def test_a_gap_in_transactions_or_labels_is_warned_of(path, tables, recwarn):
    bundle = harness.load(path)
    bundle.predict(tables[1])
    assert not recwarn
    with pytest.warns(StaleHistory, match="transactions in between"):
        bundle.predict(tables[1][200:])
    bundle.add(tables[1][:200].drop(columns="fraud"))
    with pytest.warns(StaleHistory, match="newest label"):
        bundle.predict(tables[1][200:])
    bundle.add(tables[1][:200])
    bundle.predict(tables[1][200:])
    assert not recwarn


@pytest.mark.parametrize("features", ["raw", "drop-redundant"])
def test_the_log_is_kept_only_for_steps_that_read_it(tables, features):
    bundle = harness.export(tables[0], entrant=f"{features}/none/logistic", **OPTIONS)
    assert bundle.log is None
    assert bundle.add(tables[1]) == Change()
