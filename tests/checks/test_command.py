import pytest

import harness
from harness.cli.main import main

PLUGIN = """\
import harness
{top}
def gap(cases):
    return {value}

@harness.hookimpl
def harness_metrics():
    return [harness.Metric("gap", gap)]
"""
GAP = "cases.scores @ (cases.labels - 0.5)"


@pytest.fixture
def check(tmp_path, capsys):
    def run(*flags, top="", value=GAP):
        file = tmp_path / "mine.py"
        file.write_text(PLUGIN.format(top=top, value=value))
        return main(["plugin", "check", str(file), *flags]), capsys.readouterr().out

    return run


def test_a_sound_file_exits_with_0_even_if_it_imports_numpy_and_prints(check):
    status, shown = check(top="import numpy; print('hello', end='')")
    assert status == 0 and shown.endswith("7 passed.\n")


def test_a_heavy_import_at_load_is_named(check):
    status, shown = check(top="import optuna")
    assert status == 1
    assert "imports optuna" in shown and "Import inside the factory" in shown


def test_an_exception_shows_its_line_and_its_traceback_is_one_flag_away(check):
    status, shown = check(value="1 / 0")
    assert status == 1 and "ZeroDivisionError at mine.py:4" in shown
    assert "--traceback" in shown and "Traceback (most" not in shown
    assert "return 1 / 0" in check("--traceback", value="1 / 0")[1]


def test_a_file_that_does_not_load_fails(check):
    status, shown = check(top="import no_such_library")
    assert status == 1 and '"mine.py" did not load' in shown and "no_such_library" in shown


def test_an_entry_point_stands_for_all_that_it_offers():
    assert {"metric pr_auc", "metric pl"} <= {each.plugin for each in harness.check_plugin("metrics")}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["check", "lightgmb"], 'Did you mean "lightgbm"?'),
        (["check", "absent.py"], 'no plugin file "absent.py"'),
        (["check", "roc_auc", "--label", "fraud"], "--dataset"),
        (["check", "roc_auc:colour=red"], 'no parameter "colour"'),
        ([], "ACTION"),
    ],
)
def test_a_wrong_call_exits_with_2(arguments, said, capsys):
    assert main(["plugin", *arguments]) == 2
    assert said in capsys.readouterr().err
