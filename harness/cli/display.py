"""The live view of a running competition, on standard error."""

import time
from pathlib import Path
from typing import Self

from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from harness.competition.facts import data_findings, split_summary
from harness.competition.grid import Entrant
from harness.competition.options import Options
from harness.competition.run import Watcher
from harness.competition.runner import Progress
from harness.competition.setting import Setting
from harness.plugin.registry import Registry
from harness.reports.cells import printable
from harness.reports.terminal import open_console, say

SHOWN_LEADERS = 5


class Display(Watcher):
    def __init__(self) -> None:
        self.console = open_console(stderr=True)
        self.live = Live(
            console=self.console, transient=True, refresh_per_second=2, get_renderable=self._view
        )
        self.paths: list[Path] = []
        self.tracebacks = False

    # Live asks for a view as soon as it is made.
    progress: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.live.stop()

    def loaded(self, options: Options, registry: Registry) -> None:
        self.tracebacks = options.traceback
        for problem in registry.problems:
            say(self.console, str(problem), "yellow")
            self.faulted(problem.traceback)

    def arranged(self, setting: Setting, entrants: list[Entrant]) -> None:
        for finding in data_findings(setting):
            say(self.console, finding.text, "yellow" if finding.headline else "dim")
        self.expected = sum(not each.skipped for each in entrants) + (setting.data.incumbent is not None)
        self.baselines = {each.id for each in entrants if each.baseline}
        self.values: dict[str, float | str] = {}
        self.started = time.monotonic()
        say(self.console, f"{self.expected} entrants on {split_summary(setting)}.", "dim")
        # In this process a debugger may need the terminal.
        if self.console.is_terminal and setting.options.jobs != 0:
            self.live.start()

    def progressed(self, progress: Progress, values: dict[str, float | str]) -> None:
        if not self.live.is_started and progress.done:
            for count, name in enumerate(
                (name for name in values if name not in self.values), len(self.values) + 1
            ):
                say(self.console, f"[{count}/{self.expected}] {name} {_shown(values[name])}", "dim")
        self.progress, self.values, self.updated = progress, values, time.monotonic()

    def written(self, paths: list[Path]) -> None:
        self.paths = paths

    def faulted(self, traceback: str) -> None:
        for line in traceback.splitlines() if self.tracebacks else []:
            say(self.console, line)

    def _view(self) -> Group:
        progress = self.progress
        if progress is None:
            return Group()
        elapsed = time.monotonic() - self.started
        clock = f"{len(self.values)}/{self.expected} entrants, {_minutes(elapsed)} gone"
        if progress.done > 1:
            total = (self.updated - self.started) * (progress.done + progress.left) / progress.done
            clock += f", about {_minutes(max(total - elapsed, 0))} left"
        bar = Table.grid(padding=(0, 1))
        bar.add_row(ProgressBar(progress.done + progress.left, progress.done, width=30), Text(clock))
        scored = sorted(
            ((value, name) for name, value in self.values.items() if not isinstance(value, str)), reverse=True
        )
        lines = [
            Text(printable(f"  {_shown(value)}  {name}"), "bold" if name in self.baselines else "")
            for place, (value, name) in enumerate(scored)
            if place < SHOWN_LEADERS or name in self.baselines
        ]
        return Group(
            *lines, bar, Text(printable("Running " + ", ".join(progress.running)), "dim", no_wrap=True)
        )


def _shown(value: float | str) -> str:
    return value if isinstance(value, str) else f"PR-AUC {value:.3f}"


def _minutes(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
