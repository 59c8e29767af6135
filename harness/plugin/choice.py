"""A plugin together with the parameters that the user gave it: `spidernet:blocks=8`."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Generic, Self, TypeVar

from harness.errors import InputError
from harness.plugin.descriptions import Description, Stage, resolve

Kind = TypeVar("Kind", bound=Description, covariant=True)

# Any model takes these; the core acts on them and the factory never sees them.
CORE_PARAMETERS = ("input", "tune")


@dataclass(frozen=True)
class Choice(Generic[Kind]):
    description: Kind
    text: str
    """The name and the parameters in alphabetical order, as entrant ids show them."""
    source: str
    """A hash of the plugin's code."""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    uses: Mapping[str, "Choice[Any]"] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.description.name

    @property
    def identity(self) -> list[Any]:
        """Everything about the plugin that can change a result."""
        used = {parameter: choice.identity for parameter, choice in self.uses.items()}
        return [self.description.kind, self.name, self.source, dict(self.parameters), used]

    def with_defaults(self, **parameters: Any) -> Self:
        return replace(self, parameters={**parameters, **self.parameters})

    def make(self, *arguments: Any, **parameters: Any) -> Any:
        return self.bound(*arguments, **parameters)()

    def bound(self, *arguments: Any, **parameters: Any) -> Callable[[], Any]:
        """The factory with its arguments in place. A parameter that it does not take is an InputError."""
        factory = self._factory()
        given = {**self.parameters, **parameters, **{name: used.make for name, used in self.uses.items()}}
        if self.description.kind == "model":
            given = {name: value for name, value in given.items() if name not in CORE_PARAMETERS}
        taken = list(inspect.signature(factory).parameters.values())[len(arguments) :]
        names = [parameter.name for parameter in taken]
        unknown = sorted(set(given) - set(names))
        if unknown and not any(parameter.kind is parameter.VAR_KEYWORD for parameter in taken):
            raise InputError(
                f'"{self.name}" has no parameter "{unknown[0]}". It takes: {", ".join(names) or "none"}.'
            )
        return partial(factory, *arguments, **given)

    def _factory(self) -> Callable[..., Any]:
        try:
            return resolve(self.description.factory)
        except Exception as error:
            if isinstance(self.description, Stage):
                raise  # Only its own entrants fail, whereas none can run without a dataset or a metric.
            raise InputError(
                f'The {self.description.kind} "{self.name}" did not load: {type(error).__name__}: {error}. '
                f"Fix its plugin, or name another {self.description.kind}."
            ) from error


def parse(text: str) -> tuple[str, str, dict[str, Any]]:
    """The name, the text in its standard order, and the typed parameters."""
    name, *pairs = (part.strip() for part in text.split(":"))
    parameters: dict[str, Any] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        key = key.replace("-", "_")
        if not (key and equals and value) or key in parameters:
            raise InputError(
                f'Cannot read "{pair}" in "{text}". Give each parameter once, as NAME:key=value.'
            )
        parameters[key] = _typed(value)
    return name, ":".join([name, *sorted(pairs)]), parameters


def _typed(value: str) -> Any:
    for number in (int, float):
        try:
            return number(value)
        except ValueError:
            continue
    return {"true": True, "false": False}.get(value.lower(), value)
