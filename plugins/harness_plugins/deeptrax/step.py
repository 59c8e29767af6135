"""The feature step: a row gets its merchant's and its account's embeddings, and how well the two fit."""

from pathlib import Path

import numpy as np
import pandas as pd
from numba import njit
from pandas.util import hash_array
from safetensors.numpy import load_file, save_file

import harness
from harness_plugins.deeptrax.embedding import embed, pair_graph
from harness_plugins.deeptrax.pairs import Trail
from harness_plugins.deeptrax.settings import Settings

NO_ID = 0
SIDES = {"merchant": "account", "account": "merchant"}
RECENT = 32
# Training grows with the log up to this many rows, and no further.
FULL_BUDGET_ROWS = 200_000
PAIRS_PER_ROW = 8
# Spread over more ids than this, that training would leave little but the random start.
MOST_IDS = 40_000


class DeepTrax:
    """A training row is itself inside the embeddings and a test row is not. Two rules keep them alike.

    An id counts as seen only after its first `min_count` transactions, so no row makes its own id seen.
    Affinity uses merchant embeddings learnt from the half of the accounts that the row's is not in.
    """

    def __init__(
        self,
        context: harness.Context,
        mode: str = "pairs",
        window: str | float = "auto",
        dimension: int = 8,
        min_count: int = 3,
        vectors: bool = True,
    ) -> None:
        if not isinstance(vectors, bool):
            raise harness.InputError(f"DeepTrax's vectors is {vectors!r}. Give true or false.")
        self.with_vectors = vectors
        self.settings = Settings(mode, window, dimension, min_count, int(context.seed))
        self.steps_per_row = context.budget(quick=8, standard=24, paper=200)
        self.learnt: dict[str, np.ndarray] = {}
        self.notes: dict[str, float] = {}

    def fit(self, train: harness.Rows, past: harness.Rows) -> None:
        assert train.time is not None and past.time is not None
        known = (past.time < train.time.max()) | np.isin(past.position, train.position)
        known &= (past.account != NO_ID) & (past.merchant != NO_ID)
        roles = {role: getattr(past, role)[known] for role in (*SIDES, "time")}
        codes = {}
        for side in SIDES:
            codes[side], self.learnt[f"{side}_ids"] = pd.factorize(roles[side], sort=True)
        trails = {side: Trail.of(codes[other], codes[side], roles["time"]) for side, other in SIDES.items()}

        for side, other in SIDES.items():
            vectors, self.notes[f"{side} window in seconds"] = self._embed(trails[side], side)
            self.notes[f"{side}s embedded"] = int(vectors.any(axis=1).sum())
            self.learnt[f"{side}_vectors"] = vectors
            self.learnt[f"{side}_seen_after"] = _time_of_nth(trails[other], self.settings.min_count)
        if not any(self.notes[f"{side}s embedded"] for side in SIDES):
            raise harness.NotApplicable(
                f"no two ids with {self.settings.min_count} or more transactions form a pair"
            )

        halves = _half(self.learnt["account_ids"])[trails["merchant"].owner]
        others = [trails["merchant"].where(halves != half) for half in (0, 1)]
        self.learnt["for_half"] = np.stack([self._embed(trail, "merchant")[0] for trail in others])

    def _embed(self, trail: Trail, side: str) -> tuple[np.ndarray, float]:
        ids = len(self.learnt[f"{side}_ids"])
        if ids > MOST_IDS:
            busiest = np.argsort(-np.bincount(trail.item), kind="stable")[:MOST_IDS]
            trail = trail.where(np.isin(trail.item, busiest))
        rows = min(len(trail.item), FULL_BUDGET_ROWS)
        graph, window = pair_graph(trail, ids, self.settings, PAIRS_PER_ROW * rows)
        return embed(graph, self.settings, self.steps_per_row * rows), window

    def transform(self, rows: harness.Rows, past: harness.Rows) -> pd.DataFrame:
        columns: dict[str, np.ndarray] = {}
        for side in SIDES:
            codes = self._codes(rows, side)
            seen = (codes >= 0) & (rows.time > self.learnt[f"{side}_seen_after"][codes])
            vectors = self.learnt[f"{side}_vectors"][codes]
            vectors[~seen] = 0
            if self.with_vectors:
                columns |= {f"deeptrax_{side}_{place}": values for place, values in enumerate(vectors.T)}
            columns[f"deeptrax_{side}_unseen"] = (~vectors.any(axis=1)).astype(np.float32)
        columns["deeptrax_affinity"], columns["deeptrax_closest"] = self._affinities(rows, past)
        return rows.features.assign(**columns)

    def _codes(self, rows: harness.Rows, side: str) -> np.ndarray:
        return pd.Index(self.learnt[f"{side}_ids"]).get_indexer(getattr(rows, side))

    def _affinities(self, rows: harness.Rows, past: harness.Rows) -> np.ndarray:
        assert rows.account is not None and past.account is not None and past.time is not None
        merchants = self._codes(past, "merchant")
        useful = (merchants >= 0) & (past.account != NO_ID) & pd.Index(past.account).isin(rows.account)
        trail = Trail.of(past.account[useful], merchants[useful], past.time[useful])
        accounts, starts = np.unique(trail.owner, return_index=True)
        bounds = np.r_[starts, len(trail.owner), 0]
        # An account without a past is at -1, which gives it the empty span from 0 to 0.
        place = pd.Index(accounts).get_indexer(rows.account)
        first, end = bounds[place], np.where(place >= 0, bounds[place + 1], 0)
        asked = (first, end, np.array(rows.time), self._codes(rows, "merchant"), _half(rows.account))
        return _compare(self.learnt["for_half"], trail.item, trail.time, *asked)

    def save(self, folder: Path) -> None:
        save_file(self.learnt, folder / "embeddings.safetensors")

    def load(self, folder: Path) -> None:
        self.learnt = load_file(folder / "embeddings.safetensors")


def _half(accounts: np.ndarray) -> np.ndarray:
    return (hash_array(accounts) % 2).astype(np.int64)


def _time_of_nth(trail: Trail, count: int) -> np.ndarray:
    """When each owner had its `count`th transaction; infinite if never."""
    sizes = np.bincount(trail.owner)
    places = np.cumsum(sizes) - sizes + count - 1
    return np.where(sizes >= count, trail.time.take(places, mode="clip"), np.inf)


@njit(cache=True)
def _compare(
    for_half: np.ndarray,
    visited: np.ndarray,
    visited_at: np.ndarray,
    first: np.ndarray,
    end: np.ndarray,
    time: np.ndarray,
    merchant: np.ndarray,
    half: np.ndarray,
) -> np.ndarray:
    """The mean and the largest cosine between a row's merchant and its account's latest earlier ones."""
    result = np.full((2, len(time)), np.nan, np.float32)
    for row in range(len(time)):
        if merchant[row] < 0:
            continue
        vectors = for_half[half[row]]
        stop = first[row] + np.searchsorted(visited_at[first[row] : end[row]], time[row])
        total, largest, count = 0.0, -np.inf, 0
        for visit in range(max(first[row], stop - RECENT), stop):
            cosine = np.float32(0)
            for j in range(vectors.shape[1]):
                cosine += vectors[merchant[row], j] * vectors[visited[visit], j]
            # A merchant without an embedding is all zeros, and says nothing.
            if cosine != 0:
                total, largest, count = total + float(cosine), max(largest, float(cosine)), count + 1
        if count:
            result[0, row], result[1, row] = total / count, largest
    return result
