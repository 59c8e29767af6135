import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

import harness
from harness.competition import job
from harness.competition.store import Store
from tests.tables import CARD_ROLES, QUICK, card_payments, payments


@pytest.fixture
def fits(monkeypatch, tmp_path):
    """The names of the functions that ran, on a store that starts empty."""
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "store"))
    ran, pack = [], job.Job.pack

    def counting(function, *rest):
        ran.append(function.__name__)
        return pack(function, *rest)

    monkeypatch.setattr(job.Job, "pack", counting)
    return ran


def test_scikit_learn_recomputes_the_leaderboard_from_the_scores(tmp_path):
    table = payments()
    board = harness.compete(table, **QUICK | {"samplers": "smote"}, repeats=2, scores=tmp_path / "s.parquet")
    scores = pd.read_parquet(tmp_path / "s.parquet")
    assert (scores["label"] == table["fraud"].to_numpy()[scores["row"]]).all()
    assert (scores.groupby("row").size() == 2).all()
    assert len(board.ranked) == 3
    for standing in board.ranked:
        folds = [
            average_precision_score(f["label"], f[standing.id]) for _, f in scores.groupby(["repeat", "fold"])
        ]
        assert standing.metrics["pr_auc"].value == pytest.approx(np.mean(folds), abs=1e-6)


def test_stages_are_shared_and_a_new_capacity_refits_nothing(fits):
    harness.compete(payments(), **QUICK)
    assert [fits.count(name) for name in ("make_features", "make_sample", "make_scores")] == [2, 2, 6]
    fits.clear()
    harness.compete(payments(), **QUICK)
    assert fits == []
    harness.compete(payments(), **QUICK, k=7, metrics="pl,roc_auc")
    assert "make_measures" in fits
    assert "make_scores" not in fits


@pytest.mark.parametrize("change", [{"seed": 1}, {"preset": "standard"}, {"ignore": "b"}, {"folds": 3}])
def test_whatever_can_change_a_score_refits(fits, change):
    harness.compete(payments(), **QUICK)
    fits.clear()
    harness.compete(payments(), **QUICK | change)
    assert fits.count("make_scores") >= 6


