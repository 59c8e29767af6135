"""How an entrant and its figures are written in a cell."""

from harness.ranking.leaderboard import Comparison, Leaderboard, Measure, Standing
from harness.reports.cells import Cell, Tone

TONES: dict[str | None, Tone] = {"better": "good", "worse": "bad", "failed": "bad", "timeout": "bad"}
UNCLEAR = "no clear difference"


def number(board: Leaderboard, metric: str, value: float, sign: str = "") -> str:
    decimals = 0 if board.metrics[metric].in_loss or abs(value) >= 1000 else 3
    return f"{value:{sign}z,.{decimals}f}"


def entrant_cell(standing: Standing) -> Cell:
    return Cell(standing.id, code=True, strong=standing.baseline)


def value_cell(board: Leaderboard, metric: str, standing: Standing) -> Cell:
    measure = standing.metrics.get(metric)
    return Cell(number(board, metric, measure.value), measure.value) if measure else Cell("")


def difference_cell(board: Leaderboard, metric: str, found: Measure | Comparison) -> Cell:
    if found.difference is None or found.margin is None:
        return Cell("")
    text = f"{number(board, metric, found.difference, '+')} ± {number(board, metric, found.margin)}"
    return Cell(text, found.difference, tone=TONES.get(found.verdict), margin=found.margin)


def verdict_cell(verdict: str | None) -> Cell:
    """A verdict, or the status of an entrant that has none."""
    short = "unclear" if verdict == UNCLEAR else None
    return Cell(verdict or "", strong=verdict == "better", tone=TONES.get(verdict), short=short)
