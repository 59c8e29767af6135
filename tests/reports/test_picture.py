from xml.etree import ElementTree

import pytest

from harness.reports.picture import picture
from tests.reports.boards import FOREST, LIGHTGBM, board, board_saying, large_board
from tests.reports.reading import HOSTILE


def parsed(given):
    return ElementTree.fromstring(picture(given).encode())


def test_it_shows_the_leaders_and_both_baselines():
    given = large_board()
    names = [row[1].text for row in parsed(given).findall("{*}g")]
    assert names == [*(each.id for each in given.entrants[:8]), LIGHTGBM, FOREST]
    assert len(picture(given)) < 10_000


def test_dots_and_intervals_lie_where_the_axis_says():
    drawn = parsed(board({LIGHTGBM: 0.8, FOREST: 0.7}))
    ticks = {float(each.text): float(each.get("x")) for each in drawn.findall("{*}text[@text-anchor]")}

    def value_at(x):
        return pytest.approx(0.7 + 0.1 * (float(x) - ticks[0.7]) / (ticks[0.8] - ticks[0.7]), abs=1e-3)

    row = drawn.find("{*}g")
    low, high = row.find("{*}path").get("d").removeprefix("M").split(" 0H")
    assert [value_at(x) for x in (low, row.find("{*}circle").get("cx"), high)] == [0.77, 0.8, 0.825]


@pytest.mark.parametrize("text", [*HOSTILE, "\x00\x1b\ufffe\udcff"])
def test_hostile_text_stays_text(text):
    drawn, harmless = parsed(board_saying(text)), parsed(board_saying("harmless"))
    assert [each.tag for each in drawn.iter()] == [each.tag for each in harmless.iter()]
    assert (text if text.isprintable() else ascii(text)[1:-1]) in drawn.find("{*}desc").text


def test_with_no_result_it_says_so():
    assert "No entrant finished" in parsed(board({LIGHTGBM: ("failed", "")})).findall("{*}text")[-1].text
