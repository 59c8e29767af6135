"""The map: embeddings on their first two principal components, as one page that needs no network."""

from collections.abc import Sequence
from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import qualitative
from sklearn.decomposition import PCA

MOST_POINTS = 10_000
PALETTE, GREY = qualitative.Bold[:10] + qualitative.Pastel[:5], "#bbbbbb"
LONGEST_TEXT = 60

PAGE = """<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><title>DeepTrax map</title></head>
<body style="font-family: sans-serif; max-width: 1200px; margin: 2em auto">
<h1>DeepTrax map</h1>
<p>Merchants lie close when they share accounts, and accounts when they share merchants.
Hover for an id, drag to zoom, and click the legend to hide a group.</p>
{}
</body>
</html>
"""


def figure(name: str, points: pd.DataFrame, vectors: np.ndarray) -> go.Figure:
    """`points` has a row per vector, busiest first: `id`, `transactions` and perhaps `colour`."""
    shown = points.head(MOST_POINTS)
    places = PCA(2, svd_solver="covariance_eigh").fit_transform(vectors[: len(shown)])
    colours = shown.get("colour", pd.Series(name, shown.index)).fillna("(empty)")
    hover = (
        shown["id"].map(_text) + "<br>" + colours.map(_text) + "<br>" + shown["transactions"].astype("str")
    ) + " transactions"

    common = colours.value_counts().index[: len(PALETTE)]
    groups = [("(other)", ~colours.isin(common), GREY, len(common))]
    groups += [(value, colours == value, PALETTE[rank], rank) for rank, value in enumerate(common)]
    traces = [
        go.Scatter(
            x=places[members, 0],
            y=places[members, 1],
            name=_text(value),
            legendrank=rank + 1,
            hovertext=hover[members].tolist(),
            hoverinfo="text",
            mode="markers",
            marker={"color": colour, "size": 6, "opacity": 0.8},
        )
        for value, members, colour, rank in groups
        if members.any()
    ]
    cut = f"the {len(shown):,} busiest of " if len(shown) < len(points) else ""
    return go.Figure(traces).update_layout(
        title=f"{cut}{len(points):,} {name}",
        xaxis_title="first principal component",
        yaxis_title="second principal component",
        showlegend="colour" in points,
        template="plotly_white",
        height=720,
    )


def page(figures: Sequence[go.Figure]) -> str:
    config = {"displaylogo": False, "showSendToCloud": False}
    parts = (
        drawn.to_html(full_html=False, include_plotlyjs=place == 0, div_id=f"map{place}", config=config)
        for place, drawn in enumerate(figures)
    )
    return PAGE.format("\n".join(parts))


def _text(value: str) -> str:
    """Plotly reads tags, links among them, in names and hover text."""
    return escape(value if len(value) <= LONGEST_TEXT else value[:LONGEST_TEXT] + "…", quote=False)
