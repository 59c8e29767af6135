"""The tables that every report shows, in their order."""

from collections.abc import Sequence
from statistics import mean

from harness.ranking.leaderboard import MAIN, Leaderboard
from harness.reports.cells import Cell, Table
from harness.reports.figures import entrant_cell, value_cell, verdict_cell
from harness.reports.grids import feature_sets, matrix
from harness.reports.published import published
from harness.reports.rankings import LEADERS, controls, incumbent, rankings


def setbacks(board: Leaderboard, statuses: Sequence[str], heading: str) -> Table:
    listed = [each for each in board.entrants if each.status in statuses]
    rows = [[entrant_cell(each), verdict_cell(each.status), Cell(each.reason or "")] for each in listed]
    return Table(heading, ["Entrant", "Status", "Reason"], rows)


def everything(board: Leaderboard) -> Table:
    rows = [
        [
            Cell(str(place), place),
            entrant_cell(standing),
            verdict_cell(standing.metrics[MAIN].verdict),
            *(value_cell(board, metric, standing) for metric in board.metrics),
        ]
        for place, standing in enumerate(board.ranked, 1)
    ]
    titles = [facts.title for facts in board.metrics.values()]
    note = " ".join(f"{facts.title}: {facts.summary}." for facts in board.metrics.values() if facts.summary)
    return Table(
        f"All {len(rows)} ranked entrants, on every metric", ["#", "Entrant", "Verdict", *titles], rows, note
    )


def sampled_rows(board: Leaderboard) -> Table:
    """What each sampler really produced, as the first entrant that shows it saw it."""
    seen: dict[tuple[str, str], dict[str, list[int]]] = {}
    for standing in sorted(board.ranked, key=lambda each: each.id):
        key = (standing.features, standing.sampler)
        # Models that hold rows back, or take legitimate rows alone, see fewer than the sampler made.
        if standing.rows and sum(map(sum, standing.rows.values())) > sum(
            map(sum, seen.get(key, {}).values())
        ):
            seen[key] = standing.rows
    rows = [
        [
            Cell("/".join(key), code=True),
            *(Cell(f"{mean(each):,.0f}", mean(each)) for each in counts.values()),
        ]
        for key, counts in seen.items()
    ]
    return Table(
        "Rows after sampling",
        ["Sampler", "Legitimate", "Fraud", "Synthetic among them"],
        rows,
        "Means over the folds.",
    )


def folds(board: Leaderboard) -> Table:
    timed = board.split.folds[0].span is not None
    rows = [
        [
            Cell(f"{fold.repeat}.{fold.fold}" if board.repeats > 1 else str(fold.fold)),
            *(
                Cell(f"{count:,}", count)
                for count in (fold.train_rows, fold.train_frauds, fold.test_rows, fold.test_frauds)
            ),
            *([Cell(" to ".join(fold.span))] if fold.span else []),
        ]
        for fold in board.split.folds
    ]
    return Table(
        "Folds", ["Fold", "Training rows", "Frauds", "Test rows", "Frauds", *["Test span"] * timed], rows
    )


def main_tables(board: Leaderboard, leaders: int | None = LEADERS) -> list[Table]:
    ranked = rankings(board, leaders)
    failures = setbacks(board, ("failed", "timeout"), "Entrants that did not finish")
    tables = [published(board), *ranked[:1], controls(board), incumbent(board), *ranked[1:]]
    return [table for table in (*tables, matrix(board), feature_sets(board), failures) if table.rows]


def detail_tables(board: Leaderboard) -> list[Table]:
    tables = (
        everything(board),
        setbacks(board, ("skipped",), "Skipped entrants"),
        sampled_rows(board),
        folds(board),
    )
    return [table for table in tables if table.rows]
