"""A leaderboard as terminal text, Markdown and HTML."""
