"""Jobs on a Ray cluster. Each node runs them in the same killable worker as a local run does."""

import logging
import os
import socket
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from harness.competition.job import Job, Outcome, failure
from harness.competition.store import unwritable
from harness.competition.tasks import Blob, Setback
from harness.competition.worker import Limits, Worker
from harness.errors import InputError
from harness.plugin.fingerprint import core_fingerprint
from harness.plugin.registry import discover

CONNECT_SECONDS = 5
RETRIES_ON_A_LOST_NODE = 3


class Cluster:
    """Serves as every slot at once: Ray places each job, and places it again if its node is lost."""

    def __init__(self, ray: Any, scratch: Path, limits: Limits, gpus: float) -> None:
        self.ray, self.scratch, self.limits = ray, scratch, limits
        self.remote = ray.remote(num_cpus=1, num_gpus=gpus, max_retries=RETRIES_ON_A_LOST_NODE)(_run_on_node)
        self.installed = _installed()
        self.uploads: dict[Blob, Any] = {}
        self.lock, self.closed = threading.Lock(), threading.Event()

    def run(self, job: Job) -> Outcome:
        reply = self.remote.remote(job, self.limits, self.installed, *map(self._upload, job.inputs))
        while not self.ray.wait([reply], timeout=0.2)[0]:
            if self.closed.is_set():
                self.ray.cancel(reply, force=True)
                return Setback("failed", "the run was stopped")
        try:
            outcome, content = self.ray.get(reply)
        except self.ray.exceptions.RayError as error:
            return failure(error)
        if isinstance(outcome, Blob):
            try:
                content.tofile(self.scratch / outcome.name)
            except OSError as error:
                raise unwritable(self.scratch.parent, error) from error
        return outcome

    def close(self) -> None:
        self.closed.set()

    def _upload(self, blob: Blob) -> Any:
        with self.lock:
            self.uploads = {
                old: ref for old, ref in self.uploads.items() if (self.scratch / old.name).exists()
            }
            if blob not in self.uploads:
                self.uploads[blob] = self.ray.put(np.fromfile(self.scratch / blob.name, np.uint8))
            return self.uploads[blob]


@contextmanager
def cluster_slots(address: str, jobs: int | None, scratch: Path, limits: Limits) -> Iterator[list[Cluster]]:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray
    except ImportError as error:
        raise InputError(
            '--cluster needs Ray. Install the extra: pip install ".[ray]" in a clone.'
        ) from error
    _knock(address)
    connected = ray.is_initialized()
    try:
        if not connected:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError) as error:
        raise InputError(f'Cannot join the Ray cluster at "{address}": {error}') from error
    try:
        resources = ray.cluster_resources()
        cores = max(int(resources.get("CPU", 0)), 1)
        # Ray hides the GPUs from a task that asks for none, so each core takes an equal part of them.
        gpus = min(int(100 * resources.get("GPU", 0) / cores) / 100, 1)
        yield [Cluster(ray, scratch, limits, gpus)] * (jobs or cores)
    finally:
        if not connected:
            ray.shutdown()


def _knock(address: str) -> None:
    """Ray would retry a wrong address for minutes."""
    if address == "auto":
        return
    try:
        place = urlsplit(address if "://" in address else f"//{address}")
        if place.port is None:
            raise ValueError("it has no port")
        socket.create_connection((place.hostname, place.port), CONNECT_SECONDS).close()
    except (OSError, ValueError) as error:
        raise InputError(
            f'Cannot reach a Ray cluster at "{address}": {error}. Give the HOST:PORT that "ray start --head" prints.'
        ) from error


@cache
def _installed() -> dict[str, str]:
    plugins = {f'the plugin "{entry.plugin}"': entry.source() for entry in discover().entries.values()}
    return {"fraud-harness, Python or a library": core_fingerprint(), **plugins}


@cache
def _node_worker(limits: Limits) -> tuple[Worker, tempfile.TemporaryDirectory[str]]:
    """Ray keeps its process between tasks, and so the worker stays warm."""
    folder = tempfile.TemporaryDirectory(prefix="harness-")
    return Worker(Path(folder.name), limits), folder


def _run_on_node(
    job: Job, limits: Limits, installed: dict[str, str], *contents: np.ndarray
) -> tuple[Outcome, np.ndarray | None]:
    # A result made by other code would be stored under this code's hash.
    for name, source in _installed().items():
        if installed.get(name, source) != source:
            return Setback(
                "refused", f"A node has another version of {name}. Install the same on every node."
            ), None
    worker, _ = _node_worker(limits)
    try:
        for blob, content in zip(job.inputs, contents, strict=True):
            content.tofile(worker.scratch / blob.name)
        outcome = worker.run(job)
        return outcome, np.fromfile(worker.scratch / outcome.name, np.uint8) if isinstance(
            outcome, Blob
        ) else None
    finally:
        for blob in filter(None, (*job.inputs, job.output)):
            (worker.scratch / blob.name).unlink(missing_ok=True)
