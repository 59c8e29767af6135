"""A table after reading: typed, with its roles assigned."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from harness.data.rows import Rows

HISTORY, TRAIN, TEST = 0, 1, 2


@dataclass(frozen=True)
class Finding:
    """Something about the data that a reader of the leaderboard should know."""

    text: str
    headline: bool = False
    """True when it changes what the figures mean, so that it belongs in the opening lines."""


@dataclass(frozen=True)
class Data:
    rows: Rows
    """`known_at` is set only from a label-time column, and is NaN where a labelled row's cell is blank.

    The label delay fills in the rest.
    """
    roles: dict[str, list[str]]
    """The columns behind each role that is present."""
    schema: dict[str, Any]
    """JSON that says how to read further rows in the same way."""
    dated: bool = False
    """Whether `rows.time` is calendar time rather than a bare count of seconds."""
    loss: np.ndarray | None = None
    """float64 as in the loss column, else the amount; missing and negative values are kept."""
    marks: np.ndarray | None = None
    """int8 HISTORY, TRAIN or TEST, from the split column."""
    incumbent: np.ndarray | None = None
    """Finite float64 scores from the incumbent's column."""
    ids: pd.DataFrame | None = None
    """The id columns as text."""
    findings: tuple[Finding, ...] = ()
