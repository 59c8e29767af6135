"""From a file or DataFrame to `Data`."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from harness.data.column_options import ColumnOptions
from harness.data.dataset import TEST, TRAIN, Data
from harness.data.rows import NO_ID, Rows
from harness.errors import InputError

ROLES = ("label", "id", "time", "label_time", "amount", "loss", "account", "merchant", "incumbent")


def load(
    source: Path | pd.DataFrame,
    options: ColumnOptions,
    *,
    split_column: str | None = None,
    labelled: bool = True,
) -> Data:
    table = _read(source)
    named = {role: getattr(options, role) for role in ROLES} | {"split": split_column}
    roles = {
        role: [names] if isinstance(names, str) else list(names) for role, names in named.items() if names
    }
    if labelled and "label" not in roles:
        raise InputError("Name the column that says which rows are fraud with --label.")
    taken = {name for role, names in roles.items() if role not in ("amount", "loss") for name in names}
    taken |= set(roles.get("loss", ())) - set(roles.get("amount", ()))
    features = {
        name: "number" if pd.api.types.is_numeric_dtype(table[name]) else "text"
        for name in table
        if name not in taken and not any(fnmatchcase(name, glob) for glob in options.ignore)
    }
    positive = list(options.positive)
    if labelled and not positive:
        positive = [_joined(table, roles["label"]).value_counts().idxmin()]
    if not labelled:
        roles.pop("label", None)
    return _build(table, roles, {"features": features, "roles": roles, "positive": positive})


def reload(source: Path | pd.DataFrame, schema: dict[str, Any], *, with_labels: bool = False) -> Data:
    table = _read(source)
    wanted = {"id", "time", "amount", "account", "merchant"} | (
        {"label", "label_time"} if with_labels else set()
    )
    roles = {r: names for r, names in schema["roles"].items() if r in wanted and set(names) <= set(table)}
    return _build(table, roles, schema)


def read_columns(
    source: Path | pd.DataFrame,
    options: ColumnOptions,
    *,
    text: Sequence[Sequence[str]],
    time: Sequence[str] = (),
) -> tuple[list[pd.Series], np.ndarray | None]:
    table = _read(source)
    return [_joined(table, names) for names in text], _seconds(table, time) if time else None


def _read(source: Path | pd.DataFrame) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source.reset_index(drop=True).rename(columns=str)
    return pd.read_parquet(source) if source.suffix == ".parquet" else pd.read_csv(source, engine="pyarrow")


def _joined(table: pd.DataFrame, names: Sequence[str]) -> pd.Series:
    first, *others = (table[name].convert_dtypes().astype("str") for name in names)
    return (first.str.cat(others, sep="|") if others else first).astype("category")


def _seconds(table: pd.DataFrame, names: Sequence[str]) -> np.ndarray:
    column = table[names[0]]
    if not pd.api.types.is_numeric_dtype(column):
        column = (pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
    return column.to_numpy(np.float64)


def _hashes(ids: pd.Series) -> np.ndarray:
    hashes = pd.util.hash_array(ids.cat.categories.to_numpy(object)).view(np.int64)
    return np.append(hashes, NO_ID)[ids.cat.codes]


def _build(table: pd.DataFrame, roles: dict[str, list[str]], schema: dict[str, Any]) -> Data:
    for name in [*schema["features"], *(name for names in roles.values() for name in names)]:
        if name not in table:
            raise InputError(f'There is no column "{name}".')
    features = {
        name: table[name].astype(np.float32) if kind == "number" else _joined(table, [name])
        for name, kind in schema["features"].items()
    }
    values: dict[str, Any] = {}
    for role, names in roles.items():
        if role in ("time", "label_time"):
            values[role] = _seconds(table, names)
        elif role in ("account", "merchant"):
            values[role] = _hashes(_joined(table, names))
        elif role == "label":
            label = _joined(table, names)
            values[role] = np.where(label.isna(), np.nan, label.isin(schema["positive"])).astype(np.float32)
        elif role == "split":
            values[role] = (
                TRAIN * (table[names[0]] == "train") + TEST * (table[names[0]] == "test")
            ).to_numpy(np.int8)
        elif role == "id":
            values[role] = pd.DataFrame({name: _joined(table, [name]).astype("str") for name in names})
        else:
            values[role] = table[names[0]].to_numpy(np.float64)
    rows = Rows(
        pd.DataFrame(features, index=table.index),
        np.arange(len(table)),
        known_at=values.get("label_time"),
        **{role: values.get(role) for role in ("label", "time", "amount", "account", "merchant")},
    )
    dated = "time" in roles and not pd.api.types.is_numeric_dtype(table[roles["time"][0]])
    loss = values.get("loss", rows.amount)
    return Data(
        rows, roles, schema, dated, loss, values.get("split"), values.get("incumbent"), values.get("id")
    )
