"""The bundle as a file: old, new and damaged ones, and what loading one may run."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import harness
from harness.bundle.parts import load_part, save_part, unpack_part
from tests.bundle.transactions import OPTIONS

FORMAT_1 = Path(__file__).parent / "format-1"

PLUGIN = """
import pathlib
import numpy as np
import harness

class Mean:
    def __init__(self, context, scale=0.5):
        self.scale, self.mean = scale, 0.0
    def fit(self, features, labels):
        self.mean = float(labels.mean())
    def predict_proba(self, features):
        return np.full((len(features), 2), self.mean * self.scale)
    def __setstate__(self, state):
        pathlib.Path(MARK).touch()
        vars(self).update(state)

class Forgetful(Mean):
    def save(self, folder):
        (folder / "inner").mkdir()
        (folder / "inner" / "mean.txt").write_text(repr(self.mean))
    def load(self, folder): ...

class Saved(Forgetful):
    def load(self, folder):
        self.mean = float((folder / "inner" / "mean.txt").read_text())

@harness.hookimpl
def harness_models():
    return [harness.Model(model.__name__.lower(), model) for model in (Mean, Forgetful, Saved)]
"""


@pytest.fixture
def plugin(tmp_path):
    file = tmp_path / "means.py"
    file.write_text(f"MARK = {str(tmp_path / 'unpickled')!r}\n{PLUGIN}")
    return file


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    head = json.loads(members["bundle.json"])
    change(head, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"bundle.json": json.dumps(head)}).items():
            archive.writestr(name, content)


def test_a_format_1_bundle_still_gives_its_scores():
    bundle = harness.load(FORMAT_1 / "simulated.bundle")
    expected = pd.read_csv(FORMAT_1 / "scores.csv", dtype={"id": "str"})
    assert (bundle.manifest.format, bundle.entrant) == (1, "history/none/lightgbm")
    assert expected.score.nunique() > 10
    pd.testing.assert_frame_equal(bundle.predict(FORMAT_1 / "rows.csv"), expected, rtol=1e-6)


def test_a_format_1_leaderboard_still_opens():
    board = harness.Leaderboard.read(FORMAT_1 / "leaderboard.json")
    stored = json.loads((FORMAT_1 / "leaderboard.json").read_text())
    assert stored["format"] == 1
    for entrant in stored["entrants"]:
        assert board[entrant["id"]].metrics["pr_auc"].value == entrant["metrics"]["pr_auc"]["value"]
    assert "history/none/lightgbm" in board.to_markdown()


def test_the_same_export_makes_the_same_private_file(tables, exported, tmp_path):
    path = tmp_path / "again.bundle"
    harness.export(tables[0], to=path, entrant="lightgbm", **OPTIONS)
    assert path.read_bytes() == exported
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o640)
    harness.load(path).save(path)
    assert path.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("kept", [0.01, 0.5, 0.999])
def test_a_truncated_bundle_says_so(path, exported, kept):
    path.write_bytes(exported[: int(kept * len(exported))])
    with pytest.raises(harness.InputError, match="truncated or damaged"):
        harness.load(path)


def test_a_changed_byte_or_a_lost_log_is_noticed(path, exported):
    rewrite(path, lambda head, members: members.pop("log.parquet"))
    with pytest.raises(harness.InputError, match="truncated or damaged"):
        harness.load(path)
    middle = len(exported) * 3 // 4
    path.write_bytes(exported[:middle] + bytes([exported[middle] ^ 1]) + exported[middle + 1 :])
    with pytest.raises(harness.InputError, match="truncated or damaged"):
        harness.load(path)


def test_a_newer_bundle_asks_for_an_upgrade(path):
    rewrite(path, lambda head, members: head.update(format=2, fitted="something else"))
    with pytest.raises(harness.InputError, match=r"format 2, from a newer release.*Upgrade"):
        harness.load(path)


def test_another_file_is_neither_opened_nor_replaced(path, tmp_path):
    table = tmp_path / "data.csv"
    table.write_text("a,b\n1,2\n")
    with pytest.raises(harness.InputError, match="is not a bundle"):
        harness.load(table)
    with pytest.raises(harness.InputError, match="will not be replaced"):
        harness.export(table, to=table, entrant="lightgbm")
    with pytest.raises(harness.InputError, match="will not be replaced"):
        harness.load(path).save(table)
    assert table.read_text() == "a,b\n1,2\n"


@pytest.mark.parametrize("name", ["../out", "inner/../../out", "{folder}/out", "..\\out", "C:out", ""])
def test_a_members_name_cannot_leave_its_folder(tmp_path, monkeypatch, name):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(ValueError, match="not a plain file name"):
        unpack_part(None, {name.format(folder=tmp_path): b"x"}, allow_pickle=False)
    assert not list(tmp_path.iterdir())


def test_a_bundle_names_plugins_and_cannot_name_an_import(path):
    rewrite(path, lambda head, members: head["fitted"]["model"].update(name="builtins:dict"))
    with pytest.raises(harness.InputError, match="no plugin here offers it"):
        harness.load(path)


def test_a_pickle_loads_only_on_request(tables, plugin, tmp_path):
    path, mark = tmp_path / "mean.bundle", tmp_path / "unpickled"
    harness.export(tables[0], to=path, entrant="raw/none/mean", plugin=plugin, **OPTIONS)
    mark.unlink()
    with pytest.raises(harness.InputError, match="--allow-pickle"):
        harness.load(path, plugin=plugin)
    assert not mark.exists()
    scores = harness.load(path, allow_pickle=True).predict(tables[1]).score
    np.testing.assert_allclose(scores, tables[0].fraud.mean() / 2)
    assert mark.exists()


def test_a_plugin_file_loads_only_when_named_and_keeps_the_defaults_it_was_fitted_with(
    tables, plugin, tmp_path
):
    path = tmp_path / "saved.bundle"
    harness.export(tables[0], to=path, entrant="raw/none/saved", plugin=plugin, **OPTIONS)
    with pytest.raises(harness.InputError, match=r'"saved".*--plugin'):
        harness.load(path)
    plugin.write_text(plugin.read_text().replace("scale=0.5", "scale=0.9"))
    scores = harness.load(path, plugin=plugin).predict(tables[1]).score
    np.testing.assert_allclose(scores, tables[0].fraud.mean() / 2)


def test_a_part_that_does_not_come_back_whole_is_not_exported(tables, plugin, path, exported):
    with pytest.raises(harness.InputError, match="other values once saved and loaded"):
        harness.export(tables[0], to=path, entrant="raw/none/forgetful", plugin=plugin, **OPTIONS)
    assert path.read_bytes() == exported


def test_one_part_without_save_needs_the_flag_too(tmp_path):
    assert save_part({"learnt": 1}, tmp_path) is True
    with pytest.raises(harness.InputError, match="--allow-pickle"):
        load_part(None, tmp_path, allow_pickle=False)
    assert load_part(None, tmp_path, allow_pickle=True) == {"learnt": 1}
