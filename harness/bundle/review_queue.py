"""The cases to review first, and why each is there."""

import re
from typing import Literal

import numpy as np
import pandas as pd

from harness.data.encoding import Encoder
from harness.data.wording import quoted
from harness.errors import InputError
from harness.fitting.model import FittedModel

REASONS = 3

Order = Literal["expected_loss", "score"]


def capacity(k: int | str, cases: int) -> int:
    """`k` is a count of reviews, or a share of the cases such as "0.5%", which is rounded up."""
    text = str(k).strip()
    if re.fullmatch(r"0*[1-9]\d{0,17}", text):
        return min(int(text), cases)
    if re.fullmatch(r"\d*\.?\d+%", text) and 0 < float(text[:-1]) <= 100:
        return int(np.ceil(round(float(text[:-1]) / 100 * cases, 9)))
    raise InputError(
        f"The queue's length cannot be {quoted(k)}. Give a whole number of reviews, such as 200, "
        "or a share of the rows, such as 0.5%."
    )


def reasons(model: FittedModel, native: np.ndarray, features: pd.DataFrame) -> dict[str, pd.Series]:
    """The features that raise each row's score the most, with their values. `features` are as they were read."""
    if not hasattr(model.estimator, "contributions"):
        return {}
    encoder = model.encoder
    names = encoder.sources("native")
    shares = np.zeros((len(native), len(names)))
    if len(native):
        contributions = np.asarray(model.estimator.contributions(encoder.convert(native, model.form)))
        # One feature may lie behind several input columns, such as a category's flags.
        np.add.at(shares.T, pd.Index(names).get_indexer(encoder.sources(model.form)), contributions.T)
    leading = np.argsort(-shares, axis=1, kind="stable")[:, :REASONS]

    def reason(row: int, column: int) -> str | None:
        if not shares[row, column] > 0:
            return None
        name, value = names[column], native[row, column]
        return (
            f"{name} is missing"
            if np.isnan(value)
            else f"{name} = {_shown(encoder, features, row, column, value)}"
        )

    return {
        f"reason_{number}": pd.Series([reason(*cell) for cell in enumerate(columns)], dtype="str")
        for number, columns in enumerate(leading.T, 1)
    }


def _shown(encoder: Encoder, features: pd.DataFrame, row: int, column: int, value: float) -> str:
    if column < len(encoder.numbers):
        return np.format_float_positional(value, 7, fractional=False, trim="-")
    category = encoder.categories[column - len(encoder.numbers)]
    if value < len(category.values):
        return category.values[int(value)]
    return (
        f"{features[category.name].iloc[row]} (rare or new)" if category.name in features else "a rare value"
    )
