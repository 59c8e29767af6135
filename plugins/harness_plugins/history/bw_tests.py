"""The feature step `bw-tests`: the SpiderNet paper's B-tests and W-tests, and deviations from peers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

import harness
from harness_plugins.history import columns as own
from harness_plugins.history.distances import window_distances
from harness_plugins.history.peers import Deviation, deviations
from harness_plugins.history.planned import Planned
from harness_plugins.history.populations import Categories, Numbers, first_digits
from harness_plugins.history.table import Columns, extended, roles_of
from harness_plugins.history.timeline import DAY, Timeline, concerning
from harness_plugins.shared.parameters import require_counts


@dataclass(frozen=True)
class Plan:
    tested: dict[str, list[str]]
    """For each role, the dataset's columns that are tested beside the amount."""
    timed: bool
    has_amount: bool
    deviations: list[Deviation]
    populations: dict[str, Numbers | Categories]


class BWTests(Planned[Plan]):
    plan_type = Plan

    def __init__(
        self,
        context: harness.Context,
        windows: str | int = "7-14-30-60",
        bins: int = 10,
        threshold: float | None = None,
        columns: int = 4,
    ) -> None:
        """`windows` are in days. With a `threshold`, each B-test becomes 1 above it and 0 otherwise."""
        if not re.fullmatch(r"[1-9]\d*(-[1-9]\d*)*", str(windows)):
            raise harness.InputError(f"windows is {windows!r}. Give whole days joined by dashes, like 7-30.")
        if threshold is not None and not (isinstance(threshold, int | float) and 0 <= threshold < 1):
            raise harness.InputError(f"threshold is {threshold!r}. Give a number from 0 to below 1.")
        require_counts(2, 1000, bins=bins)
        require_counts(0, 1000, columns=columns)
        self.windows = {f"_{days}d": int(days) * DAY for days in str(windows).split("-")}
        self.bins, self.threshold, self.most_columns = bins, threshold, columns

    def fit(self, train: harness.Rows, past: harness.Rows) -> None:
        names = own.own_columns(train, past)
        self.plan = Plan(
            {role: own.habitual(train, role, names, self.most_columns) for role in roles_of(train)},
            timed=train.time is not None,
            has_amount=train.amount is not None,
            deviations=deviations(train, names, self.most_columns),
            populations={},
        )
        for name, values, _ in self._variables(train):
            is_key = values.dtype == np.int64
            self.plan.populations[name] = Categories.fit(values) if is_key else Numbers.fit(values, self.bins)

    def transform(self, rows: harness.Rows, past: harness.Rows) -> pd.DataFrame:
        plan = self.plan
        relevant = concerning(rows, past, list(plan.tested))
        if plan.timed:
            assert rows.time is not None and past.time is not None
            windows = self.windows
            timeline = Timeline.of(rows.time, past.time, relevant, max(windows.values()))
            itself = np.full(len(rows), -1, np.intp)
        else:
            # The whole log counts as earlier, so a row that is in it has to be left out.
            windows = {"": np.inf}
            timeline = Timeline.of(np.ones(len(rows)), np.zeros(len(past)), relevant, np.inf)
            itself = pd.Index(past.position[timeline.entries]).get_indexer(rows.position)
        most = len(plan.deviations) + len(plan.tested) * len(windows) * (1 + 2 * len(plan.populations))
        return extended(
            rows.features, self._columns(rows, past, timeline, windows, itself), timeline.rows, most
        )

    def _columns(
        self,
        rows: harness.Rows,
        past: harness.Rows,
        timeline: Timeline,
        windows: dict[str, float],
        itself: np.ndarray,
    ) -> Columns:
        for deviation in self.plan.deviations:
            yield deviation.name, deviation(rows)[timeline.rows]
        entities = {
            role: timeline.groups(getattr(past, role), getattr(rows, role)) for role in self.plan.tested
        }
        for role, groups in entities.items():
            # Few rows give a large distance by chance alone, so a model needs their number too.
            for window, seconds in windows.items():
                yield f"{role}.tested_rows{window}", timeline.count(groups, seconds) - (itself >= 0)

        for name, values, roles in self._variables(past.take(np.arange(len(past))[timeline.entries])):
            population = self.plan.populations[name]
            bins, scaled = population.place(values)
            for role in roles:
                walk = timeline.walk(entities[role].only(bins >= 0))
                totals = np.empty((entities[role].count, len(population.shares), 2), np.int64)
                for window, seconds in windows.items():
                    s, w = window_distances(walk, totals, seconds, bins, scaled, itself, *population.arrays())
                    if self.threshold is not None:
                        s = np.heaviside(s - self.threshold, 0)
                    yield f"{role}.{name}.b{window}", s
                    if isinstance(population, Numbers):
                        yield f"{role}.{name}.w{window}", w * np.float32(population.unit)

    def _variables(self, rows: harness.Rows) -> Iterator[tuple[str, np.ndarray, list[str]]]:
        """What is tested, as float64 numbers or int64 keys, and for which roles.

        Brackets keep a name apart from the dataset's own columns.
        """
        plan, everyone = self.plan, list(self.plan.tested)
        if plan.has_amount:
            assert rows.amount is not None
            yield "(amount)", rows.amount, everyone
            yield "(first digit)", first_digits(rows.amount), everyone
        for deviation in plan.deviations[:1]:
            yield deviation.name, deviation(rows), everyone
        for name in dict.fromkeys(name for names in plan.tested.values() for name in names):
            column = rows.features[name]
            values = own.text_keys(column) if own.is_text(column) else column.to_numpy(np.float64)
            yield name, values, [role for role in everyone if name in plan.tested[role]]

    @property
    def notes(self) -> dict[str, str]:
        return {"tested": ", ".join(self.plan.populations)}
