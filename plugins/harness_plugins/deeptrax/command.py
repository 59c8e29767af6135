"""The `harness-deeptrax` script."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

import harness
from harness_plugins.deeptrax.settings import Settings

if TYPE_CHECKING:
    from harness_plugins.deeptrax.analysis import Analysis

ROLES = ("account", "merchant", "time")
# Every other column option says how to read the file, and is a flag here too.
ONLY_FOR_COMPETITIONS = (
    *("label", "positive", "negative", "unlabelled", "id", "label_time"),
    *("amount", "loss", "incumbent", "ignore", "keep", "categorical"),
)


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(_parser().parse_args(arguments))
    out = options.pop("out")
    # Imported late, so that --help and a wrong flag are answered at once.
    from harness_plugins.deeptrax.analysis import analyse

    try:
        analysis = analyse(**options)
        analysis.save(out)
    except harness.InputError as error:
        print(f"harness-deeptrax: {error}", file=sys.stderr)
        return 2
    print(_report(analysis))
    print(f"\nWrote the embeddings, their neighbours, summary.json and map.html to {out}")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="harness-deeptrax",
        description="Embed merchants and accounts by who paid where, and when. No label is needed.",
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("--dataset", required=True, metavar="FILE", help="a table of transactions")
    parser.add_argument("--out", required=True, metavar="DIR", type=Path, help="the folder for the results")
    parser.add_argument("--colour", "--color", metavar="C", help="the column that colours the map")
    learning, reading = parser.add_argument_group("embedding"), parser.add_argument_group("reading the file")
    for setting in fields(Settings):
        description = f"{setting.metadata['help']} (default: {setting.default})"
        learning.add_argument(_flag(setting.name), type=type(setting.default), help=description)
    for name, option in harness.ColumnOptions.model_fields.items():
        if name not in ONLY_FOR_COMPETITIONS:
            (parser if name in ROLES else reading).add_argument(
                _flag(name),
                required=name in ROLES,
                metavar=option.title,
                help=(option.description or "").replace("%", "%%"),
            )
    return parser


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _report(analysis: "Analysis") -> str:
    lines = [f"{analysis.rows:,} rows, of which {analysis.rows_without_ids:,} lack an id and are left out"]
    for side in (analysis.merchants, analysis.accounts):
        lines.append(
            f"\n{len(side.points):,} of {side.ids:,} {side.name} embedded, "
            f"from {side.edges:,} edges within {side.window:,.0f} s"
        )
        lines.append(
            "Too few edges or non-edges to test link prediction."
            if side.link_prediction.empty
            else side.link_prediction.to_string(index=False, float_format="{:.3f}".format)
        )
    return "\n".join(lines)
