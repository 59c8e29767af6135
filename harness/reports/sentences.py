"""What every report says in words: the answer, and what it rests on."""

from harness.ranking.leaderboard import MAIN, Leaderboard, Standing

MOST_COLUMNS = 200


def title(board: Leaderboard) -> str:
    return board.name + (" (simulated data)" if board.dataset.simulated else "")


def answer(board: Leaderboard) -> str:
    if not board.ranked:
        failed, skipped = len(board.failures), len(board.entrants) - len(board.failures)
        counts = [f"{failed} failed or timed out"] * bool(failed)
        counts += [f"{skipped} {'was' if skipped == 1 else 'were'} skipped"] * bool(skipped)
        return f"No entrant finished: {' and '.join(counts)}."
    entered = [each for each in board.entrants if not each.baseline and not _is_control(each)]
    rivals = [each for each in entered if each.status == "ok"]
    if board.challenger and entered and not rivals:
        ending = "did not finish" if any(each.status != "skipped" for each in entered) else "was skipped"
        return f"The challenger {board.challenger} {ending}, so it has no verdict. {_lead(board)}."
    if board.metrics[MAIN].baseline is None:
        said = [f"{_lead(board)}. No baseline finished, so there are no verdicts."]
    elif not rivals:
        said = [f"{_lead(board)}. Only baselines were ranked."]
    else:
        said = [_challenge(board, rivals) if board.challenger else _contest(board, rivals)]
    said += [
        f"The incumbent scores {_value(each)}."
        for each in board.ranked
        if _is_incumbent(each) and each.id != board.metrics[MAIN].baseline
    ]
    if failed := len(board.failures):
        said.append(f"{'One entrant' if failed == 1 else counted(failed, 'entrant')} did not finish.")
    return " ".join(said)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _lead(board: Leaderboard) -> str:
    leader = board.ranked[0]
    name = "The incumbent" if _is_incumbent(leader) else "The baseline " * leader.baseline + leader.id
    return f"{name} leads with a PR-AUC of {_value(leader)}"


def _contest(board: Leaderboard, rivals: list[Standing]) -> str:
    lead, best, verdict = _lead(board), rivals[0], rivals[0].metrics[MAIN].verdict
    if board.ranked[0].baseline:
        if verdict == "no verdict":
            return f"{lead}. There are too few independent frauds for a verdict on any other entrant."
        if len(rivals) == 1:
            return f"{lead}. {best.id} ({_value(best)}) {_is(verdict)} it."
        return f"{lead}. Of the {len(rivals):,} entrants compared with it, {_tally(rivals)}."
    if verdict == "no verdict":
        return f"{lead}. There are too few independent frauds to say whether it beats {_stronger(board)}."
    said = f"{lead}{' and' if verdict == 'better' else ', but'} {_is(verdict)} {_stronger(board)}."
    if len(rivals) > 1:
        against = "incumbent" if _is_incumbent(board[str(board.metrics[MAIN].baseline)]) else "baseline"
        said += f" Of the {len(rivals):,} entrants compared with the {against}, {_tally(rivals)}."
    return said


def _challenge(board: Leaderboard, rivals: list[Standing]) -> str:
    best, measure = rivals[0], rivals[0].metrics[MAIN]
    among = f", the best of its {len(rivals)} entrants," * (len(rivals) > 1)
    said = f"The challenger {best.id}{among} has a PR-AUC of {_value(best)}"
    if measure.verdict == "no verdict":
        return f"{said}. There are too few independent frauds to say whether it beats {_stronger(board)}."
    said += f" and {_is(measure.verdict)} {_stronger(board)}."
    if control := measure.control:
        said += f" It {_is(control.verdict)} the same model without it ({control.difference:+z.3f})."
    return said


def _tally(rivals: list[Standing]) -> str:
    verdicts = [each.metrics[MAIN].verdict for each in rivals]
    counts = {verdict: verdicts.count(verdict) for verdict in ("better", "worse")}
    if not any(counts.values()):
        return "none is clearly better or worse"
    return " and ".join(
        f"{count or 'none'} {'are' if count > 1 else 'is'} clearly {verdict}"
        for verdict, count in counts.items()
    )


def _stronger(board: Leaderboard) -> str:
    baseline = board[str(board.metrics[MAIN].baseline)]
    name = "the incumbent" if _is_incumbent(baseline) else f"the stronger baseline, {baseline.id}"
    return f"{name} ({_value(baseline)})"


def _is(verdict: str | None) -> str:
    return (
        f"is clearly {verdict} than" if verdict in ("better", "worse") else "shows no clear difference from"
    )


def _is_incumbent(standing: Standing) -> bool:
    return standing.baseline and standing.model == "incumbent"


def _is_control(standing: Standing) -> bool:
    return standing.status == "ok" and standing.metrics[MAIN].verdict == "control"


def _value(standing: Standing) -> str:
    return f"{standing.metrics[MAIN].value:.3f}"


def basis(board: Leaderboard) -> str:
    data = board.dataset
    repeats = f", {board.repeats} repeats" if board.repeats > 1 else ""
    tuning = f", {board.tune} tuning trials for each model with a search space" if board.tune else ""
    name = data.name + " (simulated)" * (data.simulated and "simulated" not in data.name)
    return (
        f"Data: {name}, with {data.rows:,} rows and {counted(data.positives, 'fraud')}. "
        f"Split: {board.split.summary}. Preset {board.preset}, seed {board.seed}{repeats}{tuning}."
    )


def method(board: Leaderboard) -> list[str]:
    data = board.dataset
    unlisted = len(data.columns) - MOST_COLUMNS
    more = f", and {unlisted:,} more that the JSON lists" if unlisted > 0 else ""
    return [
        *board.findings,
        f"Input columns: {', '.join(data.columns[:MOST_COLUMNS]) or 'none'}{more}.",
        "Roles: " + "; ".join(f"{role} {', '.join(columns)}" for role, columns in data.roles.items()) + ".",
        f"Intervals come from bootstrap draws by {' or by '.join(board.split.fraud_units)}"
        f"{', whichever is wider' * (len(board.split.fraud_units) > 1)}, and leave out retraining noise. "
        "Differences are paired with the stronger baseline, and their margins allow for the number of entrants.",
        *([f"Source: {data.citation.rstrip('.')}."] if data.citation else []),
        f"Data checksum {data.checksum}, folds checksum {board.split.checksum}.",
        "Versions: " + ", ".join(f"{name} {version}" for name, version in board.versions.items()) + ".",
    ]
