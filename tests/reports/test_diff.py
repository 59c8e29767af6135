import json

import pytest

from harness.cli.main import main
from harness.ranking.leaderboard import Comparison
from harness.reports.changes import compare
from harness.reports.diff import diff
from tests.reports.boards import FOREST, LIGHTGBM, board, board_saying, dataset, large_board
from tests.reports.reading import HOSTILE, rendered

A, B, C = "raw/none/a", "raw/none/b", "raw/none/c"
RESULTS = {LIGHTGBM: 0.8, FOREST: 0.7, A: 0.81, B: 0.6}
OLD = board(RESULTS)
WITHOUT_A = {name: value for name, value in RESULTS.items() if name != A}


def shown(new, old=OLD):
    return rendered(diff(compare(old, new)))


def values(rows):
    return [list(row.values()) for row in rows]


@pytest.fixture
def run(tmp_path, capsys):
    def call(new, *flags):
        (tmp_path / "old.json").write_text(OLD.to_json())
        (tmp_path / "new.json").write_text(new if isinstance(new, str) else new.to_json())
        status = main(["diff", str(tmp_path / "old.json"), str(tmp_path / "new.json"), *flags])
        return status, *capsys.readouterr()

    return call


def test_equal_leaderboards_have_no_table():
    assert "No entrant changed." in shown(OLD).text
    assert not shown(OLD).tables


def test_a_newcomer_has_its_verdict_and_moves_nobody():
    found = shown(board(RESULTS | {C: 0.9}))
    assert "Entrants: 1 new, 4 unchanged." in found.text
    assert values(found.table("#")) == [["1", C, "0.900", "45,000", "45,000", "+0.100 ± 0.020", "better"]]
    assert len(found.tables) == 1


def test_a_new_sampler_is_also_set_against_its_control():
    control = Comparison(against=B, difference=0.05, margin=0.01, verdict="better")
    new = board(RESULTS | {"raw/s/b": 0.65, C: ("failed", "oops")}, extras={"raw/s/b": {"control": control}})
    rows = values(shown(new).table("Against the same model without it"))
    assert [row[-2:] for row in rows] == [["worse", "+0.050 ± 0.010, better"], ["failed: oops", ""]]


def test_changes_come_largest_first_with_place_and_verdict():
    found = shown(board(RESULTS | {A: 0.75, B: 0.60004}))
    assert values(found.table("Place")) == [
        [A, "1 → 2", "0.750 (-0.060)", "37,500 (-3,000)", "37,500 (-3,000)", "no clear difference → worse"],
        [B, "4", "0.600 (+0.00004)", "30,002 (+2)", "30,002 (+2)", "worse"],
    ]
    assert "1 other moved with no change in figures." in found.text


def test_an_entrant_that_stops_or_starts_working_is_listed():
    broken = board(RESULTS | {A: ("failed", "ValueError: no")})
    assert values(shown(broken).table("Now")) == [[A, "0.810", "failed: ValueError: no"]]
    assert shown(OLD, old=broken).table("#")[0]["Entrant"] == A
    assert "No entrant changed." in shown(broken, old=broken).text


@pytest.mark.parametrize("fields", [{}, {"competition": "c1"}, {"narrowed": True}])
def test_an_absentee_is_gone_where_the_run_would_have_entered_it(fields):
    assert values(shown(board(WITHOUT_A, **fields)).table("PR-AUC before")) == [[A, "0.810"]]


def test_the_absentees_of_a_narrowed_run_are_not_gone(run):
    status, out, _ = run(board(WITHOUT_A, narrowed=True, competition="c1"), "--max-drop", "0")
    assert status == 0
    assert "No entrant changed. This narrowed run left out 1 other." in out
    assert "gone" not in out.lower()


