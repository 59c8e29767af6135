"""Notices a log that has not been kept up, which would spoil scores without any error."""

import numpy as np

from harness.data.rows import Rows

HOUR = 3600


class StaleHistory(UserWarning):
    """Transactions or labels seem to be missing between a bundle's log and the rows to score."""


def describe_gap(log: Rows, rows: Rows) -> str | None:
    if log.time is None or rows.time is None:
        return None
    start = float(rows.time.min())
    if hours := _unusual_pause(log.time, start):
        return (
            f"The first row comes {hours:,.1f} hours after the last in the bundle's log, a longer pause than "
            "any in it. Features miss the transactions in between until you add them (--add; in Python, add)."
        )
    if log.known_at is not None and (hours := _unusual_pause(log.known_at[np.isfinite(log.known_at)], start)):
        return (
            f"The first row comes {hours:,.1f} hours after the newest label in the bundle's log, a longer pause "
            "than any in it. Features that read labels miss recent frauds until you add the labels "
            "(--labels or --add; in Python, add_labels or add)."
        )
    return None


def _unusual_pause(times: np.ndarray, until: float) -> float:
    """The hours since the last of the times, if no two of them lie so far apart; else 0."""
    pause = until - float(times.max())
    return pause / HOUR if pause > 0 and pause > np.diff(np.sort(times)).max(initial=0) else 0.0
