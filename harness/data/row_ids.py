"""Recognises columns that merely name or count the rows. A model would learn their order, or each row by heart."""

import numpy as np

from harness.data.table import name_words

FEWEST_ROWS = 20
NEARLY_ALL = 0.95
SAMPLE_ROWS = 200_000
_ID_WORDS = {"id", "no", "nr", "num", "number", "key", "ref", "index", "idx", "row", "seq", "unnamed"}


def is_unique_text(distinct: int, rows: int) -> bool:
    return rows >= FEWEST_ROWS and distinct >= NEARLY_ALL * rows


def is_row_number(name: str, numbers: np.ndarray, *, epoch: bool) -> bool:
    """Being nearly unique is not enough, as a price may be; nor is it needed, as a counter may restart."""
    head = numbers[:SAMPLE_ROWS]
    if len(head) < FEWEST_ROWS or (head[:100] > np.floor(head[:100])).any():
        return False
    known = head[np.isfinite(head)]
    if len(known) < NEARLY_ALL * len(head) or (known != np.floor(known)).any():
        return False
    steps = np.diff(known)
    distinct = len(np.unique(known))
    # Hours of the day and days of the month also count up and restart.
    if max((steps == 1).mean(), (steps == -1).mean()) >= 0.9 and distinct > min(60, len(known) / 4):
        return True
    if distinct < NEARLY_ALL * len(known):
        return False
    if _ID_WORDS.intersection(name_words(name)[-1:]) or name_words(name)[:1] == ["id"]:
        return True
    if distinct < len(known) or epoch:
        return False
    # Measurements this crowded would repeat many times by chance.
    expected_repeats = len(known) ** 2 / (2 * (np.ptp(known) + 1))
    return bool(expected_repeats > 20 or (steps > 0).all() or (steps < 0).all())
