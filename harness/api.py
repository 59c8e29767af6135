"""Running a competition from Python."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

from harness.cli.display import Display
from harness.competition.run import Watcher, run
from harness.ranking.leaderboard import Leaderboard


def compete(
    dataset: Any = None, *, config: str | Path | None = None, progress: bool = True, **options: Any
) -> Leaderboard:
    """Runs a competition. The keywords are the flags of `harness compete`.

    `dataset` may also be a pandas DataFrame, and `models` and `samplers` may also hold estimators. Files are
    written only if `out` is given. `progress` shows only in a terminal or a notebook.
    """
    display = Display()
    watched = progress and (display.console.is_terminal or display.console.is_jupyter)
    with display if watched else nullcontext(Watcher()) as watcher:
        return run(config, {"dataset": dataset, **options}, watcher)
