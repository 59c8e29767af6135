"""A reusable process that runs jobs one at a time, and is killed when one takes too long or too much."""

import io
import os
import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import psutil

from harness.competition.job import Job, Outcome
from harness.competition.tasks import Setback

POLL_SECONDS = 0.1
DEFAULT_MEMORY_SHARE = 0.75

ENVIRONMENT = {
    # One thread for each fit makes results the same at any --jobs, and no core is asked twice.
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")},
    "PYTHONHASHSEED": "0",
    "PYTHONFAULTHANDLER": "1",
    # glibc would hand each freed array back to the kernel, and fault it in again for the next.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
}

# Replies keep the real standard output to themselves from the start, since imports may print.
START = """
import os, pickle, sys
replies = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
sys.path[:] = pickle.load(sys.stdin.buffer)
from harness.competition.worker import serve
serve(replies)
"""

# Waits for the parent's end of a pipe to close, as it does even on kill -9. It is a process of its own,
# because a thread inside the worker cannot run while hung native code holds the interpreter lock.
GUARD = """
import contextlib, psutil, sys
with contextlib.suppress(psutil.Error):
    worker = psutil.Process(int(sys.argv[1]))
    sys.stdin.read()
    for process in [worker, *worker.children(recursive=True)]:
        with contextlib.suppress(psutil.Error):
            process.kill()
"""


@dataclass(frozen=True)
class Limits:
    seconds: float
    gigabytes: float | None


class Worker:
    """Starts on first use, and again after each kill. It is never forked, since OpenMP would hang."""

    def __init__(self, scratch: Path, limits: Limits) -> None:
        self.scratch, self.limits = scratch, limits
        self.log = scratch / f"worker-{os.getpid()}-{id(self)}.log"
        self.process: subprocess.Popen[bytes] | None = None
        self.guard: subprocess.Popen[bytes] | None = None
        self.talker = ThreadPoolExecutor(1)
        self.closed = False

    def run(self, job: Job) -> Outcome:
        try:
            if self.process is None or self.process.poll() is not None:
                self._start()
            outcome = self._watch(job)
        except (EOFError, OSError, pickle.UnpicklingError, psutil.Error):
            assert self.process is not None
            self._kill()
            reason = f"the worker crashed (exit status {self.process.wait()})"
            return Setback("failed", reason, self.log.read_text(errors="replace")[-4000:])
        return outcome

    def close(self) -> None:
        self.closed = True
        self._kill()
        self.talker.shutdown(wait=False)

    def _start(self) -> None:
        self._kill()
        pipe = subprocess.PIPE
        with self.log.open("wb") as log:
            # In their own sessions, Ctrl-C reaches only the parent, which then stops them.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", START, str(self.scratch)],
                stdin=pipe, stdout=pipe, stderr=log, env=os.environ | ENVIRONMENT, start_new_session=True,
            )  # fmt: skip
            self.guard = subprocess.Popen(
                [sys.executable, "-P", "-c", GUARD, str(self.process.pid)],
                stdin=pipe, stdout=log, stderr=log, start_new_session=True,
            )  # fmt: skip
        if self.closed:
            self._kill()
        self._ask(sys.path)

    def _ask(self, message: object) -> Outcome:
        assert self.process and self.process.stdin and self.process.stdout
        pickle.dump(message, self.process.stdin)
        self.process.stdin.flush()
        return pickle.load(self.process.stdout)

    def _watch(self, job: Job) -> Outcome:
        assert self.process is not None
        process, started = psutil.Process(self.process.pid), time.monotonic()
        cap = self.limits.gigabytes or round(DEFAULT_MEMORY_SHARE * psutil.virtual_memory().total / 1e9, 1)
        reply = self.talker.submit(self._ask, job)
        while wait([reply], POLL_SECONDS).not_done:
            if time.monotonic() - started > self.limits.seconds:
                setback = Setback("timeout", f"stopped at the limit of {self.limits.seconds:g} s (--timeout)")
            elif _private_bytes(process) > cap * 1e9:
                setback = Setback("failed", f"stopped at the limit of {cap:g} GB (--memory)")
            elif self.process.poll() is not None:
                raise EOFError  # A child of the dead worker may be holding its pipe open.
            else:
                continue
            self._kill()
            return setback
        return reply.result()

    def _kill(self) -> None:
        guard, process = self.guard, self.process
        if guard and guard.stdin and process:
            guard.stdin.close()
            guard.wait()
            process.kill()
            process.wait()


def _private_bytes(process: psutil.Process) -> int:
    """Leaves out mapped files, which all workers share and the system can drop."""
    total = 0
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.Error):
            memory = member.memory_info()
            total += memory.rss - getattr(memory, "shared", 0)
    return total


def serve(replies: BinaryIO) -> None:
    jobs = sys.stdin.buffer
    sys.stdin = io.StringIO()  # A plugin that asks for input must not eat the next job.
    outcome: Outcome | None = None
    with suppress(EOFError):
        while True:
            pickle.dump(outcome, replies)
            replies.flush()
            outcome = pickle.load(jobs).run(Path(sys.argv[1]))
