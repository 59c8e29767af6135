"""Reports in the terminal. Everything is passed as `Text`, which rich never reads as markup."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from harness.reports.cells import Cell, Table, printable

TONE_STYLES = {"good": "green", "bad": "red", None: ""}
PIPED_WIDTH = 160
GAP = 2


@dataclass(frozen=True)
class Column:
    header: str
    cells: list[Text]
    numeric: bool

    @property
    def width(self) -> int:
        """A header may wrap between its words."""
        words = [Text(word) for word in printable(self.header).split()]
        return max((text.cell_len for text in (*words, *self.cells)), default=0)


def open_console(stderr: bool = False) -> Console:
    console = Console(stderr=stderr, highlight=False)
    if not console.is_terminal:
        console.width = max(console.width, PIPED_WIDTH)
    return console


def say(console: Console, text: str, style: str = "") -> None:
    # A log keeps each message on one line, for grep; a screen breaks it between words.
    console.print(Text(printable(text), style), soft_wrap=not console.is_terminal)


def show_table(console: Console, shown: Table) -> None:
    console.print()
    say(console, shown.title, "bold")
    if shown.note:
        say(console, shown.note, "dim")
    for place, block in enumerate(_blocks(_fitted(shown, console.width), console.width)):
        if place:
            console.print()
        console.print(_grid(block, console.width))


def _fitted(shown: Table, width: int) -> list[Column]:
    """The columns, with short words and without the optional ones where the screen is too narrow."""
    columns = _columns(shown, short=False)
    if _width(columns) > width:
        columns = _columns(shown, short=True)
    for header in shown.optional:
        if _width(columns) > width:
            columns = [column for column in columns if column.header != header]
    return columns


def _blocks(columns: list[Column], width: int) -> Iterator[list[Column]]:
    """A wide grid of numbers goes on in further blocks, each led by the names of the rows."""
    names, *others = columns
    block = [names]
    for column in others:
        divisible = not names.numeric and block[-1].numeric and column.numeric
        if divisible and _width([*block, column]) > width:
            yield block
            block = [names]
        block.append(column)
    yield block


def _grid(columns: list[Column], width: int) -> RichTable:
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    headers = sum(max(len(column.header) - column.width, 0) for column in columns)
    tight = _width(columns) + headers > width
    for column in columns:
        grid.add_column(
            Text(printable(column.header)),
            justify="right" if column.numeric else "left",
            overflow="fold",
            # Text wraps to make room, and a number never does.
            width=column.width if column.numeric and tight else None,
        )
    for row in zip(*(column.cells for column in columns), strict=True):
        grid.add_row(*row)
    return grid


def _columns(shown: Table, short: bool) -> list[Column]:
    return [
        Column(header, [_text(row[place], short) for row in shown.rows], numeric)
        for place, (header, numeric) in enumerate(zip(shown.headers, shown.numeric, strict=True))
    ]


def _text(cell: Cell, short: bool) -> Text:
    text = cell.short if short and cell.short else cell.text
    return Text(printable(text), TONE_STYLES[cell.tone] or ("bold" if cell.strong else ""))


def _width(columns: list[Column]) -> int:
    return sum(column.width + GAP for column in columns) - GAP
