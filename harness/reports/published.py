"""The table that sets a paper's figures beside those measured here."""

from collections.abc import Sequence
from statistics import mean, median

from harness.ranking.leaderboard import MAIN, Leaderboard, Standing
from harness.reports.cells import Cell, Table
from harness.reports.figures import number


def published(board: Leaderboard) -> Table:
    """Summaries of several entrants, and a paper's figures beside ours."""
    standings, rows = {each.id: each for each in board.ranked}, []
    for label in dict.fromkeys([*board.published, *board.summaries]):
        members = [standings[name] for name in board.summaries.get(label, [label]) if name in standings]
        figures = board.published.get(label, {})
        for metric in dict.fromkeys([*figures, MAIN]):
            heading = board.metrics[metric].title if metric in board.metrics else metric
            ours = _summary(board, metric, members)
            rows.append(
                [
                    Cell(label, code=label not in board.summaries),
                    Cell(heading),
                    ours,
                    Cell(str(figures.get(metric, ""))),
                ]
            )
    heading = "Beside the published figures" if board.published else "Summaries"
    width = 4 if board.published else 3
    return Table(heading, ["Entrant", "Figure", "Here", "Published"][:width], [row[:width] for row in rows])


def _summary(board: Leaderboard, metric: str, members: Sequence[Standing]) -> Cell:
    """A metric of one or several entrants; or a model's note of that name, such as its training error."""
    measures = [each.metrics[metric] for each in members if metric in each.metrics]
    if len(measures) > 1:
        low, middle, high = (
            number(board, metric, pick(m.value for m in measures)) for pick in (min, mean, max)
        )
        return Cell(f"{low} to {high}, mean {middle} of {len(measures)}")
    if measures:
        repeats = measures[0].repeats
        middle = f" (median {number(board, metric, median(repeats))})" if repeats else ""
        return Cell(number(board, metric, measures[0].value) + middle)
    notes = (members[0].medians or members[0].notes).get("model", {}) if len(members) == 1 else {}
    return Cell(f"{notes[metric]:.3f}" if isinstance(notes.get(metric), int | float) else "not measured")
