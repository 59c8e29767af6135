"""The `harness` command. Each subcommand is a module with `configure(parser)` and `run(arguments)`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from harness.errors import InputError
from harness.reports.cells import printable

COMMANDS = {
    "compete": ("compete", "run a competition and write its leaderboards"),
    "list": ("listing", "show the plugins, what each needs, and any that failed to load"),
    "inspect": ("inspect", "show how a file is read: types, roles, folds and suspected leaks"),
    "export": ("export", "refit an entrant on all labelled rows and save it as a bundle"),
    "predict": ("predict", "score new rows with a bundle"),
    "diff": ("diff", "compare two leaderboards, in Markdown for a pull request"),
    "plugin": ("plugin", "scaffold a plugin, or check one against the contracts"),
    "cache": ("cache", "show or prune the store of results"),
}
INTERRUPTED = 130


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def parse(argv: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="harness", description="Which fraud method beats Random Forest and LightGBM on your data?"
    )
    commands = parser.add_subparsers(metavar="COMMAND", title="commands")
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, description=summary.capitalize() + ".", allow_abbrev=False
        )
        # Only the command that was called is imported, which keeps the others from slowing it.
        if argv[:1] == [name]:
            module = import_module(f"harness.cli.{module_name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(argv or ["--help"])


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = parse(list(sys.argv[1:] if argv is None else argv))
        return arguments.run(arguments)
    except InputError as error:
        print("Error:", "\n".join(map(printable, str(error).split("\n"))), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrupted. Finished fits are stored, so the same command resumes.", file=sys.stderr)
        return INTERRUPTED
