"""Finds the columns that give the label away, and stops a run until the user has named them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from harness.data.dataset import Finding
from harness.data.leak_blocks import WHOLE, Block, Sample, largest_block
from harness.data.wording import argument, listed
from harness.errors import InputError

MOST_LEGITIMATE = 500_000
MOST_FRAUDS = 100_000


@dataclass(frozen=True)
class Leak:
    columns: tuple[str, ...]
    how: str
    """Completes "The rows where it ...". It quotes no text, which might name a person."""
    frauds: int
    legitimate: int
    share: float

    def __str__(self) -> str:
        subject = (
            f"Column {listed(self.columns)} gives"
            if len(self.columns) == 1
            else f"Columns {listed(self.columns)} give"
        )
        where = "it" if len(self.columns) == 1 else "the first"
        return (
            f"{subject} the label away: the rows where {where} {self.how} hold {self.share:.0%} of the frauds "
            f"({self.frauds:,}) and {self.legitimate:,} of the legitimate rows."
        )


def find_leaks(features: pd.DataFrame, label: np.ndarray, amount: Collection[str] = ()) -> list[Leak]:
    """Columns that pick out the same frauds make one leak. Large amounts may honestly all be fraud."""
    frauds, fraud_weight = _some(label == 1, MOST_FRAUDS)
    legitimate, legitimate_weight = _some(label == 0, MOST_LEGITIMATE)
    sample = Sample(frauds, legitimate, fraud_weight, legitimate_weight)
    groups: list[tuple[Block, list[str]]] = []
    for name, column in features.items():
        block = largest_block(column, sample)
        if block is None or (name in amount and block.frauds.mean() < WHOLE):
            continue
        for first, names in groups:
            if (first.frauds & block.frauds).sum() >= 0.9 * (first.frauds | block.frauds).sum():
                names.append(name)
                break
        else:
            groups.append((block, [name]))
    return [
        Leak(
            tuple(names),
            block.how,
            round(block.frauds.sum() * fraud_weight),
            round(block.legitimate * legitimate_weight),
            float(block.frauds.mean()),
        )
        for block, names in groups
    ]


def judge_leaks(leaks: Sequence[Leak], kept: Collection[str], *, stop: bool) -> list[Finding]:
    findings, suspects = [], []
    for leak in leaks:
        if open_columns := [name for name in leak.columns if name not in kept]:
            suspects.append((leak, open_columns))
        else:
            findings.append(Finding(f"{leak} It is used all the same, as --keep asks.", headline=True))
    if suspects and stop:
        raise InputError(
            " ".join(
                [*(str(leak) for leak, _ in suspects), _remedy([n for _, names in suspects for n in names])]
            )
        )
    return findings + [Finding(f"Suspected leak. {leak} {_remedy(names)}", True) for leak, names in suspects]


def _remedy(names: Sequence[str]) -> str:
    return (
        f"If that is filled in after the verdict, leave it out with --ignore {argument(*names)}; "
        "if it is known when a case is scored, name it in --keep."
    )


def _some(chosen: np.ndarray, most: int) -> tuple[np.ndarray, float]:
    rows = np.flatnonzero(chosen)
    if len(rows) <= most:
        return rows, 1.0
    some = rows[np.random.default_rng(0).random(len(rows), np.float32) < most / len(rows)]
    return some, len(rows) / len(some)
