"""Fetching a public data file once, and checking that it is the published one."""

from collections.abc import Sequence
from pathlib import Path

import pooch
from rich.console import Console
from rich.progress import DownloadColumn, Progress

from harness.errors import InputError
from harness.folders import data_folder

# Connecting gets little time, so that a machine without a network is told at once.
CONNECT_SECONDS, READ_SECONDS = 3, 30


def download(name: str, sources: Sequence[str], sha256: str) -> Path:
    """The path of `name` in HARNESS_DATA, fetched from the first source that serves it if it is absent."""
    path = data_folder() / name
    if path.exists():
        # Pooch would replace the file, and it may be the user's only copy of something else.
        if (found := pooch.file_hash(str(path))) != sha256:
            raise InputError(
                f"{path} is not the published {name}: its SHA-256 is {found}, not {sha256}. "
                "Move it away to download the file afresh, or give its path to --dataset to use it as it is."
            )
        return path

    failures = []
    for source in sources:
        try:
            _fetch(source, path, sha256)
        except ValueError:
            failures.append(f"  {source} (served a file with another checksum)")
        except OSError as error:
            failures.append(f"  {source} ({error.strerror or type(error).__name__})")
        else:
            return path
    raise InputError(
        "\n".join([f"Could not download {name} from:", *failures])
        + f"\nGet it from one of these and save it as {path}, or set HARNESS_DATA to its folder."
    )


def _fetch(source: str, path: Path, sha256: str) -> None:
    pooch.get_logger().setLevel("WARNING")
    columns = (*Progress.get_default_columns(), DownloadColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        downloader = pooch.HTTPDownloader(
            progressbar=_Bar(progress, path.name), chunk_size=1 << 16, timeout=(CONNECT_SECONDS, READ_SECONDS)
        )
        pooch.retrieve(source, sha256, fname=path.name, path=path.parent, downloader=downloader)


class _Bar:
    """Rich's progress bar behind the tqdm interface that pooch drives."""

    total = 0

    def __init__(self, progress: Progress, name: str) -> None:
        self._progress = progress
        self._task = progress.add_task(f"Downloading {name}", total=None)

    def update(self, size: int) -> None:
        self._progress.update(self._task, advance=size, total=self.total or None)

    def reset(self) -> None:
        self._progress.reset(self._task)

    def close(self) -> None:
        self._progress.stop_task(self._task)
