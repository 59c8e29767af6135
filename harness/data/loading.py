"""From a file or DataFrame to `Data`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from harness.data.column_options import ColumnOptions
from harness.data.dataset import Data, Finding
from harness.data.feature_types import as_float32, read_feature
from harness.data.features import choose_features
from harness.data.hidden_time import find_hidden_time
from harness.data.identifiers import hashed, read_joined, read_row_ids
from harness.data.labels import BLANK, choose_meanings, read_labels
from harness.data.leaks import find_leaks, judge_leaks
from harness.data.reader import Reader
from harness.data.roles import (
    Roles,
    find_roles,
    named_roles,
    read_incumbent,
    read_known_at,
    read_marks,
    read_money,
)
from harness.data.rows import Rows
from harness.data.sources import Source, open_table
from harness.data.table import SEPARATORS, Table
from harness.data.times import Time, read_time
from harness.data.wording import counted, listed
from harness.errors import InputError


def load(
    source: Source,
    options: ColumnOptions,
    *,
    split_column: str | None = None,
    labelled: bool = True,
) -> Data:
    """Types the columns, assigns their roles and, where there are labels, checks what would flatter a result."""
    named = named_roles(options, split_column)
    table = open_table(source, options, [name for names in named.values() for name in names])
    if labelled and "label" not in named:
        raise InputError(
            "Name the column that says which rows are fraud with --label. "
            f"The columns are {listed(table.names, most=40)}."
        )
    unread = [] if labelled else named.pop("label", []) + named.pop("label_time", [])
    roles, reader = find_roles(table, named), Reader(table, options)
    findings = [Finding(note) for note in table.notes]
    if table.repeats:
        findings.append(
            Finding(f"Repeated column names are numbered after the first: {listed(table.repeats)}.")
        )
    schema: dict[str, Any] = {"roles": roles}
    label = None
    if labelled:
        column = reader.column(roles["label"][0])
        schema["labels"], choice = choose_meanings(column, options)
        label = read_labels(
            column, schema["labels"], blank=0 if BLANK in schema["labels"]["legitimate"] else np.nan
        )
        findings += choice
    data, time = _with_roles(reader, roles, label)
    findings += _time_findings(roles, time)
    for role, ids in (("account", data.rows.account), ("merchant", data.rows.merchant)):
        if ids is not None and not ids.any():
            raise InputError(f"No row has an id in {listed(roles[role])}. Name another --{role}.")
    if data.rows.known_at is not None and (untimed := int(np.isnan(data.rows.known_at).sum())):
        findings.append(
            Finding(
                f"The label delay is assumed for {counted(untimed, 'row')} with a label but no label time."
            )
        )

    taken = [name for names in roles.values() for name in names]
    taken += [own for name in unread for own in table.matches(name)]
    features, left_out = choose_features(reader, roles, taken, time, data.rows.amount)
    findings += left_out
    frame = _frame({name: feature.values for name, feature in features.items()}, table)
    if label is not None:
        leaks = find_leaks(frame, label, roles.get("amount", ()))
        findings += judge_leaks(
            leaks, table.find_all(options.keep, "--keep", globs=True), stop=options.stops_at_leaks
        )
        findings += [] if time else find_hidden_time(features, label)

    loss = read_money(reader, roles["loss"][0]) if "loss" in roles else data.rows.amount
    marks = read_marks(reader, roles["split"][0]) if "split" in roles else None
    incumbent, blanks = read_incumbent(reader, roles["incumbent"][0]) if "incumbent" in roles else (None, [])
    schema |= {
        "features": [{"name": name, "type": feature.kind} for name, feature in features.items()],
        "dated": data.dated,
        "spellings": reader.learnt,
        "missing": list(options.missing),
        "file": _file_options(table, options),
        "unnamed_columns": 0 if table.headed else len(table.names),
    }
    return replace(
        data,
        rows=replace(data.rows, features=frame),
        schema=schema,
        loss=loss,
        marks=marks,
        incumbent=incumbent,
        findings=(*findings, *blanks),
    )


def reload(source: Source, schema: dict[str, Any], *, with_labels: bool = False) -> Data:
    """Reads further rows as `Data.schema` says. The id, and with `with_labels` the label, may be absent."""
    options = ColumnOptions(missing=schema["missing"], **schema["file"])
    kinds = {feature["name"]: feature["type"] for feature in schema["features"]}
    names = [*kinds, *(name for names in schema["roles"].values() for name in names)]
    table = open_table(source, options, names)
    if schema["unnamed_columns"]:
        table = _by_position(table, schema)
    optional = ("id", "label", "label_time") if with_labels else ("id",)
    roles = {
        role: names
        for role, names in schema["roles"].items()
        if role in ("time", "amount", "account", "merchant")
        or (role in optional and all(map(table.matches, names)))
    }
    if "label" not in roles:
        roles.pop("label_time", None)
    table = _renamed(table, [*kinds, *(name for names in roles.values() for name in names)])
    reader = Reader(table, options, schema["spellings"])
    label = read_labels(reader.column(roles["label"][0]), schema["labels"]) if "label" in roles else None
    data, time = _with_roles(reader, roles, label)
    if time and time.dated != schema["dated"]:
        if not time.unit or "unit" not in schema["spellings"].get(roles["time"][0], {}):
            expected = "dates" if schema["dated"] else "a count"
            raise InputError(
                f"The time in {listed(roles['time'])} should be {expected}, as it was in training."
            )
        time = replace(time, dated=schema["dated"])
    amounts = dict.fromkeys(roles.get("amount", ()), data.rows.amount)
    columns = {
        name: read_feature(reader, name, kind, time)
        if (amount := amounts.get(name)) is None
        else as_float32(amount)
        for name, kind in kinds.items()
    }
    rows = replace(data.rows, features=_frame(columns, table))
    return replace(data, rows=rows, schema=schema, dated=schema["dated"], loss=rows.amount)


def read_columns(
    source: Source,
    options: ColumnOptions,
    *,
    text: Sequence[Sequence[str]],
    time: Sequence[str] = (),
) -> tuple[list[pd.Series], np.ndarray | None]:
    """Each group of columns in `text` as one categorical of text, and the time as float64 seconds.

    The parts of a group are joined by `|`, and it is missing where any part is.
    """
    table = open_table(source, options, [name for names in (*text, time) for name in names])
    reader = Reader(table, options)
    groups = [read_joined(reader, table.find_all(names, "this command")).categorical() for names in text]
    return groups, np.array(read_time(reader, table.find_all(time, "--time")).seconds) if time else None


def _with_roles(reader: Reader, roles: Roles, label: np.ndarray | None) -> tuple[Data, Time | None]:
    """Data without features, from the roles that new rows have too."""
    time = read_time(reader, roles["time"]) if "time" in roles else None
    known_at = None
    if "label_time" in roles and time and label is not None:
        known_at = read_known_at(reader, roles["label_time"], time, label)
    rows = Rows(
        features=pd.DataFrame(),
        position=np.arange(reader.table.length),
        label=label,
        time=time.seconds if time else None,
        known_at=known_at,
        amount=read_money(reader, roles["amount"][0]) if "amount" in roles else None,
        account=hashed(read_joined(reader, roles["account"])) if "account" in roles else None,
        merchant=hashed(read_joined(reader, roles["merchant"])) if "merchant" in roles else None,
    )
    ids = read_row_ids(reader, roles["id"]) if "id" in roles else None
    return Data(rows, roles, {}, dated=bool(time and time.dated), ids=ids), time


def _frame(columns: dict[str, pd.Series], table: Table) -> pd.DataFrame:
    return pd.DataFrame(columns, index=pd.RangeIndex(table.length), copy=False)


def _file_options(table: Table, options: ColumnOptions) -> dict[str, str]:
    """What further files cannot be expected to show by themselves."""
    separator = None if table.separator in SEPARATORS else table.separator
    known = {"encoding": table.encoding, "separator": separator, "sheet": options.sheet}
    return {name: value for name, value in known.items() if value}


def _time_findings(roles: Roles, time: Time | None) -> list[Finding]:
    if not time or time.unit != "s" or time.dated:
        return []
    return [
        Finding(
            f"The time in {listed(roles['time'])} is read as seconds, and spans "
            f"{np.ptp(time.seconds) / 3600:,.1f} hours; --time-unit names another unit."
        )
    ]


def _renamed(table: Table, names: Sequence[str]) -> Table:
    """The table with its columns spelt as the saved model spells them."""
    absent = [name for name in dict.fromkeys(names) if not table.matches(name)]
    if len(absent) > 1:
        raise InputError(
            f"The model needs the columns {listed(absent)}, but the table has {listed(table.names)}."
        )
    saved = {table.find(name, "for the model"): name for name in names}
    if len(saved) < len(set(names)):
        lost = [name for name in names if name not in saved.values()]
        raise InputError(
            f"The model has columns that differ only in case or spaces. Spell {listed(lost)} exactly."
        )
    return replace(table, headings=[saved.get(name, name) for name in table.names])


def _by_position(table: Table, schema: dict[str, Any]) -> Table:
    """Where columns are known by position alone, one more or less would shift the rest unnoticed."""
    width, found = schema["unnamed_columns"], len(table.names)
    if found != width and not (found == width - 1 and schema["roles"].get("label") == [str(width)]):
        raise InputError(
            f"The model learnt from {width} columns without a header, and the table has {found}. "
            "Give the same columns in the same order; the label may be blank."
        )
    counted_from_zero = table.names == [str(position) for position in range(found)]
    return replace(table, headings=[""] * found) if counted_from_zero else table
