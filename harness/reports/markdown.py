"""The leaderboard as GitHub Markdown, fit for a pull request."""

import html
import re
from urllib.parse import quote

from harness.ranking.leaderboard import Leaderboard
from harness.reports import sentences, tables
from harness.reports.cells import Cell, Table, printable, shortened
from harness.reports.notes import notes_table

LONGEST_CELL = 400  # The JSON and the page hold all of a longer reason or note.


def escape(text: str) -> str:
    """Text that stays text within a line: no markup, link, emoji, mention or reference to an issue."""
    text = re.sub(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text).strip())
    # GitHub finds these in the rendered text, where only a zero-width space breaks them.
    return re.sub(r"@|(?:#|\bGH-)(?=\d)|:(?=//|[\w+-]+:)|www(?=\.)", r"\g<0>&#8203;", text, flags=re.I)


def paragraph(text: str) -> str:
    """Text that also starts a line, and so could begin a heading, a list or a rule."""
    return re.sub(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[#+-])", r"\1\\\2", escape(text))


def code(text: str) -> str:
    # A code span cannot escape what would end it, or end a table's cell.
    return f"`{text}`" if re.fullmatch(r"[\w/+:=.,…-]+", text) else escape(text)


def table(shown: Table, longest_cell: int = LONGEST_CELL) -> str:
    lines = [[escape(shortened(header, longest_cell)) for header in shown.headers]]
    lines.append(["--:" if numeric else "---" for numeric in shown.numeric])
    lines += [[_cell(cell, longest_cell) for cell in row] for row in shown.rows]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return f"{paragraph(shown.note)}\n\n{grid}" if shown.note else grid


def folded(heading: str, body: str) -> str:
    return f"<details>\n<summary>{html.escape(printable(heading))}</summary>\n\n{body}\n\n</details>"


def markdown(board: Leaderboard, picture: str | None = None) -> str:
    """`picture` is the name of the SVG file beside this one."""
    parts = [f"# {escape(sentences.title(board))}", f"**{escape(sentences.answer(board))}**"]
    parts += [f"> {paragraph(warning)}" for warning in board.warnings]
    parts += [paragraph(text) for text in (board.description, sentences.basis(board)) if text]
    if picture and board.ranked:
        # Where the file is out of reach, as in a comment, this text stands in its place.
        parts.append(
            f"![Chart of the leaders, whose figures are in the PR-AUC table below]({quote(picture)})"
        )
    for shown in tables.main_tables(board):
        parts += [f"## {escape(shown.title)}", table(shown)]
    parts.append("## Details")
    details = [*tables.detail_tables(board), notes_table(board)]
    parts += [folded(shown.title, table(shown)) for shown in details if shown.rows]
    method = "\n".join(f"- {paragraph(line)}" for line in sentences.method(board))
    return "\n\n".join([*parts, folded("Data and method", method)]) + "\n"


def _cell(cell: Cell, longest: int) -> str:
    text = (code if cell.code else escape)(shortened(cell.text, longest))
    return f"**{text}**" if cell.strong and text else text
