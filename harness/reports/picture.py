"""The small SVG: the leaders and the baselines, each with its interval."""

from dataclasses import dataclass

from harness.ranking.leaderboard import MAIN, Leaderboard, Measure
from harness.reports import sentences
from harness.reports.axes import Axis
from harness.reports.cells import printable, shortened
from harness.reports.charts import verdict_style
from harness.reports.rankings import placed
from harness.reports.templating import render

LEADERS = 8
LONGEST_NAME = 44
LONGEST_TITLE = 60


@dataclass(frozen=True)
class Row:
    place: int
    name: str
    measure: Measure
    style: str


def picture(board: Leaderboard) -> str:
    rows = [
        Row(place, _name(standing.id), standing.metrics[MAIN], verdict_style(standing))
        for place, standing in placed(board, MAIN, LEADERS)
    ]
    ends = [end for row in rows for end in (row.measure.low, row.measure.high) if end is not None]
    stronger = board.metrics[MAIN].baseline
    return render(
        "picture.svg",
        title=shortened(board.name, LONGEST_TITLE) + sentences.title(board).removeprefix(board.name),
        answer=sentences.answer(board),
        ranked=sentences.counted(len(board.ranked), "entrant"),
        rows=rows,
        axis=Axis.covering(ends or [0.0, 1.0]),
        stronger=board[stronger].metrics[MAIN].value if stronger else None,
    )


def _name(entrant: str) -> str:
    """Cut in the middle, since entrants differ most at their two ends."""
    name, half = printable(entrant), LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"
