"""Finds plugins by entry point and by file. One that is broken is reported, and the others still work."""

import difflib
import re
import sys
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle
import pluggy

from harness.errors import InputError
from harness.plugin.choice import Choice, Kind, parse
from harness.plugin.descriptions import Dataset, Description, Features, Metric, Model, Sampler
from harness.plugin.fingerprint import fingerprint
from harness.plugin.hooks import PROJECT, Hooks

HOOKS: dict[type[Description], str] = {
    Dataset: "harness_datasets",
    Features: "harness_features",
    Sampler: "harness_samplers",
    Model: "harness_models",
    Metric: "harness_metrics",
}
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]*")
RESERVED = ("raw", "default", "incumbent")


@dataclass(frozen=True)
class Entry:
    description: Any
    plugin: str
    """The entry point's or the file's name."""
    source: Callable[[], str]
    """Hashes the code behind the description."""


@dataclass(frozen=True)
class Problem:
    plugin: str
    reason: str
    traceback: str = ""

    def __str__(self) -> str:
        return f'Plugin "{self.plugin}" {self.reason}'


@dataclass
class Registry:
    entries: dict[tuple[str, str], Entry] = field(default_factory=dict)
    """By kind and name."""
    problems: list[Problem] = field(default_factory=list)

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [entry.description for entry in self.entries.values() if isinstance(entry.description, kind)]

    def choose(self, kind: type[Kind], text: str) -> Choice[Kind]:
        name, text, parameters = parse(text)
        entry = self.entries.get((kind.kind, name))
        if entry is None:
            raise self.unknown(kind.kind, name, [description.name for description in self.all(kind)])
        uses = {
            parameter: self.choose(Model, str(parameters.pop(parameter, default)))
            for parameter, default in getattr(entry.description, "uses", {}).items()
        }
        return Choice(entry.description, text, entry.source(), parameters, uses)

    def unknown(self, what: str, name: str, known: list[str]) -> InputError:
        hint = "".join(f' Did you mean "{near}"?' for near in difflib.get_close_matches(name, known, 1))
        broken = "".join(f" {problem}" for problem in self.problems)
        what = "feature step" if what == Features.kind else what
        return InputError(f'There is no {what} "{name}".{hint} Choose from: {", ".join(known)}.{broken}')

    def add(self, entry: Entry) -> None:
        kind, name = entry.description.kind, entry.description.name
        if not NAME.fullmatch(name) or name in RESERVED:
            reason = f'cannot use the name "{name}". Use letters, digits and "-", and none of {RESERVED}.'
        elif (kind, name) in self.entries:
            owner = self.entries[kind, name].plugin
            reason = f'offers the {kind} "{name}", a name that "{owner}" already uses. Rename it.'
        else:
            self.entries[kind, name] = entry
            return
        self.problems.append(Problem(entry.plugin, reason))

    def load(self, plugin: str, importer: Callable[[], ModuleType]) -> None:
        try:
            module = importer()
            descriptions = _described_by(module)
        except (Exception, SystemExit) as error:
            reason = f"did not load: {type(error).__name__}: {error}".rstrip(".") + "."
            self.problems.append(Problem(plugin, reason, traceback.format_exc()))
            return
        source = cache(partial(fingerprint, module))
        for description in descriptions:
            self.add(Entry(description, plugin, source))


def discover(files: Iterable[Path] = ()) -> Registry:
    registry = Registry()
    # Our own plugins go first, so that another package cannot take a baseline's name.
    points = sorted(
        entry_points(group=PROJECT), key=lambda p: (not p.value.startswith("harness_plugins."), p.name)
    )
    for point in points:
        registry.load(point.name, point.load)
    for file in dict.fromkeys(file.resolve() for file in files):
        if not file.is_file():
            raise InputError(f'There is no plugin file "{file}". Check the path given to --plugin.')
        registry.load(file.name, partial(_import_file, file))
    return registry


def _import_file(file: Path) -> ModuleType:
    name = "harness_file_" + re.sub(r"\W", "_", file.stem)
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file)
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    # Compiled afresh: cached bytecode misses an edit that keeps the size within the same second.
    exec(compile(file.read_bytes(), str(file), "exec"), module.__dict__)
    # Its code travels with each task, so that workers on other machines need no copy of the file.
    cloudpickle.register_pickle_by_value(module)
    return module


def _described_by(module: ModuleType) -> list[Description]:
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(Hooks)
    manager.register(module)
    hooks = [caller.name for caller in manager.get_hookcallers(module) or []]
    valid = ", ".join(HOOKS.values())
    if misspelt := sorted(set(hooks) - set(HOOKS.values())):
        raise ValueError(f'"{misspelt[0]}" is not a hook. The hooks are {valid}')
    if not hooks:
        raise ValueError(f"it has no hook. Put @harness.hookimpl above one of {valid}")
    descriptions: list[Description] = []
    for kind, hook in HOOKS.items():
        answers = getattr(manager.hook, hook)()
        offered = answers[0] if answers else None
        if hook in hooks:
            if not isinstance(offered, list | tuple) or not all(isinstance(item, kind) for item in offered):
                raise TypeError(f"{hook} must return a list of harness.{kind.__name__}")
            descriptions += offered
    return descriptions
