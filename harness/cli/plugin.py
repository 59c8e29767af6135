"""harness plugin new and harness plugin check"""

import argparse
from collections import Counter
from pathlib import Path

from harness.checks.options import OPTIONS
from harness.cli.flags import add_options, given_options
from harness.reports.terminal import open_console, say
from harness.scaffold.plans import KINDS

STYLES = {"passed": "green", "warning": "yellow", "skipped": "dim", "failed": "red"}


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", title="actions", required=True)
    summary = "write a working plugin to start from; nothing is ever overwritten"
    new = actions.add_parser("new", help=summary, description=summary, allow_abbrev=False)
    new.add_argument("kind", metavar="KIND", choices=KINDS, help=", ".join(KINDS))
    new.add_argument("name", metavar="NAME", help="its name on leaderboards, such as my-model")
    form = new.add_mutually_exclusive_group()
    form.add_argument("--package", action="store_true", help="an installable package, with a test")
    form.add_argument("--in-tree", action="store_true", help="a built-in, in a checkout of fraud-harness")
    new.add_argument("--to", metavar="DIR", type=Path, default=Path(), help="where (default: this folder)")
    new.set_defaults(action=_new)

    summary = "run the contract checks, on made-up data unless --dataset is given"
    check = actions.add_parser("check", help=summary, description=summary, allow_abbrev=False)
    check.add_argument(
        "target", metavar="FILE|NAME", help="a plugin file, an entry point, or a name such as knn:k=5"
    )
    add_options(check, only=[*OPTIONS, "traceback"])
    check.set_defaults(action=_check)


def run(arguments: argparse.Namespace) -> int:
    return arguments.action(arguments)


def _new(arguments: argparse.Namespace) -> int:
    from harness.scaffold import plans

    plan = plans.package if arguments.package else plans.in_tree if arguments.in_tree else plans.single_file
    scaffold, console = plan(arguments.kind, arguments.name, arguments.to), open_console()
    scaffold.write()
    for path in scaffold.files:
        say(console, f"Wrote {path}")
    for path in scaffold.edits:
        say(console, f"Added it to {path}")
    say(console, "Next:", "bold")
    for command in scaffold.next_steps:
        say(console, f"  {command}")
    return 0


def _check(arguments: argparse.Namespace) -> int:
    from harness.checks.run import outcomes

    given, console = given_options(arguments), open_console()
    counts: Counter[str] = Counter()
    heading, traced = None, False
    given.pop("traceback", None)
    for outcome in outcomes(arguments.target, arguments.config, given):
        if outcome.plugin != heading:
            say(console, heading := outcome.plugin, "bold")
        say(console, f"  {outcome.status:8} {outcome.check}", STYLES[outcome.status])
        trace = outcome.traceback.splitlines() if arguments.traceback else []
        for line in filter(None, [outcome.message, *trace]):
            say(console, f"{'':11}{line}")
        counts[outcome.status] += 1
        traced = traced or bool(outcome.traceback)
    if traced and not arguments.traceback:
        say(console, "To see the traceback add --traceback.", "dim")
    tally = [f"{counts[status]} {status}" for status in STYLES if counts[status]]
    say(console, ", ".join(tally).replace("warning", "with a warning") + ".", "bold")
    return 1 if counts["failed"] else 0
