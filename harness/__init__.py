"""Which fraud method beats Random Forest and LightGBM on this data, and is the difference real?

These names are all that programs and plugins need. The heavy ones load on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from harness.errors import InputError, NotApplicable
from harness.plugin.context import Context, Input, Preset
from harness.plugin.descriptions import Dataset, Features, Metric, Model, Sampler
from harness.plugin.hooks import hookimpl

if TYPE_CHECKING:
    from harness.api import compete
    from harness.bundle.exporting import export
    from harness.bundle.scoring import Bundle, load
    from harness.checks.run import check_plugin
    from harness.data.column_options import ColumnOptions
    from harness.data.downloads import download
    from harness.data.folds import numbered
    from harness.data.loading import read_columns
    from harness.data.rows import Rows
    from harness.ranking.cases import Cases
    from harness.ranking.leaderboard import Leaderboard
    from harness.ranking.review import review

_HOMES = {
    "Bundle": "harness.bundle.scoring",
    "Cases": "harness.ranking.cases",
    "ColumnOptions": "harness.data.column_options",
    "Leaderboard": "harness.ranking.leaderboard",
    "Rows": "harness.data.rows",
    "check_plugin": "harness.checks.run",
    "compete": "harness.api",
    "download": "harness.data.downloads",
    "export": "harness.bundle.exporting",
    "load": "harness.bundle.scoring",
    "numbered": "harness.data.folds",
    "read_columns": "harness.data.loading",
    "review": "harness.ranking.review",
}

__all__ = [
    "Bundle",
    "Cases",
    "ColumnOptions",
    "Context",
    "Dataset",
    "Features",
    "Input",
    "InputError",
    "Leaderboard",
    "Metric",
    "Model",
    "NotApplicable",
    "Preset",
    "Rows",
    "Sampler",
    "check_plugin",
    "compete",
    "download",
    "export",
    "hookimpl",
    "load",
    "numbered",
    "read_columns",
    "review",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'harness' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
