import json
import secrets
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import harness
from tests.tables import QUICK, payments

pytest.importorskip("ray")


@pytest.fixture
def cluster(runs, monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Ray then binds to loopback alone.
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
    script = Path(__file__).with_name("two_nodes.py")
    with subprocess.Popen([sys.executable, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as nodes:
        yield json.loads(
            next(line for line in nodes.stdout if line.startswith(b"ready ")).removeprefix(b"ready ")
        )


def test_a_cluster_that_loses_a_node_gives_the_local_results(runs, cluster, monkeypatch):
    flags = ("--models", "meets,crashes", "--folds", "4")
    (runs.folder / "shut").touch()
    remote = runs.start(*flags, "--cluster", cluster["address"], out="remote")
    runs.until_gated(2)
    node = psutil.Process(cluster["second"])
    members = node.children(recursive=True)
    assert len(set(runs.gated_fits()) & {member.pid for member in members}) == 1
    node.kill()
    psutil.wait_procs(members, timeout=10)
    (runs.folder / "shut").unlink()
    assert remote.wait(180) == 1
    assert len(runs.gated_fits()) == 5  # Four folds, and the one that was lost.

    monkeypatch.setenv("HARNESS_CACHE", str(runs.folder / "cold"))
    assert runs.start(*flags, "--jobs", "1", out="local").wait() == 1
    assert (runs.folder / "remote/board.json").read_text() == (runs.folder / "local/board.json").read_text()


def test_an_address_with_no_cluster_is_refused():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(harness.InputError, match="Cannot reach a Ray cluster"):
            harness.compete(payments(), **QUICK, cluster=f"127.0.0.1:{silent.getsockname()[1]}")
