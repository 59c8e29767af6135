"""The checks of datasets."""

import filecmp
from collections.abc import Iterator
from functools import partial

import pandas as pd

from harness.checks.outcome import Doubt, Fault, Outcome, attempt
from harness.competition.options import Options
from harness.competition.setting import Setting, arrange
from harness.plugin.choice import Choice
from harness.plugin.descriptions import Dataset
from harness.plugin.registry import Registry

CONTRACT = (
    "The factory returns a DataFrame or the path of a table, and options names the columns' roles, "
    'as in options={"label": "fraud"}.'
)


def check_dataset(choice: Choice[Dataset], registry: Registry, title: str) -> Iterator[Outcome]:
    check = partial(attempt, title)
    settings: list[Setting] = []

    def read() -> None:
        settings.append(arrange(Options.parse({"dataset": choice.text}), registry))

    yield check("runs", read, CONTRACT)
    if settings:
        yield check("repeatable", partial(_repeatable, choice), CONTRACT)
        yield check("nothing suspect", partial(_findings, settings[0]), CONTRACT)


def _repeatable(choice: Choice[Dataset]) -> None:
    first, second = choice.make(), choice.make()
    if not (first.equals(second) if isinstance(first, pd.DataFrame) else filecmp.cmp(first, second, False)):
        raise Fault(
            "Two calls gave different tables. Fix the seed of anything random, and the order of the rows."
        )


def _findings(setting: Setting) -> None:
    if found := [finding.text for finding in setting.data.findings if finding.headline]:
        raise Doubt(" ".join(found))
