"""The ground that all entrants share: the data and its folds."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from harness.competition.options import Options, seconds
from harness.data.dataset import HISTORY, TEST, TRAIN, Data
from harness.data.folds import Fold, Split, Splitter, entities, equal_rows
from harness.data.loading import load
from harness.data.rows import Rows
from harness.errors import InputError
from harness.folders import data_folder
from harness.plugin.descriptions import Dataset
from harness.plugin.fingerprint import digest
from harness.plugin.registry import Registry, discover


@dataclass(frozen=True)
class Source:
    name: str
    table: Path | pd.DataFrame
    options: Options
    """With the dataset's own defaults filled in."""
    description: Dataset | None = None


@dataclass(frozen=True)
class Setting:
    options: Options
    name: str
    description: Dataset | None
    data: Data
    split: str
    splitter: Splitter
    """Covers every row, labelled or not."""
    folds: list[Fold]

    @property
    def forward(self) -> bool:
        return self.splitter.time is not None

    @property
    def stage_roles(self) -> frozenset[str]:
        """The roles that feature steps are given."""
        return frozenset(self.data.roles) - {self.splitter.grouped_by}

    @cached_property
    def checksum(self) -> str:
        """Of all that a fit can see: the features and the roles, however the file was saved."""
        rows = self.data.rows
        columns = {name: _column_hash(column) for name, column in rows.features.items()}
        return digest(
            list(columns.items()), {name: array_hash(values) for name, values in rows.arrays().items()}
        )

    @cached_property
    def equal(self) -> np.ndarray:
        return equal_rows(self.data.rows)


def array_hash(values: np.ndarray | None) -> str | None:
    return None if values is None else hashlib.sha256(np.ascontiguousarray(values).data).hexdigest()


def _column_hash(column: pd.Series) -> str | None:
    return array_hash(pd.util.hash_pandas_object(column, index=False).to_numpy())


def locate(options: Options, registry: Registry) -> Source:
    dataset = options.dataset
    if isinstance(dataset, pd.DataFrame):
        return Source("dataframe", dataset, options)
    if not isinstance(dataset, str | Path):
        raise InputError(
            f"The dataset must be a name, a path or a pandas DataFrame, not a {type(dataset).__name__}."
        )
    path = Path(dataset).expanduser()
    if isinstance(dataset, Path) or (Dataset.kind, dataset.partition(":")[0]) not in registry.entries:
        for file in (path, data_folder() / path):
            if file.is_file():
                return Source(file.name, file, options)
        if isinstance(dataset, Path) or (path.suffix and "=" not in path.name) or len(path.parts) > 1:
            raise InputError(f'There is no file "{dataset}", here or in HARNESS_DATA. Check the path.')
    choice = registry.choose(Dataset, str(dataset))
    try:
        table = choice.make()
        table = table if isinstance(table, pd.DataFrame) else Path(table)
    except Exception as error:
        if isinstance(error, InputError) or options.traceback:
            raise
        raise InputError(
            f'The dataset "{choice.name}" failed: {type(error).__name__}: {error}. Add --traceback to see where.'
        ) from error
    return Source(choice.text, table, options.over(choice.description.options), choice.description)


def arrange(options: Options, registry: Registry | None = None) -> Setting:
    source = locate(options, registry or discover(options.plugin))
    options = source.options
    column = options.split.removeprefix("column:") if options.split and ":" in options.split else None
    data = load(source.table, options, split_column=column)
    data = replace(data, rows=with_known_at(data.rows, seconds(options.label_delay)))
    rows = data.rows
    split = options.split or (
        "time" if rows.time is not None else "stratified" if rows.account is None else "group"
    )
    splitter = _splitter(data, split)
    return Setting(
        options, source.name, source.description, data, split, splitter, _folds(data, splitter, options)
    )


