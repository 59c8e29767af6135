"""Tables that rank entrants, and that set one against another."""

from statistics import median

from harness.ranking.leaderboard import Leaderboard, Measure, Standing
from harness.reports.cells import Cell, Table
from harness.reports.figures import difference_cell, entrant_cell, number, verdict_cell

LEADERS = 10
PERFECT = "perfect queue"
REPEATS = "Repeats: least / median / most"


def placed(board: Leaderboard, metric: str, leaders: int | None) -> list[tuple[int, Standing]]:
    sign = -1 if board.metrics[metric].higher_is_better else 1
    measured = [each for each in board.ranked if metric in each.metrics]
    ordered = enumerate(sorted(measured, key=lambda each: sign * each.metrics[metric].value), 1)
    return [(place, each) for place, each in ordered if leaders is None or place <= leaders or each.baseline]


def _judged(board: Leaderboard, metric: str, measure: Measure) -> list[Cell]:
    """The interval, the paired difference and the verdict."""
    interval = Cell("")
    if measure.low is not None and measure.high is not None:
        interval = Cell(
            f"{number(board, metric, measure.low)} to {number(board, metric, measure.high)}", measure.low
        )
    return [interval, difference_cell(board, metric, measure), verdict_cell(measure.verdict)]


def ranking(board: Leaderboard, metric: str, leaders: int | None = LEADERS) -> Table:
    """The leaders and the baselines by one metric."""
    facts = board.metrics[metric]
    perfect = next(
        (each.references[PERFECT] for each in board.metrics.values() if PERFECT in each.references), 0
    )
    shares, spread = facts.in_loss and perfect > 0, board.repeats > 1

    def valued(value: float) -> list[Cell]:
        return [
            Cell(number(board, metric, value), value),
            *([Cell(f"{value / perfect:.0%}", value)] if shares else []),
        ]

    rows = []
    for place, standing in placed(board, metric, leaders):
        measure = standing.metrics[metric]
        row = [
            Cell(str(place), place),
            entrant_cell(standing),
            *valued(measure.value),
            *_judged(board, metric, measure),
        ]
        if measure.repeats:
            low, middle, high = (number(board, metric, pick(measure.repeats)) for pick in (min, median, max))
            row.append(Cell(f"{low} / {middle} / {high}", median(measure.repeats)))
        rows.append(row)
    for name, value in facts.references.items():
        rows.append([Cell(""), Cell(name), *valued(value), *[Cell("")] * (3 + spread)])
    headers = [
        "#",
        "Entrant",
        facts.title,
        *["Of perfect"] * shares,
        "95% interval",
        "Against baseline",
        "Verdict",
    ]
    notes = [f"{facts.summary}. {_capacity(board)}"] * facts.in_loss
    if any(row[headers.index("Against baseline")].text for row in rows):
        notes.append(f"Differences are from {facts.baseline}.")
    return Table(
        facts.title,
        headers + [REPEATS] * spread,
        rows,
        " ".join(notes),
        optional=(REPEATS, "Of perfect", "95% interval"),
    )


def _capacity(board: Leaderboard) -> str:
    review = board.review
    k = f"k = {review.k}" if review.k else "k is the training fraud rate"
    period = f" every {review.every}" if review.every else ""
    cases = "cases" if review.unit == "row" else f"cases, each one {review.unit} in one period"
    return (
        f"{review.reviews:,.0f} reviews of {review.cases:,} {cases} ({k}{period}), "
        f"in {'money' if review.in_money else 'cases caught, since the data has no amounts'}."
    )


def rankings(board: Leaderboard, leaders: int | None = LEADERS) -> list[Table]:
    """One for each metric that has intervals."""
    judged = {name for each in board.ranked for name, measure in each.metrics.items() if measure.verdict}
    return [ranking(board, metric, leaders) for metric in board.metrics if metric in judged]


def controls(board: Leaderboard) -> Table:
    rows = [
        [
            entrant_cell(standing),
            Cell(control.against, code=True),
            Cell(board.metrics[metric].title),
            difference_cell(board, metric, control),
            verdict_cell(control.verdict),
        ]
        for standing in board.ranked
        for metric, measure in standing.metrics.items()
        if (control := measure.control)
    ]
    headers = ["With", "Without", "Metric", "Difference", "Verdict"]
    return Table("With and without the challenger", headers, rows, optional=("Without",))


def incumbent(board: Leaderboard) -> Table:
    if (overlap := board.incumbent) is None:
        return Table("", [], [])
    counts = (overlap.both, overlap.only_incumbent, overlap.only_leader, overlap.neither)
    return Table(
        "Frauds that reach review",
        ["Under both", "Only the incumbent", "Only the model", "Under neither"],
        [[Cell(f"{count:,.1f}".removesuffix(".0"), count) for count in counts]],
        f"The incumbent beside the best model, {overlap.leader}. "
        "Tied scores share the last reviews, which can make fractions.",
    )
