"""harness inspect"""

import argparse
from typing import TYPE_CHECKING, ClassVar

from harness.cli.flags import add_options, given_options
from harness.competition.options import Options
from harness.competition.options import configure as configured
from harness.data.column_options import ColumnOptions
from harness.errors import InputError

if TYPE_CHECKING:
    from collections.abc import Sequence

    from harness.data.dataset import Data, Finding
    from harness.reports.cells import Table

FLAGS = {
    *ColumnOptions.model_fields,
    "dataset",
    "plugin",
    "split",
    "folds",
    "test_share",
    "label_delay",
    "seed",
}


class _Looking(Options):
    stops_at_leaks: ClassVar[bool] = False


def configure(parser: argparse.ArgumentParser) -> None:
    add_options(parser, FLAGS)


def run(arguments: argparse.Namespace) -> int:
    from harness.cli.inspection_tables import fold_balance
    from harness.competition.facts import data_findings, fold_facts, split_summary
    from harness.competition.setting import arrange, locate
    from harness.data.dataset import Finding
    from harness.data.loading import load
    from harness.plugin.registry import discover

    options = _Looking.parse(configured(arguments.config, given_options(arguments)).given())
    registry = discover(options.plugin)
    try:
        setting = arrange(options, registry)
    except InputError:
        # Where only the label or the folds are at fault, the columns help to put that right.
        source = locate(options, registry)
        data = load(source.table, source.options, labelled=False)
        if source.options.label:
            _show(source.name, data, [], data.findings)
            raise
        hint = Finding("Name the label with --label to see the folds and any suspected leaks.", headline=True)
        _show(source.name, data, [], [*data.findings, hint])
    else:
        folds = fold_balance(fold_facts(setting), split_summary(setting))
        _show(setting.name, setting.data, [folds], data_findings(setting))
    return 0


def _show(name: str, data: "Data", tables: "Sequence[Table]", findings: "Sequence[Finding]") -> None:
    from harness.cli.inspection_tables import features, roles, size
    from harness.reports.terminal import open_console, say, show_table

    console = open_console()
    say(console, f"{name}: {size(data)}", "bold")
    for table in (roles(data), features(data), *tables):
        if table.rows:
            show_table(console, table)
    console.print()
    for finding in sorted(findings, key=lambda finding: finding.headline):
        say(console, finding.text, "yellow" if finding.headline else "")
