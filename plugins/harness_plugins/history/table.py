"""What both steps do with the columns that they make."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

import harness
from harness_plugins.history.timeline import Selection

Columns = Iterator[tuple[str, np.ndarray]]


def roles_of(rows: harness.Rows) -> list[str]:
    roles = [role for role in ("account", "merchant") if getattr(rows, role) is not None]
    if not roles:
        raise harness.NotApplicable("this step needs an account or a merchant column")
    return roles


def extended(
    features: pd.DataFrame, columns: Iterable[tuple[str, np.ndarray]], order: Selection, most: int
) -> pd.DataFrame:
    """The features and at most `most` new columns, whose values belong to the rows in `order`."""
    # The part of the block that stays unwritten never takes memory.
    block = np.empty((most, len(features)), np.float32)
    names: list[str] = []
    for name, values in columns:
        if name in features:
            raise harness.InputError(
                f'There is already a column "{name}". Rename it, or use the step only once.'
            )
        block[len(names), order] = values
        names.append(name)
    return pd.concat(
        [features, pd.DataFrame(block[: len(names)].T, features.index, names, copy=False)], axis=1
    )


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """NaN where the bottom is not positive."""
    with np.errstate(all="ignore"):
        quotient = top / bottom
    quotient[bottom <= 0] = np.nan
    return quotient
