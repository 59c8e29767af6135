"""Bootstrap draws, shared by all entrants: a weight for each independent unit, a thousand times over."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

DRAWS = 1000

# Beyond these counts, units are pooled at random into blocks that are drawn whole. Pools of independent
# units are independent too, so the intervals keep their meaning while the weights stay small.
MOST_FRAUD_BLOCKS = 8192
MOST_CLEAN_BLOCKS = 2048


@dataclass(frozen=True)
class Draws:
    unit: str
    block: np.ndarray
    """The block of each row."""
    weights: np.ndarray
    """Blocks by draws."""
    fraud_units: int

    def take(self, positions: np.ndarray | slice) -> Self:
        return replace(self, block=self.block[positions])

    def totals(self, rows: np.ndarray, groups: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
        shape = (count, len(self.weights))
        membership = sparse.csr_array((values.astype(np.float32), (groups, self.block[rows])), shape=shape)
        return (membership @ self.weights).astype(np.float64)


def draw(unit: str, ids: np.ndarray, frauds: np.ndarray, seed: int) -> Draws:
    """`frauds` marks the tested frauds. Rows that share an id are drawn together."""
    random = np.random.default_rng(seed)
    member = np.unique(ids, return_inverse=True)[1]
    guilty = np.bincount(member, frauds) > 0
    block = np.empty(len(guilty), np.int32)
    weights: list[np.ndarray] = []
    for chosen, most in ((guilty, MOST_FRAUD_BLOCKS), (~guilty, MOST_CLEAN_BLOCKS)):
        units = int(chosen.sum())
        block[chosen] = sum(map(len, weights)) + random.permutation(units) % most
        if units <= most:
            weights.append(random.poisson(1, (units, DRAWS)))
        else:
            # With Poisson weights the total of a few large blocks would swing more than the data's can.
            weights.append(random.multinomial(most, np.full(most, 1 / most), DRAWS).T)
    return Draws(unit, block[member], np.vstack(weights, dtype=np.float32), int(guilty.sum()))
