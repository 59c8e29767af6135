import json
import zipfile

import lightgbm
import numpy as np
import pandas as pd
import pytest

import harness
from harness.bundle import scoring
from tests.bundle.transactions import OPTIONS

NUMBERS = ["distance", "amount"]


@pytest.fixture(scope="module")
def plain(tables, tmp_path_factory):
    """A bundle on two numbers, and the same trees in LightGBM itself."""
    path = tmp_path_factory.mktemp("plain") / "plain.bundle"
    harness.export(tables[0], to=path, entrant="raw/none/lightgbm", ignore="channel", **OPTIONS)
    return harness.load(path), lightgbm.Booster(model_str=zipfile.Path(path, "model/trees.txt").read_text())


def test_each_row_gets_its_id_score_and_expected_loss_from_the_models_columns_alone(plain, tables):
    bundle, booster = plain
    rows = tables[1][["amount", "id", "distance"]].copy()
    rows.iloc[:2, 0] = [-5, np.nan]
    scored, chance = bundle.predict(rows), booster.predict(rows[NUMBERS].to_numpy(np.float32), num_threads=1)
    assert list(scored) == ["id", "score", "expected_loss"]
    pd.testing.assert_series_equal(scored.id, rows.id)
    np.testing.assert_array_equal(scored.score, chance)
    np.testing.assert_allclose(scored.expected_loss, [0, 0, *(chance * rows.amount)[2:]])


def test_threads_give_the_same_scores(path, tables, monkeypatch):
    expected = harness.load(path).predict(tables[1])
    monkeypatch.setattr(scoring, "ROWS_PER_THREAD", 100)
    bundle = harness.load(path, jobs=3)
    pd.testing.assert_frame_equal(bundle.predict(tables[1]), expected, check_exact=True)
    assert len(bundle._models) == 3


@pytest.mark.parametrize(("k", "by", "length"), [(7, None, 7), ("1.1%", "score", 6), (10**6, None, 500)])
def test_the_queue_is_the_head_of_the_sorted_scores(path, tables, k, by, length):
    bundle = harness.load(path)
    order = [by or "expected_loss", "score"]
    expected = bundle.predict(tables[1]).sort_values(order, ascending=False, kind="stable")[:length]
    queue = bundle.queue(tables[1], k, by=by)
    pd.testing.assert_frame_equal(queue[expected.columns], expected)
    assert queue["rank"].tolist() == list(range(1, length + 1))


def test_reasons_are_lightgbms_positive_contributions_with_the_rows_values(plain, tables):
    bundle, booster = plain
    queue = bundle.queue(tables[1], 200)
    rows = tables[1].loc[queue.index, NUMBERS]
    shares = booster.predict(rows.to_numpy(np.float32), pred_contrib=True, num_threads=1)[:, :2]
    for (_, row), share, (_, found) in zip(rows.iterrows(), shares, queue.iterrows(), strict=True):
        names = [NUMBERS[place] for place in np.argsort(-share) if share[place] > 0]
        texts = [f"{name} is missing" if pd.isna(row[name]) else f"{name} = {row[name]:g}" for name in names]
        assert found.filter(like="reason").dropna().tolist() == texts


def test_a_categorys_flags_make_one_reason(tables):
    earlier = tables[0].assign(channel=tables[0].channel.mask(tables[0].amount > 90, "kiosk"), amount=1.0)
    bundle = harness.export(earlier, entrant="raw/none/logistic", keep="channel", **OPTIONS)
    assert set(bundle.queue(earlier, 20).reason_1) == {"channel = kiosk"}


def test_a_model_that_only_ranks_has_no_expected_loss(tables):
    from sklearn.linear_model import RidgeClassifier

    bundle = harness.export(
        tables[0], entrant="raw/none/ridge-classifier", models=[RidgeClassifier()], **OPTIONS
    )
    assert list(bundle.queue(tables[1], 3)) == ["id", "rank", "score"]
    with pytest.raises(harness.InputError, match="needs an amount"):
        bundle.queue(tables[1], 3, by="expected_loss")


def test_unseen_categories_and_ids_are_scored_and_kept(path, tables):
    strangers = tables[1].assign(channel="drone", account="new-account", merchant=None)
    bundle = harness.load(path)
    assert bundle.predict(strangers, remember=True).score.between(0, 1).all()
    bundle.save(path)
    assert (harness.load(path).log.rows.features.channel == "drone").sum() == len(strangers)


@pytest.mark.parametrize("column", ["distance", "account", "time", "id"])
def test_a_missing_column_is_named(path, tables, column):
    with pytest.raises(harness.InputError, match=f'"{column}"'):
        harness.load(path).predict(tables[1].drop(columns=column))


def test_no_rows_give_no_scores_under_the_usual_columns(path, tables):
    bundle, later = harness.load(path), tables[1]
    assert bundle.predict(later[:0]).to_dict("list") == {"id": [], "score": [], "expected_loss": []}
    assert list(bundle.queue(later[:0], 5)) == list(bundle.queue(later, 5))
    assert bundle.add(later[:0]).rows == bundle.add_labels(later[:0]).labels == 0


def test_without_an_id_rows_are_numbered_and_an_id_called_score_is_not_overwritten(tables):
    earlier, later = (table.rename(columns={"id": "score"}) for table in tables)
    numbered = harness.export(earlier, entrant="raw/none/logistic", **(OPTIONS | {"id": None}))
    assert numbered.predict(later).row.tolist() == list(range(len(later)))
    named = harness.export(earlier, entrant="raw/none/logistic", **(OPTIONS | {"id": "score"}))
    assert named.predict(later)["id.score"].tolist() == later.score.tolist()


def test_the_leader_is_exported_and_never_the_incumbent(tables, tmp_path):
    table = tables[0].assign(rule=tables[0].fraud + np.linspace(0, 0.1, len(tables[0])))
    options = OPTIONS | {"incumbent": "rule", "models": "logistic", "samplers": "none"}
    incumbent, leader, *_ = harness.compete(table, **options).ranked
    assert incumbent.model == "incumbent"
    assert harness.export(table, **options).entrant == leader.id


def test_a_tuned_entrant_is_saved_with_its_best_parameters(tables, tmp_path):
    class Threshold:
        """Right only when `cut` is near 90, which its default is not."""

        def __init__(self, context, cut=1.0):
            self.cut = cut

        def fit(self, features, labels): ...

        def predict_proba(self, features):
            return np.column_stack([features[:, 1] <= self.cut, features[:, 1] > self.cut])

    model = harness.Model(
        "cut", Threshold, input="native", space=lambda t: {"cut": t.suggest_float("cut", 80, 99)}
    )
    path = tmp_path / "tuned.bundle"
    bundle = harness.export(tables[0], to=path, entrant="raw/none/cut:tune=2", models=[model], **OPTIONS)
    cut = json.loads(zipfile.Path(path, "bundle.json").read_text())["fitted"]["model"]["parameters"]["cut"]
    assert 80 <= cut <= 99
    np.testing.assert_array_equal(bundle.predict(tables[1]).score, tables[1].amount > cut)
