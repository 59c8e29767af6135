"""What a hook returns: light descriptions of the five kinds of plugin."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from pkgutil import resolve_name
from typing import Any, ClassVar, Literal

from harness.plugin.context import Input

# A callable, or "package.module:name", which is imported only when it is needed.
Lazy = Callable[..., Any] | str


def resolve(target: Lazy) -> Callable[..., Any]:
    return resolve_name(target) if isinstance(target, str) else target


@dataclass(frozen=True)
class Description:
    kind: ClassVar[str]

    name: str
    factory: Lazy
    _: KW_ONLY
    summary: str = ""
    citation: str = ""
    needs: tuple[str, ...] = ()
    """Roles that the data must have, such as ("time", "account|merchant"); a bar means either."""
    default: bool = True
    """Whether it takes part when nobody names it."""


@dataclass(frozen=True, kw_only=True)
class Dataset(Description):
    """`factory(**parameters)` returns a DataFrame or the path of a table."""

    kind = "dataset"

    options: Mapping[str, Any] = field(default_factory=dict)
    """Values for options that the user leaves unset, such as {"label": "Class"}."""
    simulated: bool = False


@dataclass(frozen=True, kw_only=True)
class Stage(Description):
    """`factory(context, **parameters)` returns an unfitted object; see `harness.plugin.contracts`."""

    cost: float = 1.0
    """Rough time of one fit, with LightGBM at 1. It orders the work and never changes a result."""
    uses: Mapping[str, str] = field(default_factory=dict)
    """Parameters that name a model, with their defaults, such as {"model": "dnn"}.

    The factory receives each as `make(context, **parameters)`, whose model takes scaled input.
    """


@dataclass(frozen=True, kw_only=True)
class Features(Stage):
    """A default step is part of the default feature set; any other enters alone, under the baselines."""

    kind = "features"

    default: bool = False
    enters_alone: bool = True
    """False for a step that takes part only when it is named."""


@dataclass(frozen=True, kw_only=True)
class Sampler(Stage):
    kind = "sampler"


@dataclass(frozen=True, kw_only=True)
class Model(Stage):
    kind = "model"

    input: Input = "scaled"
    learns_from: Literal["sample", "all", "legitimate"] = "sample"
    """Only a model that learns from the sample meets every sampler. The others enter once."""
    ranks_only: bool = False
    """True when scores order the rows but are not probabilities."""
    space: Lazy | None = None
    """`space(trial)` returns the parameters for one Optuna trial."""
    also_on: tuple[str, ...] = ()
    """Further feature sets on which the default competition enters this model, where they apply."""


@dataclass(frozen=True, kw_only=True)
class Metric(Description):
    """`factory(cases, **parameters)` returns the metric's value."""

    kind = "metric"

    title: str = ""
    higher_is_better: bool = True
    per_fold: bool = True
    """True to measure each fold and average; False to measure all tested rows at once."""
    in_loss: bool = False
    """True when the value is a sum of losses: money, or cases where the data has no amounts."""
    needs_probability: bool = False
    interval: bool = False
    """True to repeat the measurement under bootstrap row weights, for an interval and a verdict."""
    batched: bool = False
    """True when the factory returns one value per draw, from `cases.totals`, in a single call."""
    references: Lazy | None = None
    """`references(cases)` returns named values to show beside the entrants'."""
    curve: Lazy | None = None
    """`curve(cases)` returns {x title: values, y title: values} for the HTML report."""
