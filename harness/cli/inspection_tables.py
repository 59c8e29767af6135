"""What `harness inspect` shows of a dataset."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd

from harness.data.dataset import HISTORY, TEST, TRAIN, Data
from harness.data.rows import NO_ID
from harness.data.wording import counted, listed
from harness.ranking.leaderboard import FoldFacts
from harness.reports.cells import Cell, Table, shortened

_TYPES = {"number": "number", "text": "category", "date": "date, in days", "clock": "time of day, in hours"}


def size(data: Data) -> str:
    features = data.rows.features
    repeated = (
        len(features) - pd.util.hash_pandas_object(features, index=False).nunique() if features.size else 0
    )
    return (
        f"{counted(len(features), 'row')}, {counted(features.shape[1], 'feature')}, "
        f"{counted(repeated, 'duplicate')} in the features"
    )


def roles(data: Data) -> Table:
    rows = [
        [Cell(role.replace("_", " ")), Cell(", ".join(names)), Cell(_role_holds(data, role))]
        for role, names in data.roles.items()
    ]
    return Table("Roles", ["Role", "Columns", "Holds"], rows)


def features(data: Data) -> Table:
    rows = []
    for feature in data.schema["features"]:
        column = data.rows.features[feature["name"]]
        missing = int(column.isna().sum())
        if feature["type"] == "text":
            commonest = [shortened(value, 20) for value in column.value_counts().index[:3]]
            holds = f"{counted(len(column.cat.categories), 'value')}, led by {listed(commonest)}"
        else:
            holds = _range(column.to_numpy())
        rows.append([Cell(feature["name"]), Cell(_TYPES[feature["type"]]), _count(missing), Cell(holds)])
    return Table("Features", ["Column", "Type", "Missing", "Holds"], rows)


def fold_balance(folds: Sequence[FoldFacts], summary: str) -> Table:
    def balance(rows: int, frauds: int) -> list[Cell]:
        return [_count(rows), _count(frauds), Cell(f"{frauds / rows:.2%}", frauds / rows)]

    rows = [
        [
            Cell(str(fold.fold)),
            *balance(fold.train_rows, fold.train_frauds),
            *balance(fold.test_rows, fold.test_frauds),
            *([Cell(" to ".join(fold.span))] if fold.span else []),
        ]
        for fold in folds
        if fold.repeat == 0
    ]
    headers = ["Fold", "Training rows", "Frauds", "Rate", "Test rows", "Frauds", "Rate", "Test span"]
    return Table("Folds", headers[: len(rows[0])], rows, note=summary[0].upper() + summary[1:] + ".")


def _role_holds(data: Data, role: str) -> str:
    rows = data.rows
    if role == "label" and rows.label is not None:
        return f"{counted(int((rows.label == 1).sum()), 'fraud')}, {(rows.label == 0).sum():,} legitimate"
    if role in ("account", "merchant"):
        ids = getattr(rows, role)
        return f"{counted(len(pd.unique(ids[ids != NO_ID])), 'id')}, {(ids == NO_ID).sum():,} missing"
    if role == "split" and data.marks is not None:
        counts = np.bincount(data.marks, minlength=3)
        return f"{counts[TRAIN]:,} train, {counts[TEST]:,} test, {counts[HISTORY]:,} history"
    if role == "id" and data.ids is not None:
        return f"{data.ids.duplicated().sum():,} repeated"
    if role in ("time", "label_time"):
        seconds = rows.time if role == "time" else rows.known_at
        return _span(seconds) if data.dated else f"{_range(seconds)} seconds"
    return _range({"amount": rows.amount, "loss": data.loss, "incumbent": data.incumbent}[role])


def _span(seconds: np.ndarray | None) -> str:
    epoch = datetime(1970, 1, 1, tzinfo=UTC)
    return " to ".join(f"{epoch + timedelta(seconds=end):%Y-%m-%d %H:%M}" for end in _ends(seconds)) + " UTC"


def _range(numbers: np.ndarray | None) -> str:
    ends = (f"{end:,.0f}" if 1e5 <= abs(end) < 1e15 else f"{end:,.6g}" for end in _ends(numbers))
    return " to ".join(ends) or "nothing"


def _ends(numbers: np.ndarray | None) -> list[float]:
    finite = np.empty(0) if numbers is None else numbers[np.isfinite(numbers)]
    return [float(finite.min()), float(finite.max())] if len(finite) else []


def _count(count: int) -> Cell:
    return Cell(f"{count:,}", count)
