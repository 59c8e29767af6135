"""harness compete"""

import argparse
import time
from pathlib import Path

from harness.cli.flags import add_options, given_options


def configure(parser: argparse.ArgumentParser) -> None:
    add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    started = time.monotonic()
    from harness.cli.display import Display
    from harness.competition.run import run as compete
    from harness.reports import sentences, tables
    from harness.reports.terminal import open_console, say, show_table

    with Display() as display:
        board = compete(arguments.config, given_options(arguments), display, out=Path("leaderboards"))
    console = open_console()
    say(console, sentences.title(board), "bold")
    say(console, sentences.basis(board))
    for table in (*tables.main_tables(board), tables.setbacks(board, ("skipped",), "Skipped entrants")):
        if table.rows:
            show_table(console, table)
    console.print()
    for trace in dict.fromkeys(each.traceback for each in board.failures):
        display.faulted(trace)
    if board.failures and not display.tracebacks:
        say(console, "To see why an entrant failed add --traceback; to debug it, add --jobs 0.", "dim")
    for warning in board.warnings:
        say(console, warning, "yellow")
    say(console, sentences.answer(board), "bold")
    first, *others = display.paths
    endings = ", ".join(path.suffix for path in others)
    say(console, f"Wrote {first} (and {endings}) in {time.monotonic() - started:.1f} s.")
    return 1 if board.failures else 0
