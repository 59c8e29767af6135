"""Reading the tables that come after the export: new rows, and labels for old ones."""

from typing import Any

import numpy as np
import pandas as pd

from harness.data.column_options import ColumnOptions
from harness.data.dataset import Data
from harness.data.identifiers import read_row_ids
from harness.data.labels import read_labels
from harness.data.loading import reload
from harness.data.reader import Reader
from harness.data.sources import Source, open_table
from harness.data.times import read_time
from harness.data.wording import listed
from harness.errors import InputError

Schema = dict[str, Any]


def narrowed(schema: Schema, *, has_steps: bool) -> Schema:
    """Without the roles that only the competition used, so that new rows need not have them."""
    wanted = {"id", "label", "amount"}
    if has_steps:
        wanted |= {"time", "label_time", "account", "merchant"}
    elif any(feature["type"] == "date" for feature in schema["features"]):
        wanted.add("time")  # A date is read as its age at the row's time.
    return {**schema, "roles": {role: names for role, names in schema["roles"].items() if role in wanted}}


def read_rows(source: Source, schema: Schema, *, with_labels: bool = False) -> Data | None:
    """None for a table with no rows: a quiet day is no mistake."""
    try:
        data = reload(source, schema, with_labels=with_labels)
    except InputError as error:
        if _says_no_rows(error):
            return None
        raise
    if "id" in schema["roles"] and data.ids is None:
        raise InputError(
            f"The table lacks the id, {listed(schema['roles']['id'])}, by which its rows are known. Add it."
        )
    return data


def read_late_labels(source: Source, schema: Schema) -> tuple[pd.DataFrame, np.ndarray, np.ndarray] | None:
    """The ids, the labels, and the times at which they became known, NaN where the table does not say."""
    roles, options = schema["roles"], ColumnOptions(missing=schema["missing"], **schema["file"])
    try:
        table = open_table(source, options, [*roles["id"], *roles["label"]])
    except InputError as error:
        if _says_no_rows(error):
            return None
        raise

    def own(role: str) -> list[str]:
        return [table.find(name, "for the labels") for name in roles[role]]

    timed = "label_time" in roles and all(map(table.matches, roles["label_time"]))
    spellings = {
        found: spelling for name, spelling in schema["spellings"].items() for found in table.matches(name)
    }
    reader = Reader(table, options, spellings)
    ids, label = (
        read_row_ids(reader, own("id")),
        read_labels(reader.column(own("label")[0]), schema["labels"]),
    )
    if not timed:
        return ids, label, np.full(len(label), np.nan)
    return ids, label, read_time(reader, own("label_time"), complete=False).seconds


def _says_no_rows(error: InputError) -> bool:
    return str(error).endswith(("has no rows.", "has a header but no rows."))
