"""A bundle in memory: it scores new rows, and takes later transactions and labels without a refit."""

import warnings
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from harness.bundle import archive, reading
from harness.bundle.gaps import StaleHistory, describe_gap
from harness.bundle.log import Change, Log, joined_ids
from harness.bundle.manifest import Manifest
from harness.bundle.parts import Files
from harness.bundle.restoring import NO_PAST, Restorer
from harness.bundle.review_queue import Order, capacity, reasons
from harness.data.dataset import Data
from harness.data.sources import Source
from harness.errors import InputError
from harness.fitting.features import past_for
from harness.fitting.model import FittedModel
from harness.plugin.registry import Registry, discover

ROWS_PER_THREAD = 20_000


@dataclass(frozen=True)
class Scored:
    ids: pd.DataFrame
    features: pd.DataFrame
    native: np.ndarray
    figures: dict[str, np.ndarray]
    """The score, and the expected loss where there is one."""


def load(
    path: str | Path,
    *,
    plugin: str | Path | Iterable[str | Path] = (),
    allow_pickle: bool = False,
    jobs: int | None = None,
) -> "Bundle":
    """Opens a bundle. It runs no code from the file, unless `allow_pickle` lets it.

    `plugin` names the plugin files that the entrant came from, and `jobs` limits the threads that score.
    """
    path = Path(path).expanduser()
    manifest, members = archive.read(path)
    if manifest.fitted.reads_log and archive.LOG not in members:
        raise archive.damaged(path)
    registry = discover(map(Path, [plugin] if isinstance(plugin, str | Path) else plugin))
    return Bundle(manifest, members, registry, allow_pickle=allow_pickle, jobs=jobs)


