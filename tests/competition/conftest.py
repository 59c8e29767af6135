import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.tables import payments


class Runs:
    """`harness compete` as a user starts it, on a small file, with the unruly models at hand."""

    def __init__(self, folder):
        self.folder, self.started = folder, []
        payments().to_csv(folder / "payments.csv", index=False)

    def start(self, *flags, out="out"):
        plugin = Path(__file__).with_name("unruly.py")
        usual = "--dataset payments.csv --label fraud --preset quick --folds 2 --samplers none --name board"
        command = [
            sys.executable,
            "-m",
            "harness",
            "compete",
            *usual.split(),
            "--plugin",
            plugin,
            "--out",
            out,
        ]
        process = subprocess.Popen([*command, *flags], cwd=self.folder, stdout=subprocess.DEVNULL)
        self.started.append(process)
        return process

    def gated_fits(self):
        log = self.folder / "fits"
        return list(map(int, log.read_text().split())) if log.exists() else []

    def until_gated(self, count):
        self.until(lambda: len(self.gated_fits()) == count or self.started[-1].poll() is not None)
        assert len(self.gated_fits()) == count

    @staticmethod
    def until(condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)


@pytest.fixture
def runs(tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "store"))
    monkeypatch.setenv("GATE", str(tmp_path))
    runs = Runs(tmp_path)
    yield runs
    for process in runs.started:
        process.kill()
        process.wait()
