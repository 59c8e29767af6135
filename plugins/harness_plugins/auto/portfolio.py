"""The members of `auto`. Each sizes itself to the number of frauds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import harness
from harness_plugins.baselines.boosting import Boosting
from harness_plugins.baselines.forest import Forest

if TYPE_CHECKING:
    from optuna import Trial


@dataclass(frozen=True)
class Member:
    make: Callable[[harness.Context], Any]
    input: harness.Input
    weight: float
    copies: int = 1
    """Fits under different seeds, which share the weight."""


def _shallow(context: harness.Context) -> Boosting:
    return Boosting(context, leaves=max(6, round(context.frauds**0.3)), feature_share=0.3)


def _dense(context: harness.Context) -> Any:
    from harness_plugins.shared.dense import DenseClassifier

    # The paper's own schedule is there to reproduce the paper, and is slower and weaker than the standard one.
    return DenseClassifier(replace(context, preset="standard") if context.preset == "paper" else context)


PORTFOLIO = {
    "boosting": Member(Boosting, "native", 0.4),
    "shallow": Member(_shallow, "native", 0.15),
    "forest": Member(Forest, "native", 0.2),
    "dense": Member(_dense, "compressed", 0.25, copies=2),
}


def space(trial: "Trial") -> dict[str, Any]:
    return {name: trial.suggest_float(name, 0.02, 1.0, log=True) for name in PORTFOLIO}
