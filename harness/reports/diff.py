"""The changes between two leaderboards, as Markdown that fits in a pull-request comment."""

from dataclasses import replace

from harness.ranking.leaderboard import MAIN, Standing
from harness.reports import sentences
from harness.reports.cells import Cell, Table, shortened
from harness.reports.changes import Changes, Move
from harness.reports.figures import difference_cell, entrant_cell, number, value_cell, verdict_cell
from harness.reports.markdown import escape, folded, paragraph, table

COMMENT_BYTES = 60_000  # GitHub takes 65,536 characters, and a workflow may add a line.
OPEN_ROWS = 15
MOST_ROWS = 256
LONGEST_CELL = 200
LONGEST_SENTENCE = 600
MOST_WARNINGS = 5


def diff(changes: Changes, largest_drop: float | None = None) -> str:
    """With `largest_drop`, it also lists the regressions."""
    board = changes.new
    warnings = [each for each in board.warnings if each not in changes.old.warnings][:MOST_WARNINGS]
    opening = [
        f"## Changes in {escape(sentences.title(board))}",
        f"**{_summary(changes)}**",
        *(f"> {_sentence(each)}" for each in (*changes.cautions, *warnings)),
        _sentence(sentences.answer(board)),
    ]
    tables = [_regressions(changes, largest_drop), _arrived(changes), _stopped(changes)]
    tables += [_moved(changes), _gone(changes)]
    rows = MOST_ROWS
    while True:
        sections = [_section(shown, rows) for shown in tables if shown.rows]
        text = "\n\n".join([*opening, *sections, _sentence(sentences.basis(board))]) + "\n"
        if len(text.encode()) <= COMMENT_BYTES or rows == 1:
            return text
        rows //= 2


def _summary(changes: Changes) -> str:
    counts = {
        "new": len(changes.arrived),
        "changed": len(changes.moved),
        "without a result": len(changes.stopped),
        "gone": len(changes.gone),
    }
    found = [f"{count:,} {what}" for what, count in counts.items() if count]
    found += [f"{len(changes.steady):,} unchanged"] * bool(found and changes.steady)
    summary = f"Entrants: {', '.join(found)}." if found else "No entrant changed."
    if changes.not_run:
        summary += f" This narrowed run left out {sentences.counted(len(changes.not_run), 'other')}."
    return summary


def _sentence(text: str) -> str:
    return paragraph(shortened(text, LONGEST_SENTENCE))


def _section(shown: Table, most: int) -> str:
    rows = shown.rows[:most]
    parts = [f"### {shown.title}", table(replace(shown, rows=rows[:OPEN_ROWS]), LONGEST_CELL)]
    if rest := rows[OPEN_ROWS:]:
        parts.append(folded(f"{len(rest)} more", table(replace(shown, rows=rest, note=""), LONGEST_CELL)))
    if unlisted := len(shown.rows) - len(rows):
        parts.append(f"Another {unlisted:,} do not fit in a comment.")
    return "\n\n".join(parts)


def _regressions(changes: Changes, largest_drop: float | None) -> Table:
    if largest_drop is None or changes.mismatch:
        return Table("", [], [])
    rows = [[Cell(name, code=True), Cell(what)] for name, what in changes.regressions(largest_drop).items()]
    note = f"These lost their result, or more than {largest_drop:g} of PR-AUC."
    return Table("Regressions", ["Entrant", "Change"], rows, note)


def _arrived(changes: Changes) -> Table:
    board = changes.new
    places = {each.id: place for place, each in enumerate(board.ranked, 1)}
    controlled = any(each.metrics[MAIN].control for each in changes.arrived if each.status == "ok")
    rows = []
    for standing in changes.arrived:
        measure, place = standing.metrics.get(MAIN), places.get(standing.id)
        row = [Cell(str(place or ""), place), entrant_cell(standing)]
        row += [value_cell(board, metric, standing) for metric in changes.metrics]
        if measure is None:
            row += [Cell(""), _setback(standing)]
        else:
            row += [difference_cell(board, MAIN, measure), verdict_cell(measure.verdict)]
        if control := measure and measure.control:
            row.append(Cell(f"{difference_cell(board, MAIN, control).text}, {control.verdict}"))
        elif controlled:
            row.append(Cell(""))
        rows.append(row)
    headers = ["#", "Entrant", *_titles(changes), "PR-AUC against baseline", "Verdict"]
    return Table("New", headers + ["Against the same model without it"] * controlled, rows)


def _moved(changes: Changes) -> Table:
    rows = [
        [
            entrant_cell(move.new),
            Cell(_from_to(move.old_place, move.new_place), move.new_place),
            *(_changed(changes, metric, move) for metric in changes.metrics),
            Cell(_from_to(*move.verdicts)),
        ]
        for move in changes.moved
    ]
    notes = ["Each figure is the new one, with its change."]
    if not len(changes.old.ranked) == len(changes.new.ranked) == len(changes.moved) + len(changes.steady):
        notes.append("Places count only the entrants that both leaderboards rank.")
    if displaced := sum(move.old_place != move.new_place for move in changes.steady):
        notes.append(f"{sentences.counted(displaced, 'other')} moved with no change in figures.")
    return Table("Changed", ["Entrant", "Place", *_titles(changes), "Verdict"], rows, " ".join(notes))


def _stopped(changes: Changes) -> Table:
    before = {each.id: each for each in changes.old.entrants}
    rows = [[entrant_cell(each), _had(changes, before[each.id]), _setback(each)] for each in changes.stopped]
    return Table("Without a result", ["Entrant", "PR-AUC before", "Now"], rows)


def _gone(changes: Changes) -> Table:
    rows = [[entrant_cell(each), _had(changes, each)] for each in changes.gone]
    return Table("Gone", ["Entrant", "PR-AUC before"], rows)


def _changed(changes: Changes, metric: str, move: Move) -> Cell:
    cell, change = value_cell(changes.new, metric, move.new), move.change(metric)
    if not change:
        return cell
    shown = number(changes.new, metric, change, "+")
    if not shown.strip("+0."):  # Too small for the usual places.
        shown = f"{change:+f}".rstrip("0")
    return replace(cell, text=f"{cell.text} ({shown})")


def _had(changes: Changes, standing: Standing) -> Cell:
    return value_cell(changes.old, MAIN, standing) if standing.status == "ok" else Cell(standing.status)


def _setback(standing: Standing) -> Cell:
    return Cell(": ".join(filter(None, (standing.status, standing.reason))))


def _from_to(old: object, new: object) -> str:
    return str(new) if old == new else f"{old} → {new}"


def _titles(changes: Changes) -> list[str]:
    return [changes.new.metrics[metric].title for metric in changes.metrics]
