"""Where jobs run: in this process, in local workers, or on a Ray cluster."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from queue import LifoQueue
from typing import Protocol

import joblib
import psutil
from threadpoolctl import threadpool_limits

from harness.competition.job import Job, Outcome
from harness.competition.options import Options
from harness.competition.worker import Limits, Worker

BYTES_PER_WORKER = 2e9


class Slot(Protocol):
    def run(self, job: Job) -> Outcome: ...

    def close(self) -> None: ...


class Pool(Protocol):
    size: int

    def submit(self, job: Job) -> Future[Outcome]: ...


class InProcess:
    """No limits and no isolation, so that a debugger can step into a plugin."""

    size = 1

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch

    def submit(self, job: Job) -> Future[Outcome]:
        done: Future[Outcome] = Future()
        with threadpool_limits(1):
            done.set_result(job.run(self.scratch))
        return done


class Slots:
    def __init__(self, slots: Sequence[Slot], threads: ThreadPoolExecutor) -> None:
        self.size, self.threads = len(slots), threads
        # Last in, first out: a slot that is warm is used again before a cold one starts.
        self.idle: LifoQueue[Slot] = LifoQueue()
        for slot in slots:
            self.idle.put(slot)

    def submit(self, job: Job) -> Future[Outcome]:
        return self.threads.submit(self._run, job)

    def _run(self, job: Job) -> Outcome:
        slot = self.idle.get()
        try:
            return slot.run(job)
        finally:
            self.idle.put(slot)


@contextmanager
def open_pool(options: Options, scratch: Path) -> Iterator[Pool]:
    limits = Limits(options.timeout, options.memory)
    if options.cluster:
        from harness.competition.cluster import cluster_slots

        with cluster_slots(options.cluster, options.jobs, scratch, limits) as slots, _pool(slots) as pool:
            yield pool
    elif options.jobs == 0:
        yield InProcess(scratch)
    else:
        fitting = max(int(psutil.virtual_memory().total // BYTES_PER_WORKER), 1)
        count = options.jobs or min(joblib.cpu_count(), fitting)
        with _pool([Worker(scratch, limits) for _ in range(count)]) as pool:
            yield pool


@contextmanager
def _pool(slots: Sequence[Slot]) -> Iterator[Pool]:
    with ThreadPoolExecutor(len(slots)) as threads:
        try:
            yield Slots(slots, threads)
        finally:
            for slot in slots:
                slot.close()
