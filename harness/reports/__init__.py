"""A leaderboard as terminal text, Markdown, SVG and HTML, and the changes between two."""
