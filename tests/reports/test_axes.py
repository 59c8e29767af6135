import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.reports.axes import Axis


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([0.0, 1.0], "0.0 0.2 0.4 0.6 0.8 1.0"),
        ([0.803, 0.897], "0.80 0.82 0.84 0.86 0.88 0.90"),
        ([-1200.0, 2500.0], "-2,000 -1,000 0 1,000 2,000 3,000"),
        ([1, 2], "1 2"),
    ],
)
def test_ticks_are_round(values, labels):
    assert " ".join(Axis.covering(values).ticks.values()) == labels


@given(st.lists(st.floats(-1e299, 1e299) | st.integers(-(10**30), 10**30), min_size=1, max_size=4))
def test_a_few_ticks_cover_any_values(values):
    ticks = list(Axis.covering(values).ticks)
    slack = (ticks[-1] - ticks[0]) * 1e-6
    assert 2 <= len(ticks) <= 8
    assert ticks[0] - slack <= min(values) and max(values) <= ticks[-1] + slack


def test_shares_are_linear_or_logarithmic_and_held_at_the_ends():
    assert [Axis.covering([0.0, 1.0]).share(value) for value in (-3, 0.25, 7)] == [0, 0.25, 1]
    assert Axis.of_powers([2, 50], "").share(10) == pytest.approx(0.5)
