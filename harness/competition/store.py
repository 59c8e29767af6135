"""Results on disk, one file for each key. Any number of runs can share the folder."""

import io
import json
import os
import shutil
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from harness.competition.tasks import Result, Setback
from harness.errors import InputError

LARGEST_GB = 5.0
NOTES = "@notes"


@dataclass(frozen=True)
class Entry:
    path: Path
    size: int
    used: float


@dataclass(frozen=True)
class Store:
    folder: Path

    def get(self, key: str) -> Result | Setback | None:
        """None where the entry is absent or damaged; the archive's checksums tell."""
        path = self._path(key)
        try:
            with zipfile.ZipFile(path) as archive:
                head = json.loads(archive.read(NOTES))
                arrays = {name: np.load(io.BytesIO(archive.read(name))) for name in head["arrays"]}
        except Exception:
            return None
        if head["key"] != key:
            return None
        with suppress(OSError):
            os.utime(path)
        return Setback("skipped", head["skipped"]) if "skipped" in head else Result(arrays, head["notes"])

    def put(self, key: str, value: Result | Setback, scratch: Path) -> None:
        """Keeps a result, or a method's word that it does not apply."""
        arrays = value.arrays if isinstance(value, Result) else {}
        head = {"notes": value.notes} if isinstance(value, Result) else {"skipped": value.reason}
        partial = scratch / f"{key}.part"
        with self.writing():
            with zipfile.ZipFile(partial, "w") as archive:
                archive.writestr(NOTES, json.dumps({"key": key, "arrays": list(arrays), **head}))
                for name, array in arrays.items():
                    with archive.open(name, "w", force_zip64=True) as member:
                        np.save(member, array, allow_pickle=False)
            partial.replace(self._path(key))

    def entries(self) -> list[Entry]:
        """The least recently used first."""
        found = []
        for path in self.folder.glob("results/*.result"):
            with suppress(FileNotFoundError):
                status = path.stat()
                found.append(Entry(path, status.st_size, status.st_mtime))
        return sorted(found, key=lambda entry: entry.used)

    def prune(
        self, largest_gb: float = LARGEST_GB, unused_for: float = np.inf, spare_since: float = np.inf
    ) -> list[Entry]:
        """Removes the least recently used entries until the rest fit, and any unused for that many seconds."""
        entries, removed = self.entries(), []
        excess = sum(entry.size for entry in entries) - largest_gb * 1e9
        for entry in entries:
            if entry.used >= spare_since or (excess <= 0 and entry.used > time.time() - unused_for):
                break
            entry.path.unlink(missing_ok=True)
            excess -= entry.size
            removed.append(entry)
        return removed

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A private folder for one run. Its lock tells later runs whether it was left by one that was killed."""
        with self.writing():
            (self.folder / "results").mkdir(parents=True, exist_ok=True, mode=0o700)
            with FileLock(self.folder / "scratch.lock"):
                self._sweep()
                folder = Path(tempfile.mkdtemp(prefix="scratch-", dir=self.folder))
                lock = FileLock(folder / "lock")
                lock.acquire()
        try:
            yield folder
        finally:
            lock.release()
            shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise unwritable(self.folder, error) from error

    def _sweep(self) -> None:
        for folder in self.folder.glob("scratch-*/"):
            with suppress(Timeout, OSError):
                if (folder / "lock").exists():
                    with FileLock(folder / "lock", timeout=0):
                        pass
                    shutil.rmtree(folder)

    def _path(self, key: str) -> Path:
        return self.folder / "results" / f"{key}.result"


def unwritable(folder: Path, error: OSError) -> InputError:
    return InputError(
        f'Cannot write to the store in "{folder}": {error.strerror or error}. Free some space '
        "(harness cache --clear), or set HARNESS_CACHE to another folder. Finished fits are kept."
    )
