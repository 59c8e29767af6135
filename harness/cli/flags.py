"""Flags made from the fields of `Options`, so that each option is defined once."""

import argparse
from collections.abc import Collection
from typing import Any, get_origin

from harness.competition.options import Options
from harness.data.column_options import ColumnOptions

# Each group starts at the field named here.
GROUPS = {"dataset": "data", "features": "entrants", "split": "split", "k": "review", "jobs": "running"}


def add_options(parser: argparse.ArgumentParser, only: Collection[str] | None = None) -> None:
    parser.add_argument("--config", metavar="FILE.toml", help="read options from a file; flags win")
    groups = {
        name: parser.add_argument_group(name)
        for name in ("data", "columns", "entrants", "split", "review", "running")
    }
    group = "columns"
    for name, field in Options.model_fields.items():
        group = "columns" if name in ColumnOptions.model_fields else GROUPS.get(name, group)
        if not field.description or (only is not None and name not in only):
            continue
        how: dict[str, Any] = {"metavar": field.title}
        if field.annotation in (bool, bool | None):
            how = {"action": "store_true"}
        elif get_origin(field.annotation) is tuple:
            how["action"] = "append"
        text = field.description.replace("%", "%%")
        groups[group].add_argument(f"--{name.replace('_', '-')}", default=None, help=text, **how)


def given_options(arguments: argparse.Namespace) -> dict[str, Any]:
    values = {name: getattr(arguments, name, None) for name in Options.model_fields}
    return {
        name: ",".join(value) if isinstance(value, list) else value
        for name, value in values.items()
        if value is not None
    }
