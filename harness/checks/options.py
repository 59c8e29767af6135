"""Which options of a competition the checks take."""

from typing import Any

from harness.competition.options import Options
from harness.data.column_options import ColumnOptions
from harness.errors import InputError

FITTING = ("preset", "seed", "device")
DATA = ("dataset", *ColumnOptions.model_fields, "split", "label_delay")
OPTIONS = ("plugin", *FITTING, *DATA)


def for_specimen(options: Options) -> dict[str, Any]:
    """A configuration file may hold a whole competition, of which only the data and the budget count here."""
    asked = {name: value for name, value in options.given().items() if name in (*FITTING, *DATA)}
    if "dataset" not in asked and (stray := sorted(set(asked) & set(DATA))):
        raise InputError(
            f"--{stray[0].replace('_', '-')} describes data of your own. Name it with --dataset."
        )
    return asked
