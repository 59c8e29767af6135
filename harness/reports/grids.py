"""PR-AUC laid out by the parts of an entrant."""

import math

from harness.ranking.leaderboard import MAIN, Leaderboard, Standing
from harness.reports.cells import Cell, Table
from harness.reports.figures import number, verdict_cell

MOST_SAMPLERS = 30
MARKS = {"better": "▲ ", "worse": "▽ "}
MARKS_NOTE = "▲ clearly better and ▽ clearly worse than the stronger baseline."
# A fixed scale, so that a colour means the same in every report and a field of equals stays pale.
DARKEST_DIFFERENCE = 0.15


def matrix(board: Leaderboard) -> Table:
    """Samplers by models, on the baselines' feature set. It has no rows where there is no such grid."""
    features = next((each.features for each in _baseline_models(board)), "")
    cells = {(each.sampler, each.model): each for each in board.entrants if each.features == features}
    models = list(dict.fromkeys(model for sampler, model in cells if sampler != "none"))
    samplers = sorted({sampler for sampler, _ in cells}, key=lambda sampler: (sampler != "none", sampler))
    if len(models) < 2 or len(samplers) > MOST_SAMPLERS or not board.ranked:
        samplers = []
    return _grid(board, "PR-AUC by sampler and model", "Sampler", samplers, models, cells)


def feature_sets(board: Leaderboard) -> Table:
    """What each feature set gives the baseline models."""
    models = [each.model for each in _baseline_models(board)]
    cells = {(each.features, each.model): each for each in board.ranked if each.sampler == "none"}
    sets = list(dict.fromkeys(features for features, model in cells if model in models))
    return _grid(board, "PR-AUC by feature set", "Features", sets if len(sets) > 1 else [], models, cells)


def _baseline_models(board: Leaderboard) -> list[Standing]:
    return [each for each in board.entrants if each.baseline and each.model != "incumbent"]


def _grid(
    board: Leaderboard,
    title: str,
    corner: str,
    names: list[str],
    models: list[str],
    cells: dict[tuple[str, str], Standing],
) -> Table:
    if not names:
        return Table(title, [], [])
    stronger = board.metrics[MAIN].baseline
    par = board[stronger].metrics[MAIN].value if stronger else None
    rows = [
        [Cell(name, code=True), *(_cell(board, cells.get((name, model)), par) for model in models)]
        for name in names
    ]
    marked = any(cell.text.startswith(tuple(MARKS.values())) for row in rows for cell in row)
    return Table(title, [corner, *models], rows, MARKS_NOTE * marked)


def _cell(board: Leaderboard, standing: Standing | None, par: float | None) -> Cell:
    """`par` is the stronger baseline's PR-AUC."""
    if standing is None or standing.status != "ok":
        return verdict_cell(standing.status if standing else None)
    measure = standing.metrics[MAIN]
    return Cell(
        MARKS.get(measure.verdict or "", "") + number(board, MAIN, measure.value),
        measure.value,
        strong=standing.baseline,
        shade=None if par is None else _shade(measure.value - par),
    )


def _shade(gain: float) -> float:
    """The power deepens small differences, where most entrants lie."""
    return math.copysign(min(abs(gain) / DARKEST_DIFFERENCE, 1) ** 0.7, gain)