class Bundle:
    """A fitted entrant. Each table may be a DataFrame or a file's path; only `save` writes anything."""

    def __init__(
        self, manifest: Manifest, members: Files, registry: Registry, *, allow_pickle: bool, jobs: int | None
    ) -> None:
        if jobs is not None and jobs < 0:
            raise InputError(f"--jobs cannot be {jobs}. Give a number of threads, from 1.")
        self.manifest, self.jobs = manifest, jobs
        self.members = {name: content for name, content in members.items() if name != archive.LOG}
        self._restorer = Restorer(manifest.fitted, self.members, registry, allow_pickle)
        self._features, self._models = self._restorer.features(), [self._restorer.model()]
        self.log = Log.from_parquet(members[archive.LOG]) if manifest.fitted.reads_log else None

    @property
    def entrant(self) -> str:
        return self.manifest.entrant

    def __repr__(self) -> str:
        log = "no log" if self.log is None else f"{len(self.log.rows):,} transactions in its log"
        return f"<Bundle of {self.entrant}, fitted on {self.manifest.fitted.fit.rows:,} rows, with {log}>"

    def predict(self, table: Source, *, remember: bool = False) -> pd.DataFrame:
        """The id, `score` and `expected_loss` of each row, in the table's order and with a DataFrame's index.

        With `remember`, later calls score their rows as if those had come in one table with these.
        """
        scored = self._score(table, remember)
        frame = _beside(scored.ids, scored.figures)
        return frame.set_axis(table.index) if isinstance(table, pd.DataFrame) else frame

    def queue(
        self, table: Source, k: int | str, *, by: Order | None = None, remember: bool = False
    ) -> pd.DataFrame:
        """The `k` rows to review first (a count, or a share such as "0.5%"), with reasons where the model has any.

        They are ordered by expected loss where there is one, unless `by` is "score".
        """
        capacity(k, 0)
        orders = ["expected_loss", "score"] if self._has_loss else ["score"]
        if by is not None and by not in orders:
            raise InputError(
                f'The queue cannot be ordered by "{by}". Choose {" or ".join(orders)}: an expected loss '
                "needs an amount, and a model whose scores are probabilities."
            )
        scored = self._score(table, remember)
        priority, scores = scored.figures[by or orders[0]], scored.figures["score"]
        first = np.lexsort((-scores, -priority))[: capacity(k, len(scores))]
        figures = {name: values[first] for name, values in scored.figures.items()}
        why = reasons(self._models[0], scored.native[first], scored.features.iloc[first])
        frame = _beside(scored.ids.iloc[first], {"rank": np.arange(len(first)) + 1, **figures, **why})
        return frame.set_axis(table.index[first]) if isinstance(table, pd.DataFrame) else frame

    def add(self, table: Source) -> Change:
        """Puts whole rows into the log, with their labels if they have any. None is ever counted twice."""
        data = reading.read_rows(table, self.manifest.schema, with_labels=True)
        if data is None or self.log is None:
            return Change()
        log, rows = self.log.extended(data)
        self.log, added = log, len(log.rows) - len(self.log.rows)
        return Change(added, self._label(rows.position, data.rows.label, data.rows.known_at))

    def add_labels(self, table: Source) -> Change:
        """Labels transactions in the log, from a table of just ids, labels and perhaps label times."""
        if self.log is None or self.log.rows.label is None:
            return Change()
        if self.log.ids is None:
            raise InputError(
                "The bundle's transactions have no ids of their own (--id), so labels alone cannot be matched "
                "with them. Give the labels on whole rows, with --add (in Python, add)."
            )
        if (late := reading.read_late_labels(table, self.manifest.schema)) is None:
            return Change()
        ids, label, known_at = late
        place = self.log.places_of(joined_ids(ids))
        found = place >= 0
        labels = self._label(place[found], label[found], known_at[found])
        return Change(labels=labels, unmatched=int((~found & ~np.isnan(label)).sum()))

    def save(self, path: str | Path) -> None:
        """Writes the bundle, with all that has been added, whole or not at all."""
        log = {} if self.log is None else {archive.LOG: self.log.to_parquet()}
        archive.write(Path(path).expanduser(), self.manifest, {**self.members, **log})

    @property
    def _has_loss(self) -> bool:
        return "amount" in self.manifest.schema["roles"] and not self.manifest.fitted.ranks_only

    def _label(self, place: np.ndarray, label: np.ndarray | None, known_at: np.ndarray | None) -> int:
        if label is None or self.log is None or self.log.rows.label is None:
            return 0
        self.log, news = self.log.labelled(place, label, known_at, self.manifest.label_delay)
        return news

    def _score(self, table: Source, remember: bool) -> Scored:
        data = reading.read_rows(table, self.manifest.schema)
        if data is None:
            ids = pd.DataFrame(columns=self.manifest.schema["roles"].get("id", ["row"]), dtype="str")
            features, amount, log = pd.DataFrame(), np.empty(0), self.log
            native = np.empty((0, len(self._features.encoder.sources("native"))), np.float32)
        else:
            ids = pd.DataFrame({"row": data.rows.position}) if data.ids is None else data.ids
            features, amount = data.rows.features, np.asarray(data.rows.amount)
            native, log = self._inputs(data)
        figures = {"score": self._scores(native)}
        if self._has_loss:
            figures["expected_loss"] = figures["score"] * np.nan_to_num(amount).clip(min=0)
        if remember:
            self.log = log
        return Scored(ids, features, native, figures)

    def _inputs(self, data: Data) -> tuple[np.ndarray, Log | None]:
        """The model's input, and the log as later rows would see it if they were in the same table."""
        if self.log is None:
            return self._features.transform(data.rows, NO_PAST), None
        if gap := describe_gap(self.log.rows, data.rows):
            warnings.warn(gap, StaleHistory, stacklevel=4)
        log, rows = self.log.extended(data)
        if self.manifest.forward:
            return self._features.transform(rows, past_for(rows, log.rows, None)), log
        # Under any other split no test row saw another, and so no new row does.
        past = past_for(rows, log.rows, self.log.rows.position)
        return self._features.transform(rows, past), self.log

    def _scores(self, native: np.ndarray) -> np.ndarray:
        threads = len(native) // ROWS_PER_THREAD
        if threads > 1:
            from joblib import cpu_count

            threads = min(threads, cpu_count() if self.jobs is None else self.jobs)
        if threads <= 1:
            return self._models[0].score(native)
        # A model need not be safe to share between threads, so each has its own.
        self._models += [self._restorer.model() for _ in range(threads - len(self._models))]
        with ThreadPoolExecutor(threads) as pool:
            return np.concatenate(
                [*pool.map(FittedModel.score, self._models, np.array_split(native, threads))]
            )


def _beside(ids: pd.DataFrame, columns: dict[str, np.ndarray | pd.Series]) -> pd.DataFrame:
    """An id column that has the name of one of ours gains a prefix."""
    clashing = {name: f"id.{name}" for name in ids if name in columns}
    return ids.rename(columns=clashing).reset_index(drop=True).assign(**columns)