def with_known_at(rows: Rows, delay: float) -> Rows:
    """Fills in when each label becomes known, where no cell says so."""
    if rows.time is None or rows.label is None:
        return rows
    stated = np.nan if rows.known_at is None else rows.known_at
    known_at = np.where(np.isnan(stated), rows.time + delay, stated)
    return replace(rows, known_at=np.where(np.isnan(rows.label), np.inf, known_at))


def _splitter(data: Data, split: str) -> Splitter:
    rows = data.rows
    labels = np.asarray(rows.label == 1, np.int8)
    if split == "time" and rows.time is None:
        raise InputError("--split time needs a time column. Name it with --time.")
    if split == "time" or _marked_forward(data):
        return Splitter(labels, time=rows.time, known_at=rows.known_at)
    if split != "group":
        return Splitter(labels, groups=equal_rows(rows))
    role = "merchant" if rows.account is None else "account"
    if (ids := getattr(rows, role)) is None:
        raise InputError("--split group needs an id column. Name it with --account or --merchant.")
    return Splitter(labels, groups=entities(ids), grouped_by=role)


def _marked_forward(data: Data) -> bool:
    time, marks = data.rows.time, data.marks
    if time is None or marks is None:
        return False
    return bool(time[marks == TRAIN].max(initial=-np.inf) <= time[marks == TEST].min(initial=np.inf))


def _folds(data: Data, splitter: Splitter, options: Options) -> list[Fold]:
    assert data.rows.label is not None
    idle = np.isnan(data.rows.label) | (False if data.marks is None else data.marks == HISTORY)
    active, spare = np.flatnonzero(~idle).astype(np.int32), np.flatnonzero(idle).astype(np.int32)
    within = splitter.take(active)
    folds = []
    for repeat in range(options.repeats):
        seed = options.seed + repeat
        if data.marks is not None:
            splits = [_marked(data.marks[active], within)]
        elif options.test_share:
            splits = [within.holdout(options.test_share, seed)]
        else:
            splits = within.folds(options.folds, seed)
        _check(splits, within, options, marked=data.marks is not None)
        for number, (train, test) in enumerate(splits):
            history = None if splitter.time is not None else np.sort(np.append(active[train], spare))
            fit_seed = int(np.random.SeedSequence([seed, number]).generate_state(1)[0] >> 2)
            folds.append(Fold(repeat, number, fit_seed, active[train], active[test], history))
    return folds


def _marked(marks: np.ndarray, splitter: Splitter) -> Split:
    train, test = marks == TRAIN, marks == TEST
    if splitter.time is not None and splitter.known_at is not None:
        train &= splitter.known_at < splitter.time[test].min(initial=np.inf)
    return np.flatnonzero(train), np.flatnonzero(test)


def _check(splits: list[Split], splitter: Splitter, options: Options, marked: bool) -> None:
    frauds = int(splitter.labels.sum())
    for number, (train, test) in enumerate(splits, 1):
        for side, positions in (("test", test), ("training", train)):
            found = int(splitter.labels[positions].sum())
            # A marked split may train on legitimate rows alone; models that need frauds are then skipped.
            if found < len(positions) and (found or (marked and side == "training")):
                continue
            lack = "rows" if not len(positions) else "legitimate rows" if found else "frauds"
            raise InputError(
                f"Fold {number} of {len(splits)} has no {lack} among its {side} rows, with {frauds:,} frauds "
                f"in all. {_remedy(splitter, options, marked, side)}"
            )


def _remedy(splitter: Splitter, options: Options, marked: bool, side: str) -> str:
    if splitter.time is not None and side == "training":
        return (
            f"Only labels known before a fold starts can train it (the label delay is {options.label_delay}). "
            "Give a shorter --label-delay, or check the unit of the time column."
        )
    if marked:
        return 'Mark labelled rows of both classes as "train" and as "test" in the split column.'
    if splitter.time is not None:
        return "Too few frauds fall at different times. Use fewer --folds, or --split stratified."
    return "Too few frauds are independent (equal rows, or one account's, stay together). Use fewer --folds."
