"""Tables of plain text, which each renderer escapes in its own way."""

from dataclasses import dataclass
from typing import Literal

Tone = Literal["good", "bad"]


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None
    """What a sortable table orders by."""
    code: bool = False
    strong: bool = False
    tone: Tone | None = None
    short: str | None = None
    """The text for a narrow terminal."""
    margin: float | None = None
    """Makes `value` a difference, give or take this, which a page draws."""
    shade: float | None = None
    """The colour in a heat map, from -1 to 1."""


@dataclass(frozen=True)
class Table:
    title: str
    headers: list[str]
    rows: list[list[Cell]]
    note: str = ""
    optional: tuple[str, ...] = ()
    """The columns that a narrow terminal leaves out, the first to go first."""

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers."""
        return [any(row[place].value is not None for row in self.rows) for place in range(len(self.headers))]


def printable(text: str) -> str:
    """Control characters spelt out, so that users' text cannot move a cursor or break a table."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
