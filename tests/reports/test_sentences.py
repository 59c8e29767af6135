import pytest

from harness.ranking.leaderboard import Comparison
from harness.reports.sentences import answer, basis, method, title
from tests.reports.boards import FOREST, INCUMBENT, LIGHTGBM, board, dataset

BASELINES = {LIGHTGBM: 0.8, FOREST: 0.7}
FAILED, SKIPPED = ("failed", "ValueError"), ("skipped", "it needs --time")
STRONGER = "the stronger baseline, raw/none/lightgbm (0.800)"
BASELINE_LEADS = "The baseline raw/none/lightgbm leads with a PR-AUC of 0.800."
CONTROL = Comparison(against=FOREST, difference=0.11, margin=0.02, verdict="better")

CASES = {
    "only baselines": (board(BASELINES), f"{BASELINE_LEADS} Only baselines were ranked."),
    "a baseline leads one": (
        board(BASELINES | {"raw/none/a": 0.5}),
        f"{BASELINE_LEADS} raw/none/a (0.500) is clearly worse than it.",
    ),
    "a baseline leads several": (
        board(BASELINES | {"raw/none/a": 0.79, "raw/none/b": 0.5, "raw/none/c": 0.4}),
        f"{BASELINE_LEADS} Of the 3 entrants compared with it, none is clearly better and 2 are clearly worse.",
    ),
    "a clear lead": (
        board(BASELINES | {"raw/none/a": 0.9}),
        f"raw/none/a leads with a PR-AUC of 0.900 and is clearly better than {STRONGER}.",
    ),
    "a lead within the noise": (
        board(BASELINES | {"raw/none/a": 0.81, "raw/none/b": 0.79}),
        f"raw/none/a leads with a PR-AUC of 0.810, but shows no clear difference from {STRONGER}. "
        "Of the 2 entrants compared with the baseline, none is clearly better or worse.",
    ),
    "too few frauds": (
        board(BASELINES | {"raw/none/a": 0.9}, few_frauds=True),
        "raw/none/a leads with a PR-AUC of 0.900. "
        f"There are too few independent frauds to say whether it beats {STRONGER}.",
    ),
    "too few frauds behind a baseline": (
        board(BASELINES | {"raw/none/a": 0.5}, few_frauds=True),
        f"{BASELINE_LEADS} There are too few independent frauds for a verdict on any other entrant.",
    ),
    "the incumbent leads": (
        board(BASELINES | {INCUMBENT: 0.9, "raw/none/a": 0.89}),
        "The incumbent leads with a PR-AUC of 0.900. raw/none/a (0.890) shows no clear difference from it.",
    ),
    "the incumbent is the one to beat": (
        board(BASELINES | {INCUMBENT: 0.85, "raw/none/a": 0.9}),
        "raw/none/a leads with a PR-AUC of 0.900 and is clearly better than the incumbent (0.850).",
    ),
    "the incumbent trails": (
        board(BASELINES | {INCUMBENT: 0.4}),
        f"{BASELINE_LEADS} Only baselines were ranked. The incumbent scores 0.400.",
    ),
    "a challenger loses": (
        board(BASELINES | {"raw/none/a": 0.5}, challenger="a"),
        f"The challenger raw/none/a has a PR-AUC of 0.500 and is clearly worse than {STRONGER}.",
    ),
    "a challenger helps its model": (
        board(
            BASELINES | {"raw/s/random-forest": 0.81, "raw/s/lightgbm": 0.8},
            challenger="s",
            extras={"raw/s/random-forest": {"control": CONTROL}},
        ),
        "The challenger raw/s/random-forest, the best of its 2 entrants, has a PR-AUC of 0.810 and shows no "
        f"clear difference from {STRONGER}. It is clearly better than the same model without it (+0.110).",
    ),
    "a challenger fails and its control finishes": (
        board(BASELINES | {"raw/s/a": FAILED, "raw/none/a": 0.6}, challenger="s", controls=["raw/none/a"]),
        f"The challenger s did not finish, so it has no verdict. {BASELINE_LEADS}",
    ),
    "a challenger does not apply": (
        board(BASELINES | {"raw/none/a": SKIPPED}, challenger="a"),
        f"The challenger a was skipped, so it has no verdict. {BASELINE_LEADS}",
    ),
    "no baseline finishes": (
        board({LIGHTGBM: FAILED, FOREST: FAILED, "raw/none/a": 0.5}),
        "raw/none/a leads with a PR-AUC of 0.500. No baseline finished, so there are no verdicts. "
        "2 entrants did not finish.",
    ),
    "nothing finishes": (
        board({LIGHTGBM: FAILED, FOREST: ("timeout", ""), "raw/none/a": SKIPPED}),
        "No entrant finished: 2 failed or timed out and 1 was skipped.",
    ),
}


@pytest.mark.parametrize(("given", "expected"), CASES.values(), ids=CASES)
def test_the_opening_sentence(given, expected):
    assert answer(given) == expected


def test_simulated_data_is_declared():
    given = board(BASELINES, dataset=dataset(name="toy", simulated=True))
    assert title(given) == "cards (simulated data)"
    assert "toy (simulated), with 100,000 rows and 500 frauds" in basis(given)


def test_thousands_of_columns_are_counted_rather_than_listed():
    given = board(BASELINES, dataset=dataset(columns=[f"c{n}" for n in range(3000)]))
    assert method(given)[0].endswith("c199, and 2,800 more that the JSON lists.")
