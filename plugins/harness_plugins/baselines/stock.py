"""scikit-learn's forest, untouched: the reference for the histogram forest's quality and cost."""

from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors.numpy import load_file, save_file
from sklearn.ensemble import RandomForestClassifier

import harness

NODES = ("children_left", "children_right", "feature", "threshold", "missing_go_to_left")
LEAF = -1


class StockForest:
    """scikit-learn can restore its trees only from a pickle, so a loaded forest walks their arrays itself."""

    def __init__(self, context: harness.Context, **parameters: Any) -> None:
        self.forest = RandomForestClassifier(random_state=context.seed, **parameters)
        self.loaded: list[dict[str, np.ndarray]] = []

    def fit(self, features: np.ndarray, labels: np.ndarray) -> Self:
        self.feature_importances_ = self.forest.fit(features, labels).feature_importances_
        return self

    def predict_proba(self, features: np.ndarray) -> np.ndarray:
        if not self.loaded:
            return self.forest.predict_proba(features)
        chance = sum(tree["chance"][_leaves(tree, features)] for tree in self.loaded) / len(self.loaded)
        return np.column_stack([1 - chance, chance])

    def save(self, folder: Path) -> None:
        for number, tree in enumerate(each.tree_ for each in self.forest.estimators_):
            arrays = {name: getattr(tree, name) for name in NODES} | {"chance": tree.value[:, 0, 1]}
            save_file(
                {name: np.array(each) for name, each in arrays.items()}, folder / f"{number:05}.safetensors"
            )

    def load(self, folder: Path) -> None:
        self.loaded = [load_file(path) for path in sorted(folder.glob("*.safetensors"))]


def _leaves(tree: dict[str, np.ndarray], features: np.ndarray) -> np.ndarray:
    left, right, feature, threshold, missing_left = (tree[name] for name in NODES)
    node, rows = np.zeros(len(features), np.int64), np.arange(len(features))
    # No path is longer than the tree has nodes, even in a damaged file.
    for _ in left:
        rows = rows[left[node[rows]] != LEAF]
        if not len(rows):
            break
        at = node[rows]
        values = features[rows, feature[at]]
        goes_left = np.where(np.isnan(values), missing_left[at], values <= threshold[at])
        node[rows] = np.where(goes_left, left[at], right[at])
    return node
