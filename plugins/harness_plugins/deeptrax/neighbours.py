"""Each id's nearest neighbours by cosine similarity."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

NEIGHBOURS = 10
EXACT_UP_TO = 30_000


def nearest(ids: pd.Index, vectors: np.ndarray, exact_up_to: int = EXACT_UP_TO) -> pd.DataFrame:
    """One row per id and neighbour, for unit vectors."""
    count = max(min(NEIGHBOURS, len(ids) - 1), 0)
    found = np.empty((len(ids), count), np.int64)
    similarity = np.empty((len(ids), count), np.float32)
    for cell in _cells(np.arange(len(ids)), vectors, exact_up_to) if count else ():
        search = NearestNeighbors(n_neighbors=count, algorithm="brute").fit(vectors[cell])
        distances, places = search.kneighbors()
        found[cell], similarity[cell] = cell[places], 1 - distances**2 / 2
    return pd.DataFrame(
        {
            "id": ids.repeat(count),
            "rank": np.tile(np.arange(1, count + 1), len(ids)),
            "neighbour": ids[found.ravel()],
            "similarity": similarity.ravel(),
        }
    )


def _cells(members: np.ndarray, vectors: np.ndarray, size: int) -> Iterator[np.ndarray]:
    """Halves the ids along their main axis, since comparing all with all takes quadratic time."""
    if len(members) <= size:
        yield members
        return
    along = PCA(1, svd_solver="covariance_eigh").fit_transform(vectors[members])[:, 0]
    for half in np.array_split(members[np.argsort(along, kind="stable")], 2):
        yield from _cells(half, vectors, size)
