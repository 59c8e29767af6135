"""The transaction log of a bundle, which grows by later transactions and late labels."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import union_categoricals

from harness.data.dataset import Data
from harness.data.identifiers import plain_ids
from harness.data.rows import Rows
from harness.data.wording import quoted
from harness.errors import InputError

FEATURE = "feature:"
ID = "id"


@dataclass(frozen=True)
class Change:
    """What an addition did to the log."""

    rows: int = 0
    """Transactions that it did not hold before."""
    labels: int = 0
    """Labels that it lacked, or had wrong."""
    unmatched: int = 0
    """Labels left out because their ids are not in the log."""


@dataclass(frozen=True)
class Log:
    rows: Rows
    """Positions run from 0. There are labels only where steps may read them."""
    ids: pd.Series | None
    """Text, where the data has ids that tell its transactions apart."""

    @classmethod
    def of(cls, data: Data, *, with_labels: bool) -> Self:
        rows = data.rows if with_labels else replace(data.rows, label=None, known_at=None)
        log = cls(rows, None if data.ids is None else joined_ids(data.ids))
        if log.ids is not None:
            shared = log.take(np.flatnonzero(log.ids.duplicated(keep=False)))
            # An id that different rows share at one time, such as an invoice's number, is not the row's.
            if pd.Series(shared._contents()).groupby(shared._keys()).nunique().max() > 1:
                return cls(rows, None)
        return log

    def take(self, positions: np.ndarray) -> Self:
        ids = None if self.ids is None else self.ids.iloc[positions].reset_index(drop=True)
        return type(self)(self.rows.take(positions), ids)

    def extended(self, data: Data) -> tuple["Log", Rows]:
        """This log with the transactions that it lacks, unlabelled; and the rows, each with its place in it."""
        new, count = self._like(data), len(self.rows)
        keys = new._keys()
        place = self._find(new, keys)
        unseen = np.flatnonzero(place < 0)
        numbers, _ = pd.factorize(keys[unseen])
        place[unseen] = count + numbers
        first = unseen[np.unique(numbers, return_index=True)[1]]

        both = _stacked(self, new)
        rows = replace(both.rows.take(count + np.arange(len(place))), position=place)
        log = both if len(first) == len(place) else both.take(np.append(np.arange(count), count + first))
        return replace(log, rows=replace(log.rows, position=np.arange(len(log.rows)))), rows

    def labelled(
        self, place: np.ndarray, label: np.ndarray, known_at: np.ndarray | None, delay: float
    ) -> tuple[Self, int]:
        """This log with these labels at these places, and how many are news. A missing one erases nothing."""
        assert self.rows.label is not None and self.rows.known_at is not None and self.rows.time is not None
        happened, stated = self.rows.time[place], np.nan if known_at is None else known_at
        known_at = np.where(np.isnan(stated), happened + delay, np.maximum(stated, happened))
        labels, times = self.rows.label.copy(), self.rows.known_at.copy()
        # Of a transaction's labels in one file, the last stands.
        given = np.flatnonzero(~np.isnan(label))
        given = given[~pd.Index(place[given]).duplicated(keep="last")]
        place, label, known_at = place[given], label[given], known_at[given]
        news = label != labels[place]
        labels[place[news]], times[place[news]] = label[news], known_at[news]
        return replace(self, rows=replace(self.rows, label=labels, known_at=times)), int(news.sum())

    def places_of(self, ids: pd.Series) -> np.ndarray:
        """Where each id stands in the log, or -1."""
        assert self.ids is not None
        found = np.flatnonzero(self.ids.isin(ids.dropna()))
        found = found[~pd.Index(self.take(found)._keys()).duplicated()]
        own = pd.Index(self.ids.iloc[found])
        if not own.is_unique:
            raise InputError(
                f"The id {quoted(own[own.duplicated()][0])} belongs to several transactions in the log. "
                "Give the labels on whole rows, with --add (in Python, add)."
            )
        return np.append(found, -1)[own.get_indexer(ids)]

    def to_parquet(self) -> bytes:
        columns = {name: values for name, values in self.rows.arrays().items() if name != "position"}
        table = self.rows.features.add_prefix(FEATURE).assign(**columns)
        table = table if self.ids is None else table.assign(**{ID: self.ids})
        return table.to_parquet(index=False, compression="zstd")

    @classmethod
    def from_parquet(cls, content: bytes) -> Self:
        import pyarrow.parquet

        stored = pyarrow.parquet.ParquetFile(pa.BufferReader(content)).read()
        # pandas' own metadata could name types to import, and is not needed.
        table = stored.replace_schema_metadata().to_pandas()
        names = [name for name in table if name.startswith(FEATURE)]
        features = table[names].rename(columns=lambda name: name.removeprefix(FEATURE))
        roles = {name: table[name].to_numpy() for name in table if name not in {*names, ID}}
        return cls(Rows(features, np.arange(len(table)), **roles), table.get(ID))

    def _like(self, data: Data) -> Self:
        """New rows with just the columns of this log, and their labels unknown."""
        rows = replace(data.rows, label=None, known_at=None)
        if self.rows.label is not None:
            unknown = np.full(len(rows), np.nan, np.float32)
            rows = replace(rows, label=unknown, known_at=np.full(len(rows), np.inf))
        return type(self)(rows, None if self.ids is None else joined_ids(data.ids))

    def _find(self, new: Self, keys: np.ndarray) -> np.ndarray:
        """Where the log holds each of the new rows, or -1."""
        near = np.arange(len(self.rows))
        if self.rows.time is not None:
            near = np.flatnonzero(pd.Index(self.rows.time).isin(new.rows.time))
        own, first = np.unique(self.take(near)._keys(), return_index=True)
        return np.append(near[first], -1)[pd.Index(own).get_indexer(keys)]

    def _keys(self) -> np.ndarray:
        """A hash that two tables share for the same transaction.

        The id counts with the time and the parties, because a counter may restart in each file. A row
        without an id is known by all that it holds, and by its turn among the table's rows that hold the same.
        """
        keys = np.zeros(len(self.rows), np.uint64)
        named = np.zeros(len(keys), bool) if self.ids is None else self.ids.notna().to_numpy()
        if named.any():
            keys = _hashed({ID: self.ids, **self._roles("time", "account", "merchant")})
        if not named.all():
            contents = pd.Series(self._contents())
            turn = contents.groupby(contents, sort=False).cumcount()
            keys = np.where(named, keys, _hashed({"contents": contents, "turn": turn}))
        return keys

    def _contents(self) -> np.ndarray:
        features = dict(self.rows.features.add_prefix(FEATURE).items())
        return _hashed({**features, **self._roles("time", "account", "merchant")})

    def _roles(self, *names: str) -> dict[str, np.ndarray]:
        return {name: values for name, values in self.rows.arrays().items() if name in names}


def joined_ids(ids: pd.DataFrame) -> pd.Series:
    plain = (plain_ids(pa.array(column.astype("str"))) for _, column in ids.items())
    first, *others = (pd.Series(pd.array(column, dtype="str")) for column in plain)
    return first.str.cat(others, sep="\x1f") if others else first


def _hashed(columns: dict[str, pd.Series | np.ndarray]) -> np.ndarray:
    # NaN and zero each have several bit patterns, and a hash sees bits.
    alike = {
        name: np.where(np.isnan(values), np.nan, values + 0.0) if values.dtype.kind == "f" else values
        for name, values in columns.items()
    }
    return pd.util.hash_pandas_object(pd.DataFrame(alike, copy=False), index=False).to_numpy()


def _stacked(first: Log, second: Log) -> Log:
    above, below = first.rows, second.rows
    features = {name: _joined(column, below.features[name]) for name, column in above.features.items()}
    arrays = {name: np.append(values, getattr(below, name)) for name, values in above.arrays().items()}
    table = pd.DataFrame(features, index=pd.RangeIndex(len(above) + len(below)), copy=False)
    ids = None if first.ids is None else pd.concat([first.ids, second.ids], ignore_index=True)
    return Log(Rows(table, **arrays), ids)


def _joined(above: pd.Series, below: pd.Series) -> np.ndarray | pd.Categorical:
    if not isinstance(below.dtype, pd.CategoricalDtype):
        return np.append(above, below)
    # A column with no value at all has categories of no type.
    parts = [part.astype("category").cat for part in (above, below)]
    return union_categoricals([part.rename_categories(part.categories.astype("str")) for part in parts])
