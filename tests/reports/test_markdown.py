import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.reports.markdown import escape, markdown, paragraph
from tests.reports.boards import FOREST, LIGHTGBM, board, board_saying, large_board
from tests.reports.reading import HOSTILE, rendered

COMMENT_LIMIT = 65_536


@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_text_stays_text(text):
    shown, harmless = rendered(markdown(board_saying(text))), rendered(markdown(board_saying("harm less")))
    assert shown.structure == harmless.structure
    assert shown.text == harmless.text.replace("harm less", text)


@given(st.text("\\`*_[]()<>|~&#+-=!.:;/ 1a", min_size=1).map(str.strip).filter(bool))
def test_any_punctuation_renders_as_one_plain_paragraph(text):
    shown = rendered(paragraph(text))
    assert (shown.structure, shown.text) == ([("p", [])], text + "\n")


@pytest.mark.parametrize(
    "text", ["@octocat", "#12", "GH-12", "https://example.com", "www.example.com", ":x:"]
)
def test_nothing_is_left_for_github_to_link(text):
    assert text not in escape(text)
    assert rendered(escape(text)).text.strip() == text


def test_a_line_break_in_a_reason_stays_in_its_cell():
    given = board({LIGHTGBM: 0.8, FOREST: ("failed", "one\n\n# two\x1b[2J\udcff")})
    assert rendered(markdown(given)).table("Reason")[0]["Reason"] == r"one\n\n# two\x1b[2J\udcff"


def test_the_ranking_gives_each_figure():
    shown = rendered(markdown(board({LIGHTGBM: 0.8, FOREST: 0.7, "raw/none/a": 0.9})))
    assert list(shown.table("PR-AUC")[0].values()) == [
        *("1", "raw/none/a", "0.900", "0.870 to 0.925", "+0.100 ± 0.020", "better")
    ]
    assert [(row["Entrant"], row["PL"], row["Of perfect"]) for row in shown.table("PL")] == [
        ("raw/none/a", "45,000", "75%"),
        (LIGHTGBM, "40,000", "67%"),
        (FOREST, "35,000", "58%"),
        ("perfect queue", "60,000", "100%"),
        ("random queue", "300", "0%"),
    ]


def test_a_large_leaderboard_opens_with_leaders_and_baselines_and_loses_nobody():
    given = large_board()
    text = markdown(given)
    leaders = [row["Entrant"] for row in rendered(text).table("PR-AUC")]
    assert leaders[:10] == [each.id for each in given.entrants[:10]]
    assert {LIGHTGBM, FOREST} <= set(leaders) and len(leaders) <= 12
    assert all(f"`{each.id}`" in text for each in given.entrants)
    assert len(text) < COMMENT_LIMIT / 2


def test_eighty_long_failures_fit_in_a_comment():
    failures = {f"raw/none/m{n}": ("failed", "a long story " * 500) for n in range(80)}
    assert len(markdown(board({LIGHTGBM: 0.8, **failures}))) < COMMENT_LIMIT


def test_the_grid_puts_each_entrant_under_its_sampler_and_model():
    results = {LIGHTGBM: 0.8, FOREST: 0.7, "raw/smote/lightgbm": 0.9, "raw/smote/random-forest": 0.6}
    results |= {"raw/gan/lightgbm": ("timeout", ""), "other/smote/lightgbm": 0.1}
    assert rendered(markdown(board(results))).table("Sampler", "lightgbm") == [
        {"Sampler": "none", "lightgbm": "0.800", "random-forest": "0.700"},
        {"Sampler": "gan", "lightgbm": "timeout", "random-forest": ""},
        {"Sampler": "smote", "lightgbm": "▲ 0.900", "random-forest": "▽ 0.600"},
    ]


def test_published_figures_stand_beside_those_measured():
    given = board(
        {LIGHTGBM: 0.8, FOREST: 0.7},
        summaries={"trees": [LIGHTGBM, FOREST]},
        published={
            LIGHTGBM: {"pr_auc": 0.788, "error": 0.5, "unknown": 1},
            "trees": {"pr_auc": "0.5 to 0.6"},
        },
        extras={LIGHTGBM: {"notes": {"model": {"error": 0.25}}}},
    )
    assert [list(row.values()) for row in rendered(markdown(given)).table("Published")] == [
        [LIGHTGBM, "PR-AUC", "0.800", "0.788"],
        [LIGHTGBM, "error", "0.250", "0.5"],
        [LIGHTGBM, "unknown", "not measured", "1.0"],
        ["trees", "PR-AUC", "0.700 to 0.800, mean 0.750 of 2", "0.5 to 0.6"],
    ]


def test_notes_are_listed_by_their_shape():
    notes = {"model": {"trees": 1200, "loss": [0.9, None, 0.25], "mix": {"a": 1, "b": 3}}}
    shown = rendered(markdown(board({LIGHTGBM: 0.8}, extras={LIGHTGBM: {"notes": notes}})))
    assert {row["Note"]: row["Value"] for row in shown.table("Note")} == {
        "trees": "1,200",
        "loss": "0.9 to 0.25, over 2 points",
        "mix": "b (3), a (1)",
    }


def test_the_picture_adds_one_line_and_only_where_it_is_asked_for():
    given = large_board()
    assert "![" not in given.to_markdown()
    assert re.sub(r"!\[.+\]\(a%20b.svg\)\n\n", "", markdown(given, "a b.svg"), count=1) == given.to_markdown()
