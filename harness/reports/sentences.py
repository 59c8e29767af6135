"""What every report says in words: the answer, and what it rests on."""

from harness.ranking.leaderboard import MAIN, Leaderboard, Standing


def title(board: Leaderboard) -> str:
    return board.name + (" (simulated data)" if board.dataset.simulated else "")


def answer(board: Leaderboard) -> str:
    if not board.ranked:
        return "No entrant finished."
    leader, stronger = board.ranked[0], board.metrics[MAIN].baseline
    best = f"{leader.id} leads with a PR-AUC of {leader.metrics[MAIN].value:.3f}"
    if stronger is None:
        return f"{best}. No baseline could run, so there are no verdicts."
    baseline = f"the stronger baseline, {stronger} ({board[stronger].metrics[MAIN].value:.3f})"
    rivals = [each for each in board.ranked if each.metrics[MAIN].difference is not None]
    if not rivals:
        return f"{best}. Only baselines were ranked."
    if board.challenger:
        return _challenger_answer(rivals[0], baseline)
    verdicts = [each.metrics[MAIN].verdict for each in rivals]
    if "no verdict" in verdicts:
        return f"{best}. There are too few independent frauds to say whether any entrant beats {baseline}."
    better, worse = verdicts.count("better"), verdicts.count("worse")
    if len(rivals) == 1:
        return f"{best}. {'It' if leader is rivals[0] else rivals[0].id} {_is(verdicts[0])} {baseline}."
    return (
        f"{best}. Of {len(rivals)} challengers, {better or 'none'} {'are' if better > 1 else 'is'} clearly better "
        f"than {baseline}, and {worse or 'none'} {'are' if worse > 1 else 'is'} clearly worse."
    )


def _is(verdict: str | None) -> str:
    return {
        "better": "is clearly better than",
        "worse": "is clearly worse than",
        "no verdict": "has too few independent frauds for a verdict against",
    }.get(verdict or "", "shows no clear difference from")


def _challenger_answer(best: Standing, baseline: str) -> str:
    measure = best.metrics[MAIN]
    text = (
        f"The challenger {best.id} has a PR-AUC of {measure.value:.3f} and {_is(measure.verdict)} {baseline}."
    )
    if control := measure.control:
        text += f" It {_is(control.verdict)} the same model without it ({control.difference:+.3f})."
    return text


def basis(board: Leaderboard) -> str:
    data = board.dataset
    repeats = f", {board.repeats} repeats" if board.repeats > 1 else ""
    tuning = f", {board.tune} tuning trials for each model with a search space" if board.tune else ""
    return (
        f"{data.name}{' (simulated)' if data.simulated else ''}: {data.rows:,} rows, {data.positives:,} frauds. "
        f"Split: {board.split.summary}. Preset {board.preset}, seed {board.seed}{repeats}{tuning}."
    )


def method(board: Leaderboard) -> list[str]:
    data = board.dataset
    return [
        *board.findings,
        f"Input columns: {', '.join(data.columns) or 'none'}.",
        "Roles: " + "; ".join(f"{role} {', '.join(columns)}" for role, columns in data.roles.items()) + ".",
        f"Intervals come from bootstrap draws by {' or by '.join(board.split.fraud_units)}"
        f"{', whichever is wider' * (len(board.split.fraud_units) > 1)}, and leave out retraining noise. "
        "Differences are paired with the stronger baseline, and their margins allow for the number of entrants.",
        *([f"Data: {data.citation.rstrip('.')}."] if data.citation else []),
        f"Data checksum {data.checksum}, folds checksum {board.split.checksum}.",
        "Versions: " + ", ".join(f"{name} {version}" for name, version in board.versions.items()) + ".",
    ]
