"""The tables that every report shows."""

from collections.abc import Sequence
from statistics import mean, median

from harness.ranking.leaderboard import MAIN, Leaderboard, Measure, Standing
from harness.reports.cells import Cell, Table

LEADERS = 10
PERFECT = "perfect queue"


def number(board: Leaderboard, metric: str, value: float, sign: str = "") -> str:
    return (
        f"{value:{sign},.0f}" if board.metrics[metric].in_loss or abs(value) >= 1000 else f"{value:{sign}.3f}"
    )


def entrant_cell(standing: Standing) -> Cell:
    return Cell(standing.id, code=True, strong=standing.baseline)


def value_cell(board: Leaderboard, metric: str, standing: Standing) -> Cell:
    measure = standing.metrics.get(metric)
    return Cell(number(board, metric, measure.value), measure.value) if measure else Cell("")


def _placed(board: Leaderboard, metric: str, leaders: int | None) -> list[tuple[int, Standing]]:
    sign = -1 if board.metrics[metric].higher_is_better else 1
    measured = [each for each in board.ranked if metric in each.metrics]
    ordered = enumerate(sorted(measured, key=lambda each: sign * each.metrics[metric].value), 1)
    return [(place, each) for place, each in ordered if leaders is None or place <= leaders or each.baseline]


def _judged(board: Leaderboard, metric: str, measure: Measure) -> list[Cell]:
    """The interval, the paired difference and the verdict."""
    interval = difference = Cell("")
    if measure.low is not None and measure.high is not None:
        interval = Cell(
            f"{number(board, metric, measure.low)} to {number(board, metric, measure.high)}", measure.low
        )
    if measure.difference is not None and measure.margin is not None:
        text = f"{number(board, metric, measure.difference, '+')} ± {number(board, metric, measure.margin)}"
        difference = Cell(text, measure.difference)
    return [interval, difference, Cell(measure.verdict or "", strong=measure.verdict == "better")]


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
    for place, standing in _placed(board, metric, leaders):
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
    note = f"{facts.summary}. {_capacity(board)}" if facts.in_loss else ""
    return Table(facts.title, headers + ["Repeats: least / median / most"] * spread, rows, note)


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


def matrix_cells(board: Leaderboard) -> tuple[list[str], list[str], dict[tuple[str, str], Standing]]:
    """Samplers, models and their entrants, on the baselines' feature set. All empty where there is no grid."""
    features = next(
        (each.features for each in board.entrants if each.baseline and each.model != "incumbent"), ""
    )
    cells = {(each.sampler, each.model): each for each in board.entrants if each.features == features}
    models = list(dict.fromkeys(model for sampler, model in cells if sampler != "none"))
    samplers = sorted({sampler for sampler, _ in cells}, key=lambda sampler: (sampler != "none", sampler))
    return (samplers, models, cells) if len(models) > 1 and len(samplers) <= 30 else ([], [], {})


def matrix(board: Leaderboard) -> Table:
    samplers, models, cells = matrix_cells(board)

    def cell(standing: Standing | None) -> Cell:
        if standing is None or standing.status != "ok":
            return Cell(standing.status if standing else "")
        measure = standing.metrics[MAIN]
        mark = {"better": " ▲", "worse": " ▽"}.get(measure.verdict or "", "")
        return Cell(f"{measure.value:.3f}{mark}", measure.value, strong=standing.baseline)

    rows = [
        [Cell(sampler, code=True), *(cell(cells.get((sampler, model))) for model in models)]
        for sampler in samplers
    ]
    note = "▲ clearly better and ▽ clearly worse than the stronger baseline."
    return Table("PR-AUC by sampler and model", ["Sampler", *models], rows, note)


def feature_sets(board: Leaderboard) -> Table:
    """What each feature set gives the baseline models."""
    models = [each.model for each in board.entrants if each.baseline and each.model != "incumbent"]
    cells = {(each.features, each.model): each for each in board.ranked if each.sampler == "none"}
    sets = list(dict.fromkeys(features for features, model in cells if model in models))
    rows = [
        [Cell(features, code=True)]
        + [
            value_cell(board, MAIN, cells[features, model]) if (features, model) in cells else Cell("")
            for model in models
        ]
        for features in sets
    ]
    return Table("PR-AUC by feature set", ["Features", *models], rows if len(sets) > 1 else [])


def controls(board: Leaderboard) -> Table:
    rows = [
        [
            entrant_cell(standing),
            Cell(control.against, code=True),
            Cell(board.metrics[metric].title),
            Cell(
                f"{number(board, metric, control.difference, '+')} ± {number(board, metric, control.margin)}"
            ),
            Cell(control.verdict),
        ]
        for standing in board.ranked
        for metric, measure in standing.metrics.items()
        if (control := measure.control)
    ]
    return Table(
        "With and without the challenger", ["With", "Without", "Metric", "Difference", "Verdict"], rows
    )


def incumbent(board: Leaderboard) -> Table:
    if (overlap := board.incumbent) is None:
        return Table("", [], [])
    counts = (overlap.both, overlap.only_incumbent, overlap.only_leader, overlap.neither)
    return Table(
        "Frauds that reach review",
        ["Under both", "Only the incumbent", "Only the leader", "Under neither"],
        [[Cell(f"{count:,.1f}".removesuffix(".0"), count) for count in counts]],
        f"The leader is {overlap.leader}. Tied scores share the last reviews, which can make fractions.",
    )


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
    return Table(heading, ["Entrant", "Figure", "Here", "Published"], rows)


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


def setbacks(board: Leaderboard, statuses: Sequence[str], heading: str) -> Table:
    listed = [each for each in board.entrants if each.status in statuses]
    rows = [[entrant_cell(each), Cell(each.status), Cell(each.reason or "")] for each in listed]
    return Table(heading, ["Entrant", "Status", "Reason"], rows)


def everything(board: Leaderboard) -> Table:
    rows = [
        [
            Cell(str(place), place),
            entrant_cell(standing),
            Cell(standing.metrics[MAIN].verdict or ""),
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
