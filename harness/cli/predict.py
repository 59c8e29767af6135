"""harness predict"""

import argparse
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from harness import files
from harness.data.wording import counted
from harness.errors import InputError
from harness.reports.cells import printable

if TYPE_CHECKING:
    from harness.bundle.scoring import Bundle


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("bundle", metavar="BUNDLE", type=Path, help="a file written by harness export")
    add("rows", metavar="FILE", type=Path, nargs="?", help="the rows to score")
    add("--to", metavar="FILE", type=Path, help="the .csv or .parquet file to write")
    add("--queue", metavar="K|P%", help="write only the rows to review first, in order, with their reasons")
    add(
        "--by",
        choices=["expected_loss", "score"],
        help="the queue's order (default: expected_loss, if there is one)",
    )
    for flag, metavar, text in (
        ("--add", "FILE", "first add these transactions to the history, with any labels on them"),
        ("--labels", "FILE", "first add these late labels: the id, the label and perhaps the label time"),
        ("--plugin", "FILE.py", "a plugin file that the entrant came from"),
    ):
        add(flag, metavar=metavar, type=Path, action="append", default=[], help=text)
    add(
        "--update", action="store_true", help="keep the scored and added rows in the bundle, for the next run"
    )
    add("--allow-pickle", action="store_true", help="load parts saved as pickles, which can run any code")
    add("--jobs", metavar="N", type=int, help="threads that score (default: the cores)")


def run(arguments: argparse.Namespace) -> int:
    _check(arguments)
    from harness.bundle import writing
    from harness.bundle.scoring import load

    if arguments.to:
        inputs = [arguments.bundle, arguments.rows, *arguments.add, *arguments.labels]
        writing.check_destination(arguments.to, inputs)
    with _locked(arguments.bundle) if arguments.update and arguments.bundle.is_file() else nullcontext():
        bundle = load(
            arguments.bundle,
            plugin=arguments.plugin,
            allow_pickle=arguments.allow_pickle,
            jobs=arguments.jobs,
        )
        before = bundle.log
        _add(bundle, arguments)
        if arguments.rows:
            _score(bundle, arguments)
        if arguments.update and bundle.log is not None:
            if bundle.log is not before:
                bundle.save(arguments.bundle)
            _say(f"The log in {arguments.bundle} holds {counted(len(bundle.log.rows), 'transaction')}.")
    return 0


def _check(arguments: argparse.Namespace) -> None:
    if arguments.rows and not arguments.to:
        raise InputError("Name the file for the scores with --to.")
    if not arguments.rows and (arguments.to or arguments.queue or not (arguments.add or arguments.labels)):
        raise InputError("Name the rows to score: harness predict BUNDLE FILE --to FILE.")
    if not arguments.rows and not arguments.update:
        raise InputError("Nothing would be kept. Add --update to save the additions, or name rows to score.")
    if arguments.by and arguments.queue is None:
        raise InputError("--by orders a queue. Give its length with --queue.")


@contextmanager
def _locked(bundle: Path) -> Iterator[None]:
    """Two updates at once take turns, so that neither drops the other's rows."""
    from filelock import FileLock

    bundle = bundle.resolve()
    files.check_writable(bundle)
    with FileLock(bundle.with_name(f".{bundle.name}.lock")):
        yield


def _add(bundle: "Bundle", arguments: argparse.Namespace) -> None:
    if bundle.log is None and (arguments.add or arguments.labels or arguments.update):
        _say(f"{bundle.entrant} reads no history, so there is nothing to add or update.")
        return
    for take, paths in ((bundle.add, arguments.add), (bundle.add_labels, arguments.labels)):
        for path in paths:
            change = take(path)
            _say(
                f"{path} brings {counted(change.rows, 'new transaction')} and {counted(change.labels, 'new label')}."
            )
            if change.unmatched:
                _warn(
                    f"Left out {counted(change.unmatched, 'label')} for ids not in the log. Add their rows first."
                )


def _score(bundle: "Bundle", arguments: argparse.Namespace) -> None:
    from harness.bundle.gaps import StaleHistory
    from harness.bundle.writing import write_table

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", StaleHistory)
        if arguments.queue is None:
            frame = bundle.predict(arguments.rows, remember=arguments.update)
        else:
            frame = bundle.queue(arguments.rows, arguments.queue, by=arguments.by, remember=arguments.update)
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        _warn(message)
    write_table(frame, arguments.to)
    what = (
        counted(len(frame), "score")
        if arguments.queue is None
        else f"a queue of {counted(len(frame), 'row')}"
    )
    _say(f"Wrote {what} from {bundle.entrant} to {arguments.to}.")


def _say(text: str) -> None:
    print(printable(text))


def _warn(text: str) -> None:
    print("Warning:", printable(text), file=sys.stderr)
