"""Averages the portfolio's probabilities, with weights that are searched only where frauds are plentiful."""

import json
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any, Self

import numpy as np

import harness
from harness_plugins.auto.portfolio import PORTFOLIO
from harness_plugins.shared.parameters import require_within

# With fewer, the validation rows' noise is larger than the differences between the members.
PLENTY_OF_FRAUDS = 2500
VALIDATION_SHARE = 0.25
WEIGHT_MULTIPLES = (0.0, 1.0, 3.0)


class Auto:
    """Each parameter is a member's weight. Giving any fixes them all."""

    def __init__(
        self,
        context: harness.Context,
        boosting: float | None = None,
        shallow: float | None = None,
        forest: float | None = None,
        dense: float | None = None,
    ) -> None:
        given = {"boosting": boosting, "shallow": shallow, "forest": forest, "dense": dense}
        require_within(0, np.inf, **given)
        self.context = context
        self.weights = {
            name: PORTFOLIO[name].weight if weight is None else weight for name, weight in given.items()
        }
        if not any(self.weights.values()):
            raise harness.InputError("Every member of auto has a weight of 0. Give one a weight above 0.")
        self.searches = context.frauds >= PLENTY_OF_FRAUDS and set(given.values()) == {None}

    def fit(self, features: np.ndarray, labels: np.ndarray) -> Self:
        if self.searches:
            with suppress(harness.NotApplicable):
                self.weights = self._searched_weights(features, labels)
        self._make_members()
        self._fit_members(features, labels)
        self.notes = {"weights": self._shares()}
        return self

    def predict_proba(self, features: np.ndarray) -> np.ndarray:
        chances = self._chances(features)
        chance = np.clip(sum(share * chances[name] for name, share in self._shares().items()), 0, 1)
        return np.column_stack([1 - chance, chance])

    def contributions(self, features: np.ndarray) -> np.ndarray:
        """Those of the heaviest member that has any: the members' scales do not add up."""
        return self._explainer().contributions(features)

    @property
    def feature_importances_(self) -> np.ndarray:
        return self._explainer().feature_importances_

    def save(self, folder: Path) -> None:
        (folder / "weights.json").write_text(json.dumps(self.weights))
        for place, model in self._places(folder):
            place.mkdir()
            model.save(place)

    def load(self, folder: Path) -> None:
        self.weights = json.loads((folder / "weights.json").read_text())
        self._make_members()
        for place, model in self._places(folder):
            model.load(place)

    def _shares(self) -> dict[str, float]:
        return {name: weight / sum(self.weights.values()) for name, weight in self.weights.items() if weight}

    def _make_members(self) -> None:
        seeds = iter(range(self.context.seed, self.context.seed + 100))
        self.members = {
            name: [
                PORTFOLIO[name].make(replace(self.context, seed=next(seeds)))
                for _ in range(PORTFOLIO[name].copies)
            ]
            for name in self._shares()
        }

    def _fit_members(self, features: np.ndarray, labels: np.ndarray) -> None:
        for name, models in self.members.items():
            converted = self.context.convert(features, PORTFOLIO[name].input)
            for model in models:
                model.fit(converted, labels)

    def _chances(self, features: np.ndarray) -> dict[str, np.ndarray]:
        chances = {}
        for name, models in self.members.items():
            converted = self.context.convert(features, PORTFOLIO[name].input)
            chances[name] = np.mean([model.predict_proba(converted)[:, 1] for model in models], axis=0)
        return chances

    def _searched_weights(self, features: np.ndarray, labels: np.ndarray) -> dict[str, float]:
        """The mean of the best few of a coarse grid, which is steadier than the single best."""
        from sklearn.metrics import average_precision_score

        fitting, validating = self.context.holdout(VALIDATION_SHARE)
        self._make_members()
        self._fit_members(features[fitting], labels[fitting])
        chances = np.column_stack(list(self._chances(features[validating]).values()))
        grid = np.array(list(product(WEIGHT_MULTIPLES, repeat=len(self.weights))))[1:] * list(
            self.weights.values()
        )
        grid = np.unique((grid / grid.sum(axis=1, keepdims=True)).round(9), axis=0)
        quality = [average_precision_score(labels[validating], chances @ weights) for weights in grid]
        best = grid[np.argsort(quality, kind="stable")[-5:]].mean(axis=0)
        return dict(zip(self.weights, best.tolist(), strict=True))

    def _explainer(self) -> Any:
        for name in sorted(self.members, key=self.weights.__getitem__, reverse=True):
            if hasattr(self.members[name][0], "contributions"):
                return self.members[name][0]
        raise AttributeError("no member with a weight explains its scores")

    def _places(self, folder: Path) -> list[tuple[Path, Any]]:
        return [
            (folder / f"{name}-{copy}", model)
            for name, models in self.members.items()
            for copy, model in enumerate(models)
        ]
