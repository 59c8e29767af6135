import signal
from contextlib import suppress

import psutil
import pytest

from harness import Leaderboard


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_unruly_entrants_are_listed_and_the_rest_finish(runs):
    models = "hangs,crashes,hogs,raises,prints"
    assert runs.start("--models", models, "--timeout", "8", "--memory", "0.6", "--jobs", "1").wait() == 1
    board = Leaderboard.read(runs.folder / "out/board.json")
    assert {each.model: each.status for each in board.entrants} == {
        "lightgbm": "ok",
        "random-forest": "ok",
        "prints": "ok",
        "hangs": "timeout",
        "crashes": "failed",
        "hogs": "failed",
        "raises": "failed",
    }
    assert "0.6 GB" in board["raw/none/hogs"].reason
    assert "crashed" in board["raw/none/crashes"].reason
    assert "ZeroDivisionError" in board["raw/none/raises"].reason


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_leaves_no_worker_and_resumes(runs, stop, status):
    (runs.folder / "shut").touch()
    first = runs.start("--models", "gated", "--jobs", "1")
    runs.until_gated(2)
    children = psutil.Process(first.pid).children(recursive=True)
    assert runs.gated_fits()[1] in [child.pid for child in children]
    first.send_signal(stop)
    assert first.wait() == status
    runs.until(lambda: not any(map(is_running, children)), 20)

    (runs.folder / "shut").unlink()
    assert runs.start("--models", "gated", "--jobs", "1").wait() == 0
    assert len(runs.gated_fits()) == 3  # Only the fit that was under way ran again.
    assert not list(runs.folder.glob("store/scratch-*"))


def test_two_runs_share_a_store_and_any_number_of_jobs_gives_the_same_bytes(runs, monkeypatch):
    flags = ("--models", "logistic", "--samplers", "smote")
    together = [runs.start(*flags, "--jobs", jobs, out=jobs) for jobs in "12"]
    assert [run.wait() for run in together] == [0, 0]
    monkeypatch.setenv("HARNESS_CACHE", str(runs.folder / "cold"))
    assert runs.start(*flags, "--jobs", "0", out="0").wait() == 0
    for name in ("board.json", "board.md"):
        assert len({(runs.folder / jobs / name).read_bytes() for jobs in "012"}) == 1
