import pytest

from harness.scaffold.plans import single_file
from tests.plugin.authoring import compete

BASELINES = {"raw/none/lightgbm", "raw/none/random-forest"}


@pytest.mark.parametrize(
    ("kind", "controls"),
    [
        ("model", {"raw/none/mine": None}),
        ("sampler", {each.replace("none", "mine"): each for each in BASELINES}),
        ("features", {each.replace("raw", "mine"): each for each in BASELINES}),
    ],
)
def test_a_challenger_meets_the_baselines_and_its_own_control_three_times(kind, controls, tmp_path):
    single_file(kind, "mine", tmp_path).write()
    board = compete(plugin=tmp_path / "mine.py", challenger="mine", models=None, samplers=None)
    assert {each.id for each in board.ranked} == BASELINES | set(controls)
    for entrant, control in controls.items():
        measure = board[entrant].metrics["pr_auc"]
        assert len(measure.repeats) == 3
        assert (measure.control and measure.control.against) == control
        assert entrant in board.to_markdown()
