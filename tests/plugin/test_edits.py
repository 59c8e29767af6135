"""An edit refits the entrants that use the plugin, with the new code, and no others."""

import pytest

from harness.competition import steps
from harness.plugin.descriptions import Model
from harness.plugin.registry import discover
from tests.plugin.authoring import auc, compete, install, write_model


@pytest.fixture
def refitted(monkeypatch):
    """The models that the last competition fitted."""
    names, fit_model = set(), steps.fit_model

    def noting(training, sampler, drawn, choice):
        names.add(choice.name)
        return fit_model(training, sampler, drawn, choice)

    monkeypatch.setattr(steps, "fit_model", noting)
    return names


def the_file(folder, monkeypatch):
    return write_model(folder / "mine.py", top="SIGN = 1", score="SIGN * features[:, 0]"), [
        folder / "mine.py"
    ]


def a_file_beside_it(folder, monkeypatch):
    (folder / "signs.py").write_text("SIGN = 1")
    (folder / "middle.py").write_text("from signs import SIGN")
    file = write_model(folder / "mine.py", top="from middle import SIGN", score="SIGN * features[:, 0]")
    return folder / "signs.py", [file]


def its_editable_package(folder, monkeypatch):
    write_model(
        folder / "editable" / "__init__.py", top="from .signs import SIGN", score="SIGN * features[:, 0]"
    )
    (folder / "editable" / "signs.py").write_text("SIGN = 1")
    install(folder, {"editable": "editable"}, monkeypatch)
    return folder / "editable" / "signs.py", []


def an_editable_library_that_it_imports(folder, monkeypatch):
    (folder / "elsewhere" / "library").mkdir(parents=True)
    (folder / "elsewhere" / "library" / "__init__.py").write_text("SIGN = 1")
    install(folder / "elsewhere", {}, monkeypatch)
    file = write_model(folder / "mine.py", top="import library", score="library.SIGN * features[:, 0]")
    return folder / "elsewhere" / "library" / "__init__.py", [file]


@pytest.mark.parametrize(
    "arrange", [the_file, a_file_beside_it, its_editable_package, an_editable_library_that_it_imports]
)
def test_an_edit_refits_only_its_own_entrants(arrange, tmp_path, monkeypatch, refitted):
    edited, files = arrange(tmp_path, monkeypatch)
    options = {"plugin": [*files, write_model(tmp_path / "other.py", "other")], "models": "line,other"}
    before = auc(compete(**options), "line")
    refitted.clear()
    (edited.parent / ".mine.py.swp").write_text("an editor's")
    compete(**options)
    assert not refitted
    edited.write_text(edited.read_text().replace("SIGN = 1", "SIGN = -1"))
    assert auc(compete(**options), "line") == pytest.approx(1 - before, abs=1e-5)
    assert refitted == {"line"}


def test_helpers_of_one_name_in_two_folders_are_never_mixed_up(tmp_path):
    files = [write_model(tmp_path / side / f"{side}.py", side, top="from helper import *") for side in "ab"]
    for file in files:
        (file.parent / "helper.py").write_text(f"SIDE = {file.stem!r}")
    for file in files:
        line = discover([file]).choose(Model, file.stem).make(None)
        assert line.fit.__globals__["SIDE"] == file.stem
    [problem] = discover(files).problems
    assert '"helper" is both' in str(problem)


def test_a_moved_plugin_keeps_its_results(tmp_path):
    files = [write_model(tmp_path / side / "mine.py") for side in "ab"]
    assert len({discover([file]).choose(Model, "line").source for file in files}) == 1
