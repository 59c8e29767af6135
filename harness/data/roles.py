"""Finds the columns behind each role, and reads the roles that only a competition needs."""

import numpy as np
import pyarrow.compute as pc

from harness.data.column import is_in
from harness.data.column_options import ColumnOptions
from harness.data.dataset import HISTORY, TEST, TRAIN, Finding
from harness.data.reader import Reader
from harness.data.table import Table
from harness.data.times import Time, read_time
from harness.data.wording import counted, listed, quoted
from harness.errors import InputError

Roles = dict[str, list[str]]

ROLES = ("label", "id", "time", "label_time", "amount", "loss", "account", "merchant", "incumbent")


def named_roles(options: ColumnOptions, split_column: str | None) -> Roles:
    named = {role: getattr(options, role) for role in ROLES} | {"split": split_column}
    return {
        role: [names] if isinstance(names, str) else list(names) for role, names in named.items() if names
    }


def find_roles(table: Table, named: Roles) -> Roles:
    roles = {role: table.find_all(names, flag(role)) for role, names in named.items()}
    for role, names in roles.items():
        if role != "label" and "label" in roles and roles["label"][0] in names:
            raise InputError(
                f"--label and {flag(role)} both name {listed(roles['label'])}. Give each its own column."
            )
    if "label_time" in roles and "time" not in roles:
        raise InputError("--label-time needs the time of the rows too. Name it with --time.")
    return roles


def flag(role: str) -> str:
    return "--" + role.replace("_", "-")


def read_money(reader: Reader, name: str) -> np.ndarray:
    amounts = reader.numbers(reader.column(name))
    return np.where(np.isinf(amounts), np.nan, amounts)


def read_known_at(reader: Reader, names: list[str], time: Time, label: np.ndarray) -> np.ndarray:
    """Infinite where there is no label, and NaN where there is a label but no time for it."""
    known = read_time(reader, names, complete=False)
    if known.dated != time.dated and not np.isnan(known.seconds).all():
        raise InputError("One of --time and --label-time holds dates and the other a count. Give both alike.")
    return np.where(np.isnan(label), np.inf, np.maximum(known.seconds, time.seconds))


def read_marks(reader: Reader, name: str) -> np.ndarray:
    words = reader.column(name).words
    values = pc.utf8_lower(words.distinct)
    train, test = is_in(values, ["train"]), is_in(values, ["test"])
    if not train.any() or not test.any():
        raise InputError(
            f'The split column {quoted(name)} must mark rows "train" and "test", but it holds '
            f"{listed(words.sample.to_pylist()) or 'nothing'}. Mark the rows, or choose another --split."
        )
    return words.spread(np.select([train, test], [TRAIN, TEST], HISTORY).astype(np.int8), HISTORY)


def read_incumbent(reader: Reader, name: str) -> tuple[np.ndarray, list[Finding]]:
    column = reader.column(name)
    answers = None if column.is_numeric else pc.utf8_lower(column.words.distinct)
    if answers is not None and is_in(answers, ["yes", "y", "no", "n"]).all():
        scores = column.words.spread(is_in(answers, ["yes", "y"]).astype(np.float64))
    else:
        scores = reader.numbers(column)
    finite = scores[np.isfinite(scores)]
    if not len(finite):
        raise InputError(f"The incumbent's column {quoted(name)} is empty. Name its score or flag.")
    # Scores between 0 and 1 stay so, since they may be probabilities.
    lowest = min(float(finite.min()), 0.0)
    blank = int(np.isnan(scores).sum())
    text = f"The incumbent {quoted(name)} has no score on {counted(blank, 'row')}, which get its lowest."
    highest = float(np.nextafter(finite.max(), np.inf))
    return np.nan_to_num(scores, nan=lowest, neginf=lowest, posinf=highest), [Finding(text)] if blank else []
