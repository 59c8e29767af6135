"""What fitted parts noted, sorted by its shape alone: a list of numbers is a curve, a dict of them is bars."""

import json
from dataclasses import dataclass
from typing import Any

from harness.ranking.leaderboard import Leaderboard, Standing
from harness.reports.cells import Cell, Table

IMPORTANCE = "importance"
NOTES_NOTE = "Each part is shown once, as fitted on the first fold of its best entrant."


@dataclass(frozen=True)
class PartNotes:
    part: str
    entrant: str
    facts: dict[str, str]
    curves: dict[str, list[tuple[int, float]]]
    """Points numbered from 1, without those that are not finite."""
    bars: dict[str, dict[str, float]]
    """The largest first."""


def part_notes(board: Leaderboard) -> list[PartNotes]:
    found: dict[str, PartNotes] = {}
    for standing in board.ranked:
        for key, notes in standing.notes.items():
            if key != IMPORTANCE and (part := _part(standing, key)) not in found:
                found[part] = _by_shape(part, standing.id, notes)
    return list(found.values())


def notes_table(board: Leaderboard) -> Table:
    rows = []
    for each in part_notes(board):
        curves = {
            name: f"{plain(points[0][1])} to {plain(points[-1][1])}, over {len(points):,} points"
            for name, points in each.curves.items()
        }
        bars = {
            name: ", ".join(f"{label} ({plain(value)})" for label, value in values.items())
            for name, values in each.bars.items()
        }
        rows += [
            [Cell(each.part), Cell(name), Cell(text)] for name, text in (each.facts | curves | bars).items()
        ]
    return Table("What the plugins noted", ["Part", "Note", "Value"], rows, NOTES_NOTE)


def plain(value: Any) -> str:
    if _is_number(value):
        return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _part(standing: Standing, key: str) -> str:
    names = {"sampler": standing.sampler, "model": standing.model, "tuning": f"of {standing.model}"}
    return f"{key} {names[key]}" if key in names else key


def _by_shape(part: str, entrant: str, notes: dict[str, Any]) -> PartNotes:
    found = PartNotes(part, entrant, {}, {}, {})
    for name, value in notes.items():
        if isinstance(value, list) and _count_numbers(value) > 1:
            found.curves[name] = [(place, each) for place, each in enumerate(value, 1) if each is not None]
        elif isinstance(value, dict) and _count_numbers(list(value.values())):
            known = [(label, each) for label, each in value.items() if each is not None]
            found.bars[name] = dict(sorted(known, key=lambda bar: -abs(bar[1])))
        else:
            found.facts[name] = plain(value)
    return found


def _count_numbers(values: list[Any]) -> int:
    """0 if anything else is among them, but for None, which stands for a number that is not finite."""
    known = [each for each in values if each is not None]
    return len(known) if all(map(_is_number, known)) else 0


def _is_number(value: Any) -> bool:
    # The bound leaves room for the arithmetic of an axis.
    return type(value) in (int, float) and abs(value) < 1e300
