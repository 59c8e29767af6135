"""What a bundle says about itself. This is a stored format: old files must go on fitting it."""

import inspect
from dataclasses import dataclass, field
from typing import Any, Self

from harness.data.encoding import Encoder
from harness.data.wording import quoted
from harness.errors import InputError
from harness.plugin.choice import Choice
from harness.plugin.context import Context, Input, Preset
from harness.plugin.descriptions import Model, Stage, resolve
from harness.plugin.registry import Registry

FORMAT = 1


@dataclass(frozen=True)
class Recipe:
    """A plugin by name alone, so that whichever release of it is installed can be asked for the part."""

    name: str
    parameters: dict[str, Any]
    """Those that the user gave and those that tuning chose."""
    defaults: dict[str, Any]
    """The factory's own on the day of the export, since a later release may change them."""
    uses: dict[str, "Recipe"] = field(default_factory=dict)

    @classmethod
    def of(cls, choice: Choice[Stage]) -> Self:
        defaults = {
            name: parameter.default
            for name, parameter in _taken_by(choice.description).items()
            if isinstance(parameter.default, int | float | str)
            and name not in {*choice.parameters, *choice.uses}
        }
        uses: dict[str, Recipe] = {parameter: cls.of(used) for parameter, used in choice.uses.items()}
        return cls(choice.name, dict(choice.parameters), defaults, uses)

    def choice(self, kind: type[Stage], registry: Registry) -> Choice[Stage]:
        entry = registry.entries.get((kind.kind, self.name))
        if entry is None:
            what = "model" if kind is Model else "feature step"
            raise InputError(
                f"The bundle needs the {what} {quoted(self.name)}, and no plugin here offers it. Install "
                "its package, or name its file with --plugin (in Python, plugin=)."
                + "".join(f" {problem}" for problem in registry.problems)
            )
        taken = _taken_by(entry.description)
        parameters = {name: value for name, value in self.defaults.items() if name in taken} | self.parameters
        uses = {parameter: used.choice(Model, registry) for parameter, used in self.uses.items()}
        return Choice(entry.description, self.name, "", parameters, uses)


def _taken_by(description: Stage) -> dict[str, inspect.Parameter]:
    """The factory's parameters after the context."""
    return dict(list(inspect.signature(resolve(description.factory)).parameters.items())[1:])


@dataclass(frozen=True)
class Fit:
    """The facts of the `Context` in which the parts were made."""

    seed: int
    preset: Preset
    rows: int
    frauds: int

    @property
    def context(self) -> Context:
        # The machine that scores may lack the accelerator of the one that trained.
        return Context(self.seed, self.preset, "cpu", self.rows, self.frauds)


@dataclass(frozen=True)
class Fitted:
    """Everything about a fitted entrant but its parts' own files."""

    fit: Fit
    steps: list[Recipe]
    reads_log: bool
    hidden_role: str | None
    encoder: Encoder
    model: Recipe
    input: Input
    ranks_only: bool
    odds: float


@dataclass(frozen=True)
class Manifest:
    format: int
    entrant: str
    dataset: str
    versions: dict[str, str]
    """For people to read. Loading never compares them."""
    schema: dict[str, Any]
    """How to read new rows; see `harness.data.loading.reload`."""
    forward: bool
    """Whether test rows followed training rows in time, which decides what `past` is."""
    label_delay: float
    """In seconds."""
    fitted: Fitted
