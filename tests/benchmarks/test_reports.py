"""What each report of an 85-entrant leaderboard costs, beside its JSON."""

import pytest

from harness.ranking.leaderboard import Leaderboard
from harness.reports.markdown import markdown
from harness.reports.page import page
from harness.reports.picture import picture
from tests.reports.boards import large_board


@pytest.mark.benchmark(group="reports", max_time=0.3)
@pytest.mark.parametrize("write", [Leaderboard.to_json, markdown, picture, page])
def test_writing_a_report(benchmark, write):
    board = large_board()
    assert board.ranked[0].id in benchmark(write, board)