def test_damaged_entries_are_refitted(fits, tmp_path):
    before = harness.compete(payments(), **QUICK).to_json()
    for number, entry in enumerate(Store(tmp_path / "store").entries()):
        content = bytearray(entry.path.read_bytes())
        content[70] ^= 1
        entry.path.write_bytes(content if number % 2 else content[: len(content) // 2])
    fits.clear()
    assert harness.compete(payments(), **QUICK).to_json() == before
    assert fits.count("make_scores") == 6


def test_a_full_disk_is_a_clear_message(fits, monkeypatch):
    def full(*arguments, **keywords):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "save", full)
    with pytest.raises(harness.InputError, match=r"No space left on device.*HARNESS_CACHE"):
        harness.compete(payments(), **QUICK)


def test_a_failure_is_not_stored(fits, tmp_path):
    def make(context):
        from sklearn.naive_bayes import GaussianNB

        (tmp_path / "ready").read_text()
        return GaussianNB()

    options = QUICK | {"models": [harness.Model("fickle", make)]}
    assert harness.compete(payments(), **options)["raw/none/fickle"].status == "failed"
    (tmp_path / "ready").touch()
    assert harness.compete(payments(), **options)["raw/none/fickle"].status == "ok"


def test_a_longer_search_continues_a_shorter_one(fits):
    harness.compete(payments(), **QUICK | {"models": "logistic:tune=3"})
    assert fits.count("make_trial") == 6
    fits.clear()
    board = harness.compete(payments(), **QUICK | {"models": "logistic:tune=5"})
    assert fits.count("make_trial") == 4
    assert len(board["raw/none/logistic:tune=5"].notes["tuning"]["best inner PR-AUC"]) == 5


def test_one_trial_is_the_defaults():
    board = harness.compete(payments(), **QUICK | {"models": "logistic,logistic:tune=1"})
    assert (
        board["raw/none/logistic"].metrics["pr_auc"].value
        == board["raw/none/logistic:tune=1"].metrics["pr_auc"].value
    )


def test_samplers_report_the_rows_that_they_made():
    board = harness.compete(payments(), **QUICK | {"samplers": "none,smote,oversample"})
    plain, smote, repeated = (board[f"raw/{name}/logistic"].rows for name in ("none", "smote", "oversample"))
    assert smote["fraud"] == repeated["fraud"] == [6 * count for count in plain["fraud"]]
    assert (smote["new"], repeated["new"]) == ([5 * count for count in plain["fraud"]], [0, 0])


def test_the_incumbent_is_a_baseline_and_not_a_feature():
    table = payments().assign(rule=lambda t: (t["a"] > 1.5).astype(int))
    board = harness.compete(table, **QUICK, incumbent="rule")
    assert board["raw/none/incumbent"].metrics["pr_auc"].verdict == "baseline"
    assert "rule" not in board.dataset.columns
    overlap = board.incumbent
    counted = overlap.both + overlap.only_incumbent + overlap.only_leader + overlap.neither
    assert counted == pytest.approx(table["fraud"].sum(), abs=0.3)


def test_a_fold_gets_its_share_of_the_reviews():
    assert harness.compete(payments(), **QUICK, k=40).review.reviews == 40
    assert harness.compete(payments(), **QUICK, k=40, test_share=0.25).review.reviews == pytest.approx(
        10, abs=0.1
    )
    assert harness.compete(payments(), **QUICK, k="2%").review.reviews == 24
    weekly = QUICK | CARD_ROLES | {"features": "raw", "split": "stratified", "k": 5, "review_every": "1w"}
    assert harness.compete(card_payments(), **weekly).review.reviews == 50


def test_a_capacity_that_covers_everything_is_flagged():
    assert any("reviews cover 100%" in text for text in harness.compete(payments(), **QUICK, k=5000).warnings)


def test_the_order_of_the_rows_does_not_change_the_folds_or_a_figure():
    table = payments()
    boards = [harness.compete(rows, **QUICK) for rows in (table, table.sort_values("fraud"))]
    first, second = (board["raw/none/logistic"].metrics["pr_auc"] for board in boards)
    assert (first.value, first.low, first.high) == pytest.approx(
        (second.value, second.low, second.high), abs=1e-4
    )


def test_no_run_replaces_another_competitions_leaderboard(tmp_path):
    (tmp_path / "main.toml").write_text(
        'label = "fraud"\nmodels = "logistic"\nsamplers = "none"\nfolds = 2\n'
    )
    payments().to_parquet(tmp_path / "rows.parquet")
    with (tmp_path / "main.toml").open("a") as config:
        config.write('dataset = "rows.parquet"\n')
    changes = [{}, {"jobs": 0, "timeout": 50}, {"preset": "quick"}, {"seed": 1}, {"ignore": "a"}]
    names = [
        harness.compete(config=tmp_path / "main.toml", out=tmp_path, **{"jobs": 0} | each).name
        for each in changes
    ]
    assert names[:3] == ["main", "main", "main-quick"]
    assert len(set(names)) == 4
    assert harness.Leaderboard.read(tmp_path / "main.json").seed == 0


def test_a_metric_that_fails_is_named_and_costs_no_other_figure():
    board = harness.compete(payments(), **QUICK, metrics=["pl", harness.Metric("bad", lambda cases: 1 / 0)])
    assert [set(each.metrics) for each in board.entrants] == [{"pr_auc", "pl"}] * 3
    assert any('"bad"' in text and "ZeroDivisionError" in text for text in board.warnings)


def test_a_dataset_that_fails_is_named():
    with pytest.raises(harness.InputError, match='"bad" failed: ZeroDivisionError'):
        harness.compete(harness.Dataset("bad", lambda: 1 / 0))


def test_steps_are_not_given_the_role_that_groups_the_folds():
    options = QUICK | CARD_ROLES | {"split": "group", "features": "history", "models": "lightgbm"}
    used = harness.compete(card_payments(), **options)["history/none/lightgbm"].notes["importance"]
    assert any(name.startswith("merchant") for name in used)
    assert not any(name.startswith(("account", "pair")) for name in used)
