"""The leaderboard as one HTML file, which needs no network."""

from dataclasses import dataclass

from harness.ranking.leaderboard import MAIN, Leaderboard
from harness.reports import charts, sentences, tables
from harness.reports.axes import Axis
from harness.reports.cells import Table
from harness.reports.notes import NOTES_NOTE, part_notes
from harness.reports.templating import render


@dataclass(frozen=True)
class Sheet:
    """A table as the page shows it."""

    table: Table
    hidden: list[bool]
    """For each row, whether it waits until the reader asks for all."""
    differences: int | None
    """The column whose differences are also drawn, on `axis`. Those of several metrics share none."""
    axis: Axis | None

    @property
    def labels(self) -> dict[float, str]:
        """Zero and every second tick from it, since the column is narrow."""
        ticks = list(self.axis.ticks.items()) if self.axis else []
        first = sum(tick < 0 for tick, _ in ticks) % 2
        return dict(ticks[first::2] if len(ticks) > 3 else ticks)

    @property
    def is_heat_map(self) -> bool:
        return any(cell.shade is not None for row in self.table.rows for cell in row)


def page(board: Leaderboard) -> str:
    pairs = zip(tables.main_tables(board, None), tables.main_tables(board), strict=True)
    sheets = [_sheet(whole, brief) for whole, brief in pairs]
    titles = [sheet.table.title for sheet in sheets]
    opening = titles.index(board.metrics[MAIN].title) + 1 if board.ranked else 0
    return render(
        "page.html",
        board=board,
        sentences=sentences,
        charts=charts,
        opening=sheets[:opening],
        plots=[*charts.metric_curves(board), *filter(None, [charts.cost(board)])],
        importance=charts.importance(board),
        following=sheets[opening:],
        parts=sorted(part_notes(board), key=lambda each: (not each.bars, not each.curves)),
        parts_note=NOTES_NOTE,
        details=[_sheet(table, table) for table in tables.detail_tables(board)],
    )


def _sheet(whole: Table, brief: Table) -> Sheet:
    shown = set(map(tuple, brief.rows))
    hidden = [tuple(row) not in shown for row in whole.rows]
    # Scaled to the leaders: one hopeless entrant would squeeze all their intervals into a dot.
    spans = [
        (column, cell.value + side * cell.margin)
        for row in brief.rows
        for column, cell in enumerate(row)
        for side in (-1, 1)
        if cell.value is not None and cell.margin is not None
    ]
    if not spans or "Metric" in whole.headers:
        return Sheet(whole, hidden, None, None)
    return Sheet(whole, hidden, spans[0][0], Axis.covering([0.0, *(end for _, end in spans)], steps=4))
