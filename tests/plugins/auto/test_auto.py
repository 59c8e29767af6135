from dataclasses import replace

import numpy as np
import pytest

import harness
from harness_plugins.auto import average
from harness_plugins.auto.average import Auto
from harness_plugins.auto.portfolio import PORTFOLIO
from harness_plugins.baselines.boosting import Boosting
from harness_plugins.baselines.forest import Forest

RANDOM = np.random.default_rng(0)
FEATURES = RANDOM.normal(size=(3000, 3)).astype(np.float32)
LABELS = ((np.floor(FEATURES[:, 0] * 8) % 4 == 0) & (RANDOM.random(3000) < 0.7)).astype(int)
CONTEXT = harness.Context(
    preset="quick",
    rows=3000,
    frauds=int(LABELS.sum()),
    holdout=lambda share: np.split(np.arange(3000), [2000]),
)


def test_the_score_is_the_weighted_mean_of_the_members():
    auto = Auto(CONTEXT, boosting=3, shallow=0, forest=1, dense=0).fit(FEATURES, LABELS)
    boosting, forest = (
        member.fit(FEATURES, LABELS).predict_proba(FEATURES)
        for member in (Boosting(CONTEXT), Forest(replace(CONTEXT, seed=1)))
    )
    assert auto.predict_proba(FEATURES) == pytest.approx(0.75 * boosting + 0.25 * forest)


def test_weights_are_searched_only_where_frauds_are_plentiful(monkeypatch):
    usual = {name: member.weight for name, member in PORTFOLIO.items()}
    assert Auto(CONTEXT).fit(FEATURES, LABELS).notes["weights"] == pytest.approx(usual)
    monkeypatch.setattr(average, "PLENTY_OF_FRAUDS", 100)
    searched = Auto(CONTEXT).fit(FEATURES, LABELS).notes["weights"]
    assert searched != pytest.approx(usual)
    assert sum(searched.values()) == pytest.approx(1)
