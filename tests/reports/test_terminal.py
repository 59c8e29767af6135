import io

import pytest
from rich.console import Console

from harness.reports import sentences, tables
from harness.reports.terminal import say, show_table
from tests.reports.boards import FOREST, LIGHTGBM, MODELS, board, board_saying, large_board
from tests.reports.reading import HOSTILE


def screen(given, width):
    console = Console(file=io.StringIO(), width=width, force_terminal=True, color_system=None)
    for table in tables.main_tables(given):
        show_table(console, table)
    say(console, sentences.answer(given))
    return console.file.getvalue()


def line_of(text, *words):
    return next(line.split() for line in text.splitlines() if set(words) <= set(line.split()))


@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_text_stays_text(text):
    assert " ".join(line_of(screen(board_saying(text), 400), "failed")) == f"raw/none/broken failed {text}"


def test_control_characters_never_reach_the_terminal():
    shown = screen(board_saying("\x1b]0;title\x07\r\u202e"), 400)
    assert r"\x1b]0;title\x07\r\u202e" in shown
    assert shown.replace("\n", "").isprintable()


def test_eighty_columns_keep_each_entrant_on_one_line_with_its_verdict():
    shown = screen(large_board(), 80)
    assert max(map(len, shown.splitlines())) <= 80
    assert " ".join(line_of(shown, "raw/borderline-smote/lightgbm")) == (
        "5 raw/borderline-smote/lightgbm 0.854 +0.008 ± 0.020 unclear"
    )


def test_a_wide_screen_shows_every_column():
    assert " ".join(line_of(screen(large_board(), 160), "raw/borderline-smote/lightgbm")) == (
        "5 raw/borderline-smote/lightgbm 0.854 0.824 to 0.879 +0.008 ± 0.020 no clear difference"
    )


def test_a_grid_too_wide_goes_on_in_blocks_and_loses_no_figure():
    given = large_board()
    rows = [line.split() for line in screen(given, 80).splitlines() if line.startswith("adasyn")]
    figures = [word for row in rows for word in row if word.startswith("0.")]
    assert len(rows) == 2
    assert sorted(figures) == sorted(
        f"{given[f'raw/adasyn/{model}'].metrics['pr_auc'].value:.3f}" for model in MODELS
    )


def test_a_long_name_wraps_and_its_figures_do_not():
    shown = screen(board({LIGHTGBM: 0.8, FOREST: 0.7, "raw/none/" + "long" * 30: 0.9}), 80)
    assert max(map(len, shown.splitlines())) <= 80
    assert line_of(shown, "0.900")[2:] == ["0.900", "+0.100", "±", "0.020", "better"]
