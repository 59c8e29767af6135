"""The leaderboard as GitHub Markdown, fit for a pull request."""

import html
import re

from harness.ranking.leaderboard import Leaderboard
from harness.reports import sentences, tables
from harness.reports.cells import Cell, Table, printable


def escape(text: str) -> str:
    """Text that stays text: no markup, link, mention or reference to an issue."""
    text = re.sub(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])|^[#+-](?= )", r"\\\g<0>", printable(text))
    return re.sub(r"@|#(?=\d)|:(?=//)|www(?=\.)", r"\g<0>&#8203;", text)


def code(text: str) -> str:
    # A code span cannot escape what would end it, or end a table's cell.
    return f"`{text}`" if re.fullmatch(r"[\w/+:=.,-]+", text) else escape(text)


def table(shown: Table) -> str:
    numeric = [any(cell.value is not None for cell in column) for column in zip(*shown.rows, strict=True)]
    lines = [map(escape, shown.headers), ("--:" if right else "---" for right in numeric)]
    lines += [map(_cell, row) for row in shown.rows]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return f"{escape(shown.note)}\n\n{grid}" if shown.note else grid


def folded(heading: str, body: str) -> str:
    return f"<details>\n<summary>{html.escape(printable(heading))}</summary>\n\n{body}\n\n</details>"


def markdown(board: Leaderboard) -> str:
    parts = [f"# {escape(sentences.title(board))}", f"**{escape(sentences.answer(board))}**"]
    parts += [f"> {escape(warning)}" for warning in board.warnings]
    parts += [escape(text) for text in (board.description, sentences.basis(board)) if text]
    for shown in tables.main_tables(board):
        parts += [f"## {escape(shown.title)}", table(shown)]
    parts.append("## Details")
    parts += [folded(shown.title, table(shown)) for shown in tables.detail_tables(board)]
    parts.append(
        folded("Data and method", "\n".join(f"- {escape(line)}" for line in sentences.method(board)))
    )
    return "\n\n".join(parts) + "\n"


def _cell(cell: Cell) -> str:
    text = code(cell.text) if cell.code else escape(cell.text)
    return f"**{text}**" if cell.strong and text else text
