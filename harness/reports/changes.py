"""What differs between two leaderboards."""

from dataclasses import dataclass
from typing import Any

from harness.ranking.leaderboard import MAIN, Leaderboard, Standing


@dataclass(frozen=True)
class Move:
    """An entrant that both leaderboards rank. Places count only such entrants, so a newcomer moves nobody."""

    old: Standing
    new: Standing
    old_place: int
    new_place: int

    def change(self, metric: str) -> float | None:
        if metric not in self.old.metrics or metric not in self.new.metrics:
            return None
        # To the places that a leaderboard stores, so that a fall of 0.01 is not more than 0.01.
        return round(self.new.metrics[metric].value - self.old.metrics[metric].value, 6)

    @property
    def gain(self) -> float:
        return self.change(MAIN) or 0.0

    @property
    def verdicts(self) -> tuple[str | None, str | None]:
        return self.old.metrics[MAIN].verdict, self.new.metrics[MAIN].verdict


@dataclass(frozen=True)
class Changes:
    old: Leaderboard
    new: Leaderboard
    metrics: list[str]
    """PR-AUC, and the metrics of prevented loss."""
    arrived: list[Standing]
    """Those that are new, and those that are ranked for the first time."""
    moved: list[Move]
    """Those whose figures or verdict changed, from the largest change in PR-AUC down."""
    steady: list[Move]
    stopped: list[Standing]
    """Skipped, failed or timed out, as they were not before."""
    gone: list[Standing]
    not_run: list[Standing]
    """Left out of a narrowed run, which says nothing about them."""

    def regressions(self, largest_drop: float) -> dict[str, str]:
        """By entrant, what became of each that has lost its rank, or more PR-AUC than this."""
        ranked = {each.id for each in self.old.ranked}
        return (
            {each.id: each.status for each in self.stopped if each.id in ranked}
            | {each.id: "gone" for each in self.gone if each.id in ranked}
            | {move.new.id: f"PR-AUC {move.gain:+g}" for move in self.moved if -move.gain > largest_drop}
        )

    @property
    def mismatch(self) -> str | None:
        """Why the two sets of figures are not measurements of the same thing, if they are not."""
        old, new = self.old, self.new
        if old.dataset.checksum != new.dataset.checksum:
            return f"The data differ ({_differences(_data(old), _data(new))})"
        if old.split.checksum != new.split.checksum:
            return f"The folds differ ({_differences(_folds(old), _folds(new))})"
        return None

    @property
    def cautions(self) -> list[str]:
        """What else may explain a change."""
        old, new, found = self.old, self.new, []
        if self.mismatch:
            found.append(f"{self.mismatch}, so a change need not come from the entrant.")
        if differences := _differences(_reviews(old), _reviews(new)):
            found.append(f"The reviews differ ({differences}), so PL is not comparable.")
        if differences := _differences(_settings(old), _settings(new)):
            found.append(f"The settings differ ({differences}).")
        if differences := _differences(old.versions, new.versions):
            found.append(f"The versions differ ({differences}).")
        return found


def compare(old: Leaderboard, new: Leaderboard) -> Changes:
    before = {each.id: each for each in old.entrants}
    statuses = {each.id: each.status for each in old.entrants}
    after = {each.id: each for each in new.entrants}
    shared = [each for each in new.ranked if statuses.get(each.id) == "ok"]
    was = [each.id for each in old.ranked if each.id in after and after[each.id].status == "ok"]
    places = {name: place for place, name in enumerate(was, 1)}
    metrics = [MAIN, *(name for name, facts in new.metrics.items() if facts.in_loss)]
    moved: list[Move] = []
    steady: list[Move] = []
    for place, standing in enumerate(shared, 1):
        move = Move(before[standing.id], standing, places[standing.id], place)
        changed = any(map(move.change, metrics)) or len(set(move.verdicts)) > 1
        (moved if changed else steady).append(move)
    absent = [each for each in old.entrants if each.id not in after]
    # The same options would have entered the same entrants, had they still existed.
    left_out = new.narrowed and new.competition != old.competition
    return Changes(
        old,
        new,
        metrics,
        arrived=[each for each in new.entrants if each.id not in before or _revived(before[each.id], each)],
        moved=sorted(moved, key=lambda move: -abs(move.gain)),
        steady=steady,
        stopped=[each for each in new.entrants if each.id in before and _stopped(before[each.id], each)],
        gone=[] if left_out else absent,
        not_run=absent if left_out else [],
    )


def _revived(old: Standing, new: Standing) -> bool:
    return old.status != "ok" and new.status == "ok"


def _stopped(old: Standing, new: Standing) -> bool:
    return new.status not in ("ok", old.status)


def _data(board: Leaderboard) -> dict[str, Any]:
    data = board.dataset
    return {"name": data.name, "rows": data.rows, "frauds": data.positives, "checksum": data.checksum}


def _folds(board: Leaderboard) -> dict[str, Any]:
    split = board.split
    return {"split": split.summary, "seed": board.seed, "repeats": board.repeats, "checksum": split.checksum}


def _reviews(board: Leaderboard) -> dict[str, Any]:
    return {"k": board.review.k, "period": board.review.every, "unit": board.review.unit}


def _settings(board: Leaderboard) -> dict[str, Any]:
    return {"preset": board.preset, "tuning trials": board.tune, "seed": board.seed}


def _differences(old: dict[str, Any], new: dict[str, Any]) -> str:
    def shown(value: Any) -> str:
        return "not set" if value is None else str(value)

    return "; ".join(
        f"{name} {shown(old.get(name))} → {shown(new.get(name))}"
        for name in old | new
        if old.get(name) != new.get(name)
    )
