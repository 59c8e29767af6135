"""The page's charts as values, which the templates draw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

from harness.ranking.leaderboard import MAIN, Leaderboard, Standing
from harness.reports.axes import Axis
from harness.reports.figures import TONES, number
from harness.reports.notes import IMPORTANCE, plain
from harness.reports.sentences import counted

MOST_POINTS = 200
MOST_BARS = 30
ALL_TAGGED_UP_TO = 8
COLOURS = 5  # The style sheet has this many for entrants, and three for baselines.

Point = tuple[float, float]


@dataclass(frozen=True)
class Line:
    label: str
    points: Sequence[Point]
    style: str = "entrant-0"


@dataclass(frozen=True)
class Dot:
    point: Point
    label: str
    style: str
    tag: str = ""
    """Written on the dot, and explained in the legend."""


@dataclass(frozen=True)
class Plot:
    title: str
    x: Axis
    y: Axis
    lines: list[Line]
    dots: list[Dot] = field(default_factory=list)
    note: str = ""
    mark: float | None = None
    """Where an upright line crosses the x axis."""


@dataclass(frozen=True)
class Bar:
    label: str
    text: str
    length: float
    """From -1 to 1."""


@dataclass(frozen=True)
class Bars:
    title: str
    bars: list[Bar]
    note: str = ""


def metric_curves(board: Leaderboard) -> list[Plot]:
    """One plot for each metric that has a curve, such as precision against recall."""
    drawn = [each for each in board.ranked if each.curves]
    entrants, baselines = count(), count()
    styles = {
        each.id: f"baseline-{next(baselines)}" if each.baseline else f"entrant-{next(entrants) % COLOURS}"
        for each in drawn
    }
    plots = []
    for metric, facts in board.metrics.items():
        curves = {each.id: each.curves[metric] for each in drawn if len(each.curves.get(metric, ())) == 2}
        lines = [
            Line(name, points, styles[name])
            for name, curve in curves.items()
            if (points := _thinned(list(zip(*curve.values(), strict=False))))
        ]
        if not lines:
            continue
        across, up = curves[lines[0].label]
        x = Axis.covering([0.0, *(x for line in lines for x, _ in line.points)], across)
        y = Axis.covering([0.0, *(y for line in lines for _, y in line.points)], up)
        mark = board.review.reviews if across == "Reviews" else None
        note = f"{facts.title} curves of the leaders and baselines."
        note += f" Dashed upright: the {mark:,.0f} reviews made." if mark else ""
        plots.append(Plot(f"{up} against {across.lower()}", x, y, lines, note=note, mark=mark))
    return plots


def cost(board: Leaderboard) -> Plot | None:
    """Each entrant's PR-AUC against its CPU time, and the line of those that nothing cheaper beats."""
    timed = [
        (place, each, (each.seconds, each.metrics[MAIN].value))
        for place, each in enumerate(board.ranked, 1)
        if each.seconds
    ]
    if not timed:
        return None
    dots, front, cheapest = [], [], math.inf
    for place, standing, point in timed:
        if unbeaten := point[0] < cheapest:
            cheapest = point[0]
            front.append(point)
        label = f"{standing.id}: {number(board, MAIN, point[1])} in {point[0]:,.1f} s"
        tagged = unbeaten or standing.baseline or len(timed) <= ALL_TAGGED_UP_TO
        dots.append(Dot(point, label, verdict_style(standing), str(place) if tagged else ""))
    x = Axis.of_powers((dot.point[0] for dot in dots), "CPU seconds to sample, tune and fit, over all folds")
    # One hopeless entrant would squeeze all the others against the top.
    values = [dot.point[1] for dot in dots]
    floor = values[0] - 2 * (values[0] - values[len(values) * 9 // 10])
    y = Axis.covering((value for value in values if value >= floor), board.metrics[MAIN].title)
    note = "The line joins the entrants that nothing cheaper beats. Numbers are places, and colours are verdicts."
    if below := sum(value < min(y.ticks) for value in values):
        note += f" The lower edge holds {counted(below, 'entrant')} from further down."
    return Plot("Quality against cost", x, y, [Line("", front, "front")], dots, note)


def importance(board: Leaderboard) -> Bars | None:
    """Of the leader, or of the best entrant whose model tells them."""
    standing = next((each for each in board.ranked if IMPORTANCE in each.notes), None)
    if standing is None:
        return None
    which = "the leader" if standing.id == board.ranked[0].id else "the best entrant that tells them"
    shares = standing.notes[IMPORTANCE]
    largest = max(shares.values())
    return Bars(
        "Important features",
        [Bar(name, f"{share:.1%}", share / largest) for name, share in shares.items() if share],
        f"Shares of importance in {which}, {standing.id}, on the first fold.",
    )


def note_curve(title: str, points: Sequence[Point]) -> Plot:
    points = _thinned(points)
    x, y = (Axis.covering(values, steps=4) for values in zip(*points, strict=True))
    return Plot(title, x, y, [Line("", points)])


def note_bars(title: str, values: dict[str, float]) -> Bars:
    """`values` has the largest first."""
    largest = max(map(abs, values.values())) or 1
    bars = [Bar(label, plain(value), value / largest) for label, value in values.items()]
    note = f"The largest {MOST_BARS} of {len(bars):,}." if len(bars) > MOST_BARS else ""
    return Bars(title, bars[:MOST_BARS], note)


def verdict_style(standing: Standing) -> str:
    return "baseline" if standing.baseline else TONES.get(standing.metrics[MAIN].verdict, "level")


def _thinned(points: Sequence[Point]) -> list[Point]:
    """Evenly spaced finite points, with the first and the last among them."""
    finite = [point for point in points if all(map(math.isfinite, point))]
    return finite[: -1 : math.ceil(len(finite) / MOST_POINTS) or 1] + finite[-1:]
