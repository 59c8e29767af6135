"""Reports in the terminal. Everything is passed as `Text`, which rich never reads as markup."""

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from harness.reports.cells import Table, printable

VERDICT_STYLES = {"better": "green", "worse": "red", "failed": "red", "timeout": "red"}
PIPED_WIDTH = 160


def open_console(stderr: bool = False) -> Console:
    console = Console(stderr=stderr, highlight=False)
    if not console.is_terminal:
        console.width = max(console.width, PIPED_WIDTH)
    return console


def say(console: Console, text: str, style: str = "") -> None:
    console.print(Text(printable(text), style), soft_wrap=True)


def show_table(console: Console, shown: Table) -> None:
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header, column in zip(shown.headers, zip(*shown.rows, strict=True), strict=True):
        numeric = any(cell.value is not None for cell in column)
        grid.add_column(Text(printable(header)), justify="right" if numeric else "left", overflow="fold")
    for row in shown.rows:
        styles = [VERDICT_STYLES.get(cell.text, "bold" if cell.strong else "") for cell in row]
        grid.add_row(*(Text(printable(cell.text), style) for cell, style in zip(row, styles, strict=True)))
    console.print()
    say(console, shown.title, "bold")
    if shown.note:
        say(console, shown.note, "dim")
    console.print(grid)
