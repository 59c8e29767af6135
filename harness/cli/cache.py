"""harness cache"""

import argparse
import time

from harness.errors import InputError
from harness.folders import cache_folder


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--unused-for", metavar="30d", help="remove results that no run has used for this long"
    )
    parser.add_argument(
        "--max-size", metavar="GB", type=float, help="remove the least recently used beyond this"
    )
    parser.add_argument("--clear", action="store_true", help="remove every result; downloaded data stays")


def run(arguments: argparse.Namespace) -> int:
    from harness.competition.options import seconds
    from harness.competition.store import Store

    store, unlimited = Store(cache_folder()), float("inf")
    try:
        unused_for = unlimited if arguments.unused_for is None else seconds(arguments.unused_for)
    except ValueError as error:
        raise InputError(f'--unused-for cannot be "{arguments.unused_for}": {error}.') from error
    largest = 0 if arguments.clear else unlimited if arguments.max_size is None else arguments.max_size
    if not largest >= 0:
        raise InputError(f"--max-size cannot be {largest}. Give a size in GB, from 0.")
    with store.writing():
        if removed := store.prune(largest, unused_for):
            print(f"Removed {len(removed):,} results, {sum(entry.size for entry in removed) / 1e6:,.1f} MB.")
    entries = store.entries()
    print(
        f"{store.folder} holds {len(entries):,} results, {sum(entry.size for entry in entries) / 1e6:,.1f} MB."
    )
    if entries:
        print(
            f"The least recently used was last used {(time.time() - entries[0].used) / 86_400:,.1f} days ago."
        )
    return 0