@pytest.mark.parametrize(
    ("fields", "caution"),
    [
        ({"dataset": dataset(rows=7, checksum="d1")}, "The data differ (rows 100000 → 7; checksum d0 → d1)"),
        (
            {"repeats": 3, "split": OLD.split.model_copy(update={"checksum": "f1"})},
            "The folds differ (repeats 1 → 3; checksum f0 → f1)",
        ),
        (
            {"review": OLD.review.model_copy(update={"k": "200"})},
            "(k not set → 200), so PL is not comparable",
        ),
        ({"preset": "quick"}, "The settings differ (preset standard → quick)"),
        ({"versions": {"fraud-harness": "0.2.0"}}, "The versions differ (fraud-harness 0.1.0 → 0.2.0)"),
        ({"warnings": ["A plugin failed to load."]}, "A plugin failed to load."),
    ],
)
def test_it_says_what_else_differs(fields, caution):
    assert caution in shown(board(RESULTS, **fields)).text


@pytest.mark.parametrize(
    ("results", "status"),
    [
        (RESULTS | {A: 0.8}, 0),
        (RESULTS | {A: 0.7999}, 1),
        (RESULTS | {A: 0.9, C: 0.1}, 0),
        (RESULTS | {A: ("timeout", "")}, 1),
        (RESULTS | {A: ("skipped", "")}, 1),
        (WITHOUT_A, 1),
    ],
    ids=["at the limit", "beyond it", "a gain and a weak newcomer", "timeout", "skipped", "gone"],
)
def test_only_the_flag_makes_a_regression_fail(run, results, status):
    assert run(board(results))[0] == 0
    found, out, error = run(board(results), "--max-drop", "0.01")
    assert (found, "### Regressions" in out, "1 regression" in error) == (status, bool(status), bool(status))


def test_the_flag_refuses_to_judge_other_data(run):
    status, out, error = run(board(RESULTS, dataset=dataset(checksum="d1")), "--max-drop", "0.01")
    assert status == 2 and "The data differ" in out and "cannot judge" in error


@pytest.mark.parametrize("limit", ["-0.1", "nan", "5", "some"])
def test_a_senseless_limit_is_refused(run, limit):
    status, out, error = run(OLD, f"--max-drop={limit}")
    assert (status, out) == (2, "") and "--max-drop" in error


def edited(change):
    content = json.loads(OLD.to_json())
    change(content)
    return json.dumps(content)


@pytest.mark.parametrize(
    "text",
    [
        *("", "[]", "# Markdown", OLD.to_json()[:500]),
        edited(lambda content: content["entrants"][0]["metrics"].clear()),
        edited(lambda content: content["entrants"].pop(1)),
        edited(lambda content: content["entrants"].append(content["entrants"][0])),
        edited(lambda content: content["metrics"].clear()),
    ],
    ids=["empty", "a list", "Markdown", "cut short", "no PR-AUC", "no baseline", "twice", "no metrics"],
)
def test_a_damaged_file_is_named(run, text):
    status, out, error = run(text)
    assert (status, out) == (2, "") and "new.json" in error


def test_a_metric_that_one_side_lacks_has_no_change(run):
    def without_pl(content):
        del content["metrics"]["pl"]
        for entrant in content["entrants"]:
            del entrant["metrics"]["pl"]

    old = type(OLD).model_validate_json(edited(without_pl))
    assert shown(board(RESULTS | {B: 0.5}), old).table("Place")[0]["PL"] == "25,000"
    assert "PL" not in shown(old, board(RESULTS | {B: 0.5})).table("Place")[0]


@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_text_stays_text(text):
    found, harmless = shown(board_saying(text)), shown(board_saying("harm less"))
    assert found.structure == harmless.structure
    assert found.text == harmless.text.replace("harm less", text)


def test_when_eighty_entrants_change_all_are_listed():
    old, new = large_board(0), large_board(1)
    text = diff(compare(old, new))
    changed = [each.id for each in new.ranked if each.metrics != old[each.id].metrics]
    assert len(changed) > 70 and all(f"`{name}`" in text for name in changed)


def test_any_number_of_changes_fits_in_a_comment():
    old = board(RESULTS | {f"raw/none/{'詐' * 300}{n}": 0.5 for n in range(300)})
    new = board(RESULTS | {f"raw/none/{n}": ("failed", "@" * 5000) for n in range(300)})
    text = diff(compare(old, new), 0.01)
    assert len(text.encode()) < 65_536
    assert "300 new, 300 gone" in text and "do not fit in a comment" in text
