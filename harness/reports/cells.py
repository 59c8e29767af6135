"""Tables of plain text, which each renderer escapes in its own way."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None
    """What a sortable table orders by."""
    code: bool = False
    strong: bool = False


@dataclass(frozen=True)
class Table:
    title: str
    headers: list[str]
    rows: list[list[Cell]]
    note: str = ""


def printable(text: str) -> str:
    """Control characters spelt out, so that users' text cannot move a cursor or break a table."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
