import re

import pandas as pd
import pytest

from harness.cli.main import main
from tests.data.claims import claims


@pytest.fixture
def inspect(tmp_path, capsys):
    def call(table, flags=""):
        table.to_csv(tmp_path / "[bold]claims.csv", index=False)
        status = main(["inspect", "--dataset", str(tmp_path / "[bold]claims.csv"), *flags.split()])
        return status, *capsys.readouterr()

    return call


def test_types_roles_folds_and_duplicates_are_shown(inspect):
    table = pd.concat([claims(), claims()[:4]]).drop(columns="filed")
    status, shown, _ = inspect(table, "--label fraud --amount amount --ignore card,claim --folds 3")
    assert status == 0
    assert "154 rows, 5 features, 4 duplicates" in shown
    assert re.search(rf"label +fraud +{table['fraud'].sum()} frauds", shown)
    assert re.search(rf"city +category +{table['city'].isna().sum()} +4 values", shown)
    tested = re.findall(r"% +(\d+) +(\d+) +[\d.]+%", shown)
    assert len(tested) == 3
    assert [sum(map(int, counts)) for counts in zip(*tested, strict=True)] == [154, table["fraud"].sum()]


def test_a_suspected_leak_is_listed_and_does_not_stop_it(inspect):
    status, shown, _ = inspect(claims().assign(verdict=claims()["fraud"]), "--label fraud --time filed")
    assert status == 0
    assert re.search('Suspected leak. Column "verdict".*--ignore verdict', shown)
    assert "Test span" in shown


def test_the_columns_are_shown_before_a_label_is_named(inspect):
    status, shown, _ = inspect(claims())
    assert status == 0 and "balance" in shown and "--label" in shown


def test_the_columns_are_shown_when_no_folds_can_be_made(inspect):
    status, shown, error = inspect(claims(), "--label fraud --time filed --label-delay 900d")
    assert status == 2 and "balance" in shown and "--label-delay" in error


def test_hostile_text_stays_text(inspect):
    table = claims().rename(columns={"balance": "[red]x\x1b[2J"}).replace("Zürich", "[/]\x1b]0;a\x07")
    _, shown, _ = inspect(table, "--label fraud")
    assert "[bold]claims.csv" in shown and r"[red]x\x1b[2J" in shown and "[/]" in shown
    assert "\x1b" not in shown and "\x07" not in shown
