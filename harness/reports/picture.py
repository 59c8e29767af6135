"""The small SVG: the leaders and the baselines, each with its interval."""

from harness.ranking.leaderboard import MAIN, Leaderboard
from harness.reports import sentences
from harness.reports.axes import Axis
from harness.reports.cells import printable, shortened
from harness.reports.figures import TONES
from harness.reports.rankings import placed
from harness.reports.templating import render

LEADERS = 8
LONGEST_NAME = 44
LONGEST_TITLE = 60


def picture(board: Leaderboard) -> str:
    rows = [
        {
            "place": place,
            "name": _name(standing.id),
            "measure": standing.metrics[MAIN],
            "style": "baseline" if standing.baseline else TONES.get(standing.metrics[MAIN].verdict, "level"),
        }
        for place, standing in placed(board, MAIN, LEADERS)
    ]
    ends = [
        end
        for _, standing in placed(board, MAIN, LEADERS)
        for end in (standing.metrics[MAIN].low, standing.metrics[MAIN].high)
        if end is not None
    ]
    stronger = board.metrics[MAIN].baseline
    return render(
        "picture.svg",
        title=shortened(board.name, LONGEST_TITLE) + sentences.title(board).removeprefix(board.name),
        answer=sentences.answer(board),
        ranked=sentences.counted(len(board.ranked), "ranked entrant"),
        rows=rows,
        axis=Axis.covering(ends or [0.0, 1.0]),
        stronger=board[stronger].metrics[MAIN].value if stronger else None,
    )


def _name(entrant: str) -> str:
    """Cut in the middle, since entrants differ most at their two ends."""
    name, half = printable(entrant), LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"
