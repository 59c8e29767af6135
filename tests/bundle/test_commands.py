import csv
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import harness
from harness.cli.main import main
from tests.bundle.transactions import ROLES, batches


@pytest.fixture(autouse=True)
def folder(tmp_path, tables, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tables[1].to_csv("new.csv", index=False)


def predict(arguments):
    return main(["predict", "history.bundle", *arguments.split()])


def read(name):
    return pd.read_csv(name, dtype={"id": "str"})


def test_export_fits_in_a_worker_and_predict_imports_only_what_the_entrant_needs(tables, capsys):
    tables[0].to_csv("old.csv", index=False)
    flags = [f"--{name}={column}" for name, column in ROLES.items()]
    how = "--dataset old.csv --id id --entrant raw/none/lightgbm --preset quick --jobs 1 --to raw.bundle"
    assert main(["export", *flags, *how.split()]) == 0
    assert "customer data" in capsys.readouterr().out
    program = "import sys, harness.cli.main as cli; cli.main(); print(*sys.modules)"
    command = [sys.executable, "-c", program, "predict", "raw.bundle", "new.csv", "--to", "out.csv"]
    modules = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    assert not {"torch", "numba", "optuna", "imblearn", "harness.competition.run"} & set(modules)
    expected = harness.load("raw.bundle").predict(tables[1]).reset_index(drop=True)
    pd.testing.assert_frame_equal(read("out.csv"), expected, check_exact=True)


def test_daily_files_with_update_score_as_one_file_even_when_a_day_is_run_twice(path, exported, tables):
    assert predict("new.csv --to all.parquet") == 0
    assert path.read_bytes() == exported
    days = []
    for day in batches(tables[1]):
        day.to_csv("day.csv", index=False)
        assert predict("day.csv --to out.csv --update") == predict("day.csv --to out.csv --update") == 0
        days.append(read("out.csv"))
    pd.testing.assert_frame_equal(pd.concat(days, ignore_index=True), pd.read_parquet("all.parquet"))


def test_transactions_and_labels_are_added_without_scoring(path, tables, capsys):
    tables[1].drop(columns="fraud").to_csv("rows.csv", index=False)
    tables[1][["id", "fraud"]].rename(columns=str.upper).to_csv("labels.csv", index=False)
    assert predict("--add rows.csv --labels labels.csv --update") == 0
    assert "holds 2,000 transactions" in capsys.readouterr().out
    np.testing.assert_array_equal(harness.load(path).log.rows.label, pd.concat(tables).fraud)


def test_a_queue_is_written_with_reasons_and_a_gap_is_warned_of(path, tables, capsys):
    tables[1][200:].to_csv("late.csv", index=False)
    assert predict("late.csv --queue 5 --to queue.csv") == 0
    assert "Warning: The first row comes" in capsys.readouterr().err
    queue = read("queue.csv")
    assert len(queue) == 5 and queue.expected_loss.is_monotonic_decreasing and queue.reason_1.notna().all()


def test_csv_holds_no_formula_and_keeps_leading_zeros(path, tables):
    ids = ["=1+1", "@SUM(A1)", "+1", "-1+1", "-12", "007", 'a,"b"']
    tables[1][: len(ids)].assign(id=ids).to_csv("odd.csv", index=False)
    assert predict("odd.csv --to out.csv") == predict("odd.csv --to out.parquet") == 0
    written = [row["id"] for row in csv.DictReader(Path("out.csv").read_text().splitlines())]
    assert written == ["'=1+1", "'@SUM(A1)", "'+1", "'-1+1", "-12", "007", 'a,"b"']
    assert pd.read_parquet("out.parquet").id.tolist() == ids


def test_a_header_alone_gives_a_header_alone(path, tables):
    tables[1][:0].to_csv("quiet.csv", index=False)
    assert predict("quiet.csv --to out.csv") == predict("quiet.csv --queue 5 --to queue.csv") == 0
    assert read("out.csv").shape == (0, 3) and read("queue.csv").shape == (0, 7)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("new.csv --to new.csv", "which this command reads"),
        ("new.csv --to link.csv", "which this command reads"),
        ("new.csv --to history.bundle", "which this command reads"),
        ("new.csv --to out.xlsx", "CSV or Parquet"),
        ("new.csv", "--to"),
        ("--add new.csv", "--update"),
        ("new.csv --to out.csv --queue 0", "whole number of reviews"),
        ("new.csv --to out.csv --by score", "--queue"),
        ("blank.csv --to out.csv", "empty"),
        ("absent.csv --to out.csv --add new.csv --update", "no file"),
    ],
)
def test_a_wrong_call_gets_one_message_and_changes_no_file(path, capsys, arguments, message):
    Path("link.csv").symlink_to("new.csv")
    Path("blank.csv").touch()
    before = {file: file.read_bytes() for file in Path().glob("[!.]*")}
    assert predict(arguments) == 2
    assert message in capsys.readouterr().err
    assert {file: file.read_bytes() for file in Path().glob("[!.]*")} == before


def test_a_misspelt_or_inapplicable_entrant_is_refused(capsys):
    call = ["export", "--dataset=new.csv", "--label=fraud", "--to=out.bundle", "--jobs=0", "--entrant"]
    assert main([*call, "lightgmb"]) == 2
    assert 'Did you mean "lightgbm"' in capsys.readouterr().err
    assert main([*call, "history/none/lightgbm"]) == 2
    assert "needs --time" in capsys.readouterr().err
