"""harness list"""

import argparse
from pathlib import Path

from harness.plugin.descriptions import Description, Features
from harness.plugin.registry import HOOKS, discover
from harness.reports.cells import Cell, Table
from harness.reports.terminal import open_console, say, show_table


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugin", metavar="FILE.py", type=Path, action="append", default=[], help="load this too"
    )
    parser.add_argument("--traceback", action="store_true", help="show why a plugin failed to load")


def run(arguments: argparse.Namespace) -> int:
    registry, console = discover(arguments.plugin), open_console()
    for kind, hook in HOOKS.items():
        if rows := [_row(description) for description in registry.all(kind)]:
            show_table(
                console, Table(hook.removeprefix("harness_").capitalize(), ["Name", "Needs", "Summary"], rows)
            )
    for problem in registry.problems:
        console.print()
        say(console, str(problem), "red")
        for line in problem.traceback.splitlines() if arguments.traceback else []:
            say(console, line)
    return 0


def _row(description: Description) -> list[Cell]:
    if isinstance(description, Features):
        part = " (in the default set)" * description.default + " (only when named)" * (
            not description.enters_alone
        )
    else:
        part = " (only when named)" * (not description.default)
    needs = ", ".join(need.replace("|", " or ") for need in description.needs)
    return [Cell(description.name, strong=True), Cell(needs), Cell(description.summary + part)]
