import subprocess
import sys

import pytest

from harness.cli.main import main
from tests.tables import payments

USUAL = "compete --dataset rows.csv --label fraud --preset quick --models logistic --samplers none --jobs 0"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "store"))
    table = payments()
    table.to_csv("rows.csv", index=False)
    table.assign(fraud=0).to_csv("one-class.csv", index=False)
    table.assign(fraud=table.index.isin([5, 400, 900]).astype(int)).to_csv("three-frauds.csv", index=False)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--models lightgmb", 'Did you mean "lightgbm"?'),
        ("--dataset creditcrad", 'Did you mean "creditcard"?'),
        ("--dataset absent.csv", 'no file "absent.csv"'),
        ("--models lightgbm:depth=3", 'no parameter "depth"'),
        ("--models lightgbm:leaves=many", "leaves"),
        ("--metrics macro_f1:threshold=7", "between 0 and 1"),
        ("--amount cost", "cost"),
        ("--dataset one-class.csv", "fraud"),
        ("--dataset three-frauds.csv", "fewer --folds"),
        ("--split time", "--time"),
        ("--k 1.5", "--k cannot be"),
        ("--label-delay 7", "such as 7d"),
        ("--review-unit account", "--account"),
        ("--config absent.toml", "absent.toml"),
        ("--out rows.csv", "Cannot write"),
        ("--no-such-flag", "--no-such-flag"),
    ],
)
def test_a_wrong_call_gets_one_message_and_status_2(capsys, flags, message):
    assert main(f"{USUAL} {flags}".split()) == 2
    error = capsys.readouterr().err
    assert error.count("Error:") == 1
    assert message in error.partition("Error:")[2]


def test_the_terminal_shows_both_leaderboards_and_the_store_can_be_cleared(capsys):
    assert main(f"{USUAL} --amount price --folds 2".split()) == 0
    shown = capsys.readouterr().out
    assert all(text in shown for text in ("PR-AUC", "perfect queue", "raw/none/logistic"))
    assert main(["cache", "--unused-for", "1d"]) == 0
    assert "holds 0 results" not in capsys.readouterr().out
    assert main(["cache", "--clear"]) == 0
    assert "holds 0 results" in capsys.readouterr().out


@pytest.mark.parametrize("command", ["--help", "list", "compete --help"])
def test_light_commands_import_nothing_heavy(command):
    called = [sys.executable, "-X", "importtime", "-m", "harness", *command.split()]
    log = subprocess.run(called, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "harness.errors" in imported
    assert not imported & {"numpy", "pandas", "torch", "lightgbm", "sklearn"}
