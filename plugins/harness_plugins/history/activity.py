"""When a row happens, and how busy its entity has been."""

import numpy as np

from harness_plugins.history.table import Columns, ratio
from harness_plugins.history.timeline import DAY, HOUR, Groups, Timeline

THURSDAY = 3  # the first day of 1970, counted from Monday


def calendar(timeline: Timeline) -> Columns:
    yield "time.hour", _share_of_day(timeline.now) * np.float32(24)
    yield "time.weekday", (np.floor(timeline.now / DAY).astype(np.int64) + THURSDAY) % 7


def volume(role: str, timeline: Timeline, groups: Groups, memory: float) -> Columns:
    week = timeline.count(groups, 7 * DAY)
    yield f"{role}.count_1d", timeline.count(groups, DAY)
    yield f"{role}.count_7d", week
    yield f"{role}.count_7d_to_30d", ratio(week, timeline.count(groups, 30 * DAY))
    yield f"{role}.days_since", timeline.days_since(groups, memory)


def rhythm(role: str, timeline: Timeline, groups: Groups, memory: float) -> Columns:
    yield f"{role}.count_1h", timeline.count(groups, HOUR)
    yield f"{role}.count_1d_to_30d", ratio(timeline.count(groups, DAY), timeline.count(groups, 30 * DAY))
    count, cosines, sines = timeline.sums(groups, memory, _clock_hand(timeline.then))
    cosine, sine = _clock_hand(timeline.now)
    # The mean cosine of the angles, on a 24-hour dial, between this row and the earlier ones.
    yield f"{role}.usual_hour", ratio(cosine * cosines + sine * sines, count)


def _share_of_day(seconds: np.ndarray) -> np.ndarray:
    days = seconds / DAY
    days -= np.floor(days)
    return days.astype(np.float32)


def _clock_hand(seconds: np.ndarray) -> np.ndarray:
    angle = _share_of_day(seconds) * np.float32(2 * np.pi)
    hand = np.empty((2, len(angle)), np.float32)
    np.cos(angle, out=hand[0])
    np.sin(angle, out=hand[1])
    return hand
