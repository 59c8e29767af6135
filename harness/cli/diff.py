"""harness diff"""

import argparse
import sys

from harness.errors import InputError
from harness.ranking.leaderboard import Leaderboard
from harness.reports.changes import compare
from harness.reports.diff import diff
from harness.reports.sentences import counted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD.json", help="the earlier leaderboard")
    parser.add_argument("new", metavar="NEW.json", help="the later leaderboard")
    parser.add_argument(
        "--max-drop",
        metavar="0.01",
        type=float,
        help="fail on a regression: exit with 1 if an entrant loses its result, or more PR-AUC than this",
    )


def run(arguments: argparse.Namespace) -> int:
    limit = arguments.max_drop
    if limit is not None and not 0 <= limit < 1:
        raise InputError(
            f"--max-drop cannot be {limit:g}. Give a fall in PR-AUC from 0 to below 1, such as 0.01."
        )
    changes = compare(Leaderboard.read(arguments.old), Leaderboard.read(arguments.new))
    # Markdown is UTF-8, whatever the locale.
    sys.stdout.buffer.write(diff(changes, limit).encode())
    sys.stdout.flush()
    if limit is None:
        return 0
    if changes.mismatch:
        raise InputError(
            f"{changes.mismatch}, so --max-drop cannot judge a regression. "
            "Run both on the same data and folds, or leave the flag out."
        )
    if regressions := changes.regressions(limit):
        print(f"{counted(len(regressions), 'regression')} beyond --max-drop {limit:g}.", file=sys.stderr)
    return 1 if regressions else 0
