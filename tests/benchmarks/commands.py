"""Runs the `harness` command as a user does, and measures its time and memory."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float
    """The peak over all the run's processes together, with shared pages counted once."""


def harness_command(arguments, folder):
    """The store is `folder`/store, so a fresh folder gives a cold run."""
    folder.mkdir(exist_ok=True)
    environment = os.environ | {"HARNESS_CACHE": str(folder / "store")}
    command = [sys.executable, "-m", "harness", *arguments.split()]
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.returncode is None:
            with suppress(psutil.Error):
                family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
    assert process.returncode == 0
    return Cost(time.perf_counter() - started, peak / 1e9)
