import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import harness
from harness.cli.main import main
from harness.scaffold.plans import KINDS
from tests.plugin.authoring import SMALL, install

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def new(*arguments):
    return main(["plugin", "new", *arguments])


@pytest.mark.parametrize("kind", KINDS)
def test_the_commands_printed_for_a_new_file_work(kind, capsys):
    assert new(kind, "my-idea") == 0
    check, compete = (
        shlex.split(line)[1:] for line in capsys.readouterr().out.split("Next:\n")[1].splitlines()
    )
    assert main(check) == 0
    assert "warning" not in capsys.readouterr().out
    assert main([compete[0], *SMALL, *compete[1:]]) == 0
    assert "my-idea" in next(Path("leaderboards").glob("*.json")).read_text()


def test_a_package_loads_by_its_entry_point_and_passes_its_own_test(monkeypatch):
    assert new("features", "my-idea", "--package") == 0
    root = Path("harness-my-idea").resolve()
    points = tomllib.loads((root / "pyproject.toml").read_text())["project"]["entry-points"]["harness"]
    install(root, points, monkeypatch)
    tests = {}
    exec((root / "tests" / "test_my_idea.py").read_text(), tests)
    tests["test_keeps_the_contract"]()

    hooks = root / "harness_my_idea" / "__init__.py"
    hooks.write_text(hooks.read_text() + "import numpy\n")
    with pytest.raises(AssertionError, match="Loading it imports numpy"):
        harness.check_plugin("my-idea")


def test_built_ins_get_their_entry_point_and_layer_and_pass_the_linter():
    shutil.copy(ROOT / "pyproject.toml", ".")
    Path("plugins/harness_plugins").mkdir(parents=True)
    Path("harness").mkdir()
    for kind in KINDS:
        assert new(kind, f"my-{kind}", "--in-tree") == 0
    project = tomllib.loads(Path("pyproject.toml").read_text())
    assert project["project"]["entry-points"]["harness"]["my_model"] == "harness_plugins.my_model"
    assert "harness_plugins.my_model" in project["tool"]["importlinter"]["contracts"][0]["layers"][1].split(
        " | "
    )
    assert Path("tests/plugins/my_model/test_my_model.py").is_file()
    for command in (["check"], ["format", "--diff"]):
        subprocess.run([sys.executable, "-m", "ruff", *command, "--no-cache"], check=True)


@pytest.mark.parametrize(("flags", "path"), [([], "mine.py"), (["--package"], "harness-mine/notes.txt")])
def test_nothing_is_overwritten(flags, path, capsys):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("my work")
    assert new("model", "mine", *flags) == 2
    assert "exists already" in capsys.readouterr().err
    assert [file.read_text() for file in Path().rglob("*") if file.is_file()] == ["my work"]


def test_a_file_does_not_hide_the_library_of_its_name():
    assert new("model", "random") == 0
    assert [file.name for file in Path().iterdir()] == ["random_plugin.py"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["model", "lightgbm"], '"baselines" already offers'),
        (["model", "../up"], "cannot be called"),
        (["features", "raw"], "cannot be called"),
        (["widget", "mine"], "sampler"),
        (["model", "mine", "--in-tree"], "root of a checkout"),
    ],
)
def test_a_wrong_call_writes_nothing(arguments, said, capsys):
    assert new(*arguments) == 2
    assert said in capsys.readouterr().err
    assert not list(Path().iterdir())
