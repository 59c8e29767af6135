"""The page and the picture in headless Chromium, which starts once for all these tests."""

import json
import os
import shutil
import subprocess
from html import escape

import pytest

from harness.reports.page import page
from harness.reports.picture import picture
from tests.reports.boards import FOREST, LIGHTGBM, board, board_saying, large_board
from tests.reports.reading import Document

BROWSER = shutil.which("google-chrome") or shutil.which("chromium")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
FLAGS += ["--disable-background-networking", "--disable-component-update"]
FLAGS += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
SCRIPTED = '"></title></svg><img src=x onerror="window.ran=1"><script>window.ran=1</script>'

pytestmark = pytest.mark.skipif(not BROWSER, reason="neither google-chrome nor chromium is on the PATH")

READER = """
onload = () => {
  const [wide, phone, hostile, picture] = [...document.querySelectorAll("iframe")].map(f => f.contentDocument);
  const tables = [...wide.querySelectorAll("table")];
  const shown = (table) => [...table.tBodies[0].rows].filter(row => row.checkVisibility());
  const names = (table) => shown(table).map(row => row.cells[1].textContent);
  const click = (table, header) => {
    [...table.querySelectorAll("th button")].find(each => each.textContent === header).click();
    return names(table);
  };
  const box = (element) => element.getBoundingClientRect();
  const seen = {opening: names(tables[0])};
  seen.drawn = shown(tables[0]).filter(row => row.querySelector("circle")).map(row => [
    row.cells[1].textContent, box(row.querySelector(".line")).left > box(row.querySelector(".rule")).right,
  ]);
  seen.first = click(tables[0], "Against baseline");
  seen.second = click(tables[0], "Against baseline");
  seen.byName = click(tables[0], "Entrant");
  seen.byLoss = click(tables[1], "PL");
  tables[2].closest(".sheet").querySelector("label").click();
  seen.all = names(tables[2]);
  seen.overflow = [wide, phone].map(each => each.documentElement.scrollWidth - each.documentElement.clientWidth);
  seen.ran = Boolean(hostile.defaultView.ran);
  seen.hostileText = hostile.querySelector(".warning").textContent;
  const card = box(picture.querySelector(".card"));
  seen.clipped = [...picture.querySelectorAll("text")].filter(each => box(each).right > card.right).length;
  seen.overlaps = [...picture.querySelectorAll("g")].filter(
    row => box(row.querySelector(".name")).right > box(row.querySelector("path")).left).length;
  document.body.textContent = JSON.stringify(seen);
};
"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder, html = tmp_path_factory.mktemp("browser"), page(large_board())
    long_names = board({LIGHTGBM: 0.8, FOREST: 0.79, "raw/none/" + "w" * 90: 0.7}, name="name " * 20)
    frames = [(1200, html), (380, html), (1200, page(board_saying(SCRIPTED))), (900, picture(long_names))]
    host = "".join(f'<iframe width="{width}" srcdoc="{escape(text)}"></iframe>' for width, text in frames)
    (folder / "host.html").write_text(f'<meta charset="utf-8"><script>{READER}</script>{host}', "utf-8")
    command = [BROWSER, *FLAGS, f"--user-data-dir={folder}/profile", "--dump-dom"]
    done = subprocess.run(
        [*command, (folder / "host.html").as_uri()], capture_output=True, text=True, timeout=120, check=True
    )
    return json.loads(Document(done.stdout.partition("<body>")[2]).text)


def test_it_opens_on_the_leaders_and_shows_everyone_when_asked(seen):
    ranked = [each.id for each in large_board().ranked]
    assert seen["opening"] == [*ranked[:10], FOREST]
    assert seen["all"] == ranked


def test_only_the_interval_of_a_better_entrant_clears_the_baseline(seen):
    assert [name for name, clear in seen["drawn"] if clear] == ["raw/none/auto"]


def test_a_click_sorts_by_number_and_the_next_reverses_with_blanks_last(seen):
    rivals = [each.id for each in large_board().ranked if not each.baseline]
    assert seen["first"] == [*rivals, LIGHTGBM, FOREST]
    assert seen["second"] == [*reversed(rivals), LIGHTGBM, FOREST]
    # As text, "8,500" would come before "43,550".
    assert seen["byLoss"] == ["perfect queue", *(each.id for each in large_board().ranked), "random queue"]


def test_names_sort_as_text(seen):
    assert (seen["byName"][0], seen["byName"][-1]) == ("raw/adasyn/cnn", "semantic/none/lightgbm")


def test_the_page_fits_a_desk_and_a_phone(seen):
    assert seen["overflow"] == [0, 0]


def test_a_script_in_the_data_is_shown_and_not_run(seen):
    assert (seen["ran"], seen["hostileText"]) == (False, SCRIPTED)


def test_long_names_stay_inside_the_picture_and_off_its_intervals(seen):
    assert (seen["clipped"], seen["overlaps"]) == (0, 0)
