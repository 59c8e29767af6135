import math

import pytest

from harness.competition.outputs import write_reports
from harness.ranking.leaderboard import Leaderboard
from harness.reports import charts
from harness.reports.markdown import markdown
from harness.reports.page import page
from harness.reports.picture import picture
from tests.reports.boards import FOREST, LIGHTGBM, board, board_saying, large_board
from tests.reports.reading import HOSTILE, Document, rendered
from tests.reports.test_sentences import CASES


@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_text_stays_text(text):
    shown, harmless = Document(page(board_saying(text))), Document(page(board_saying("harm less")))
    assert shown.structure == harmless.structure
    assert shown.text.count(text) >= harmless.text.count("harm less") > 20


def test_it_has_every_chart_and_refers_to_no_other_file():
    html = page(large_board())
    shown = Document(html)
    for title in (
        *("Precision against recall", "PL against reviews", "Quality against cost", "Important features"),
        *("PR-AUC by sampler and model", "sampler ga-mix", "mix, in %", "best fitness", "loss"),
    ):
        assert f">{title}</h" in html
    assert not [attributes for _, attributes in shown.tags if {"src", "href"} & set(attributes)]
    assert "url(" not in html and "//" not in html.partition("<script>")[0]


def test_it_ranks_everyone_with_the_figures_of_the_markdown():
    given = large_board()
    rows, brief = Document(page(given)).table("PR-AUC"), rendered(markdown(given)).table("PR-AUC")
    assert [row["Entrant"] for row in rows] == [each.id for each in given.ranked]
    assert all(row.items() <= rows[int(row["#"]) - 1].items() for row in brief)


@pytest.mark.parametrize(("given", "answer"), CASES.values(), ids=CASES)
def test_every_kind_of_result_gets_its_four_files(given, answer, tmp_path):
    paths = write_reports(given, tmp_path)
    assert [path.name for path in paths] == ["cards.json", "cards.md", "cards.svg", "cards.html"]
    assert all(answer in path.read_text("utf-8") for path in paths[1:])
    assert ("(cards.svg)" in paths[1].read_text("utf-8")) == bool(given.ranked)


def test_the_committed_files_follow_from_the_json_alone(tmp_path):
    """The JSON has no timings and no curves, so these cannot make two runs differ."""
    json, md, svg, _ = write_reports(large_board(), tmp_path)
    stored = Leaderboard.read(json)
    assert (markdown(stored, "cards.svg"), picture(stored)) == (md.read_text("utf-8"), svg.read_text("utf-8"))


@pytest.mark.parametrize(
    "note",
    [
        *(None, True, "", [], {}, [None, None], [1], [2, 2], [0.0, 0.0], [1e-320, 0], [1e308, -1e308]),
        *([10**400, 1], [[1, 2], [3]], ["a", 1], {"a": 0}, {"a": None}, {"a": -1, "b": {"c": 2}}),
    ],
    ids=lambda note: repr(note)[:20],
)
def test_a_note_of_any_shape_is_shown(note):
    given = board({LIGHTGBM: 0.8}, extras={LIGHTGBM: {"notes": {"model": {"the note": note}}}})
    shown = Document(page(given))
    assert "the note" in shown.text
    assert not [each for _, each in shown.tags if "nan" in each.get("points", "")]


def test_long_notes_are_thinned_to_their_ends_and_their_largest():
    points = charts.note_curve("", [(step, 1 / step) for step in range(1, 100_001)]).lines[0].points
    assert (points[0], points[-1]) == ((1, 1), (100_000, 1e-5)) and len(points) <= 201
    assert charts.note_bars("", {str(n): 1 / n for n in range(1, 1001)}).note == "The largest 30 of 1,000."


def test_a_curve_loses_only_its_points_that_are_not_finite():
    curve = {"Recall": [0.1, 0.5, 1.0], "Precision": [1.0, math.nan, 0.2]}
    given = board({LIGHTGBM: 0.8}, extras={LIGHTGBM: {"curves": {"pr_auc": curve}}})
    assert charts.metric_curves(given)[0].lines[0].points == [(0.1, 1.0), (1.0, 0.2)]


def test_the_cost_line_joins_the_entrants_that_nothing_cheaper_beats():
    given = large_board()
    points = [(each.seconds, each.metrics["pr_auc"].value) for each in given.ranked]
    unbeaten = [(s, v) for s, v in points if not any(t < s and w > v for t, w in points)]
    chart = charts.cost(given)
    assert chart.lines[0].points == unbeaten
    assert min(chart.y.ticks) > 0.5 and "holds 1 entrant from further down" in chart.note


def test_importance_names_another_entrant_where_the_leader_has_none():
    given = board({LIGHTGBM: 0.8, FOREST: 0.7}, extras={FOREST: {"notes": {"importance": {"amount": 0.6}}}})
    chart = charts.importance(given)
    assert FOREST in chart.note and "leader" not in chart.note
    assert [(bar.label, bar.text) for bar in chart.bars] == [("amount", "60.0%")]
