"""DeepTrax on its own, with no label: embeddings, neighbours, link prediction and the map."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from pydantic import ValidationError

import harness
from harness_plugins.deeptrax import chart, links
from harness_plugins.deeptrax.embedding import embed, pair_graph
from harness_plugins.deeptrax.neighbours import nearest
from harness_plugins.deeptrax.pairs import Trail
from harness_plugins.deeptrax.settings import Settings


@dataclass(frozen=True)
class Side:
    """What was learnt about the merchants, or about the accounts."""

    name: str
    points: pd.DataFrame
    """`id`, `transactions` and perhaps `colour` for each id with an embedding, the busiest first."""
    vectors: np.ndarray
    neighbours: pd.DataFrame
    link_prediction: pd.DataFrame
    """Empty where the graph has too few edges, or too few non-edges, to test on."""
    ids: int
    """The number of ids, with an embedding or without."""
    edges: int
    window: float
    """In seconds."""

    @property
    def embeddings(self) -> pd.DataFrame:
        return self.points.join(pd.DataFrame(self.vectors).add_prefix("e"))

    def figure(self) -> go.Figure:
        return chart.figure(self.name, self.points, self.vectors)

    def summary(self) -> dict[str, Any]:
        return {
            "ids": self.ids,
            "embedded": len(self.points),
            "edges": self.edges,
            "window_seconds": self.window,
            "link_prediction": self.link_prediction.to_dict("records"),
        }


@dataclass(frozen=True)
class Analysis:
    merchants: Side
    accounts: Side
    settings: Settings
    rows: int
    rows_without_ids: int

    def save(self, folder: str | Path) -> None:
        try:
            self._write(Path(folder))
        except OSError as error:
            raise harness.InputError(f"Cannot write to {folder}: {error}. Choose another --out.") from error

    def _write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        sides = (self.merchants, self.accounts)
        for side in sides:
            side.embeddings.to_parquet(folder / f"{side.name}.parquet", index=False)
            side.neighbours.to_parquet(folder / f"{side.name}-neighbours.parquet", index=False)
        summary = {
            "settings": asdict(self.settings),
            "rows": self.rows,
            "rows_without_ids": self.rows_without_ids,
            **{side.name: side.summary() for side in sides},
        }
        (folder / "summary.json").write_text(json.dumps(summary, indent=2) + "\n", encoding="utf-8")
        page = chart.page([side.figure() for side in sides if len(side.points) > 1])
        (folder / "map.html").write_text(page, encoding="utf-8")


def analyse(
    dataset: pd.DataFrame | str | Path,
    *,
    account: str | Sequence[str],
    merchant: str | Sequence[str],
    time: str | Sequence[str],
    colour: str | None = None,
    **options: Any,
) -> Analysis:
    """`options` are the fields of `Settings`, and those of `harness.ColumnOptions` on reading files.

    Several columns together can make an id, or a time.
    """
    settings = Settings(**{f.name: options.pop(f.name) for f in fields(Settings) if f.name in options})
    columns = _column_options(account=account, merchant=merchant, time=time, **options)
    texts, times = harness.read_columns(
        dataset if isinstance(dataset, pd.DataFrame) else Path(dataset),
        columns,
        text=[columns.account, columns.merchant, *([[colour]] if colour else [])],
        time=columns.time,
    )
    if times is None or not columns.account or not columns.merchant:
        raise harness.InputError("DeepTrax needs a column each for --account, --merchant and --time.")
    table = pd.DataFrame(dict(zip(("accounts", "merchants", "colour"), map(_in_order, texts), strict=False)))
    usable = table.assign(time=times).dropna(subset=["accounts", "merchants"])

    merchants = _side(usable, "merchants", "accounts", settings)
    accounts = _side(usable, "accounts", "merchants", settings)
    if not merchants.edges and not accounts.edges:
        raise harness.InputError(
            f"In the {len(usable):,} rows that have both ids, no account used two merchants, and no merchant "
            "served two accounts, within the window. Check --account and --merchant, widen --window "
            "or lower --min-count."
        )
    return Analysis(merchants, accounts, settings, len(table), len(table) - len(usable))


def _column_options(**options: Any) -> harness.ColumnOptions:
    try:
        return harness.ColumnOptions(**options)
    except ValidationError as error:
        first = error.errors()[0]
        flag = str(first["loc"][0]).replace("_", "-")
        raise harness.InputError(f"--{flag} is {first['input']!r}. {first['msg']}.") from None


def _in_order(text: pd.Series) -> pd.Categorical:
    """Sorted categories, so that the order of the rows changes nothing."""
    return text.cat.reorder_categories(text.cat.categories.sort_values()).array


def _side(table: pd.DataFrame, name: str, owners: str, settings: Settings) -> Side:
    ids, codes = table[name].cat.categories, table[name].cat.codes.to_numpy()
    trail = Trail.of(table[owners].cat.codes.to_numpy(), codes, table["time"].to_numpy())
    graph, window = pair_graph(trail, len(ids), settings)
    trial = links.hold_out(graph, settings.seed)
    quality = links.judge(trial, embed(trial.train, settings)) if trial.tests else []

    # What is handed over learns from the held-out edges too.
    vectors = embed(graph, settings)
    counts = np.bincount(codes, minlength=len(ids))
    order = np.argsort(-counts, kind="stable")
    order = order[vectors[order].any(axis=1)]
    points = pd.DataFrame({"id": ids[order], "transactions": counts[order]})
    if "colour" in table:
        uses = table.groupby([name, "colour"], observed=True).size().sort_values(kind="stable")
        points["colour"] = points["id"].map(dict(uses.index)).astype("str")
    return Side(
        name,
        points,
        vectors[order],
        nearest(ids[order], vectors[order]),
        pd.DataFrame(quality),
        int(np.count_nonzero(counts)),
        len(graph.edges),
        window,
    )
