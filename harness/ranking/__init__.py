"""Intervals, verdicts, and the leaderboard as a value."""
