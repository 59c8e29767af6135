"""Runs the examples of docs/plugins.md."""

import re
import shlex
from dataclasses import fields
from pathlib import Path

import pytest

import harness
from harness.cli.main import main
from harness.plugin.registry import HOOKS
from tests.plugin.authoring import SMALL

pytestmark = pytest.mark.filterwarnings("ignore:y should not be presented")

PAGE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text()
FILES = dict(re.findall(r"```python\n# (\w+\.py)\n(.*?)```", PAGE, re.S))
SCRIPTS = re.findall(r"```python\n(?!#)(.*?)```", PAGE, re.S)
COMMANDS = "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.S)).splitlines()


@pytest.fixture(autouse=True)
def saved_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.mark.parametrize("name", sorted(set(FILES) - {"extra_trees.py"}))
def test_each_plugin_passes_the_checks(name):
    assert "skipped" not in {each.status for each in harness.check_plugin(name)}


@pytest.mark.parametrize("name", ["extra_trees.py", "tomek.py", "xgb.py", "outliers.py"])
def test_other_libraries_enter_in_ten_lines(name):
    assert len(FILES[name].splitlines()) <= 10


def test_the_commands_work_in_order_on_fewer_rows(capsys):
    for line in COMMANDS:
        arguments = shlex.split(line)[1:]
        assert main([*arguments, *SMALL] if arguments[0] == "compete" else arguments) == 0, line
    shown = capsys.readouterr().out
    for entrant in ("none/extra-trees:leaf=10", "tomek/xgboost", "none/iforest"):
        assert re.search(rf"history/{entrant} +0\.\d+", shown)


@pytest.mark.parametrize("script", SCRIPTS, ids=range(len(SCRIPTS)))
def test_the_python_examples_run(script):
    exec(script, {})


def test_every_field_of_a_description_is_in_the_reference():
    names = {field.name for kind in (*HOOKS, harness.Context, harness.Rows) for field in fields(kind)}
    assert {name for name in names if not re.search(rf"`{name}\b", PAGE)} <= {"name"}
