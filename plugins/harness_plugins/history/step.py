"""The feature step `history`."""

from dataclasses import dataclass

import pandas as pd

import harness
from harness_plugins.history import activity, columns, novelty, spending
from harness_plugins.history.known_frauds import known_frauds
from harness_plugins.history.planned import Planned
from harness_plugins.history.table import Columns, extended, roles_of
from harness_plugins.history.timeline import DAY, Timeline, concerning
from harness_plugins.shared.parameters import require_counts

FIXED_COLUMNS = 42
COLUMNS_PER_HABIT = 2


@dataclass(frozen=True)
class Plan:
    roles: list[str]
    """The first is described most closely: the account, where there is one."""
    amount_unit: float | None
    habits: dict[str, columns.Bins]
    reads_labels: bool


class History(Planned[Plan]):
    plan_type = Plan

    def __init__(self, context: harness.Context, days: int = 90, habits: int = 3) -> None:
        """Nothing older than `days` is remembered, so that features do not grow with the log."""
        require_counts(30, 36500, days=days)
        require_counts(0, 100, habits=habits)
        self.memory, self.most_habits = days * DAY, habits

    def fit(self, train: harness.Rows, past: harness.Rows) -> None:
        if train.time is None:
            raise harness.NotApplicable("history needs a time column")
        roles = roles_of(train)
        habits = columns.habitual(train, roles[0], columns.own_columns(train, past), self.most_habits)
        self.plan = Plan(
            roles,
            amount_unit=None if train.amount is None else columns.typical_size(train.amount),
            habits={name: columns.bins_for(train.features[name]) for name in habits},
            reads_labels=past.label is not None,
        )

    def transform(self, rows: harness.Rows, past: harness.Rows) -> pd.DataFrame:
        assert rows.time is not None and past.time is not None
        relevant = concerning(rows, past, self.plan.roles)
        # Entries up to two weeks old are themselves compared with the memory before them.
        timeline = Timeline.of(rows.time, past.time, relevant, self.memory + spending.SPIKE_REACH)

        def everything() -> Columns:
            yield from self._behaviour(rows, past, timeline)
            if self.plan.reads_labels:
                yield from known_frauds(
                    rows, past, relevant, self.plan.roles, self.plan.amount_unit, self.memory
                )

        most = FIXED_COLUMNS + COLUMNS_PER_HABIT * len(self.plan.habits)
        return extended(rows.features, everything(), timeline.rows, most)

    def _behaviour(self, rows: harness.Rows, past: harness.Rows, timeline: Timeline) -> Columns:
        plan, memory, subject = self.plan, self.memory, self.plan.roles[0]
        groups = {role: timeline.groups(getattr(past, role), getattr(rows, role)) for role in plan.roles}
        amounts = spending.Amounts.of(rows, past, timeline, plan.amount_unit)

        yield from activity.calendar(timeline)
        for role in plan.roles:
            yield from activity.volume(role, timeline, groups[role], memory)
            if amounts:
                yield from spending.level(role, timeline, groups[role], amounts, memory)
        yield from activity.rhythm(subject, timeline, groups[subject], memory)
        if amounts:
            yield from spending.surges(subject, timeline, groups[subject], amounts, memory)
        if len(groups) == 2:
            yield from novelty.pairs(timeline, groups["account"], groups["merchant"], amounts, memory)
        for name, bins in plan.habits.items():
            values = columns.alike(
                bins, past.features[name].iloc[timeline.entries], rows.features[name].iloc[timeline.rows]
            )
            yield from novelty.habit(subject, name, timeline, groups[subject], values, memory)

    @property
    def notes(self) -> dict[str, str]:
        return {"habits": ", ".join(self.plan.habits)} if self.plan.habits else {}
