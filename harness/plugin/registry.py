"""Finds plugins by entry point and by file. One that is broken is reported, and the others still work."""

import difflib
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from harness.errors import InputError
from harness.plugin.choice import Choice, Kind, parse
from harness.plugin.descriptions import Dataset, Description, Features, Metric, Model, Sampler, Stage, resolve
from harness.plugin.fingerprint import fingerprint
from harness.plugin.flaws import flaw_in
from harness.plugin.hooks import PROJECT, Hooks
from harness.plugin.importing import import_file, import_package, start_afresh
from harness.plugin.sources import BUILT_IN

HOOKS: dict[type[Description], str] = {
    Dataset: "harness_datasets",
    Features: "harness_features",
    Sampler: "harness_samplers",
    Model: "harness_models",
    Metric: "harness_metrics",
}


@dataclass(frozen=True)
class Entry:
    description: Any
    plugin: str
    """The entry point's or the file's name."""
    source: Callable[[], str]
    """Hashes the code behind the description."""
    origin: str = ""
    """The plugin's file or module, where it has one."""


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
        if "/" in text and issubclass(kind, Stage):
            raise InputError(f'"{text}" holds a "/", which separates the parts of an entrant. Leave it out.')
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
        if flaw := flaw_in(entry.description):
            reason = f'offers the {kind} "{name}", but {flaw}'
        elif (kind, name) in self.entries:
            owner = self.entries[kind, name].plugin
            reason = f'offers the {kind} "{name}", a name that "{owner}" already uses. Rename it.'
        else:
            self.entries[kind, name] = entry
            return
        self.problems.append(Problem(entry.plugin, reason))

    def drop_stranded(self) -> None:
        """A plugin whose `uses` names a model that is absent would stop every default competition."""
        for (kind, name), entry in list(self.entries.items()):
            used = {text.partition(":")[0] for text in getattr(entry.description, "uses", {}).values()}
            if absent := sorted(model for model in used if (Model.kind, model) not in self.entries):
                del self.entries[kind, name]
                reason = (
                    f'offers the {kind} "{name}", which uses the model "{absent[0]}". Load its plugin too.'
                )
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
        origin = module.__name__ if module.__spec__ else str(module.__file__)
        for description in descriptions:
            self.add(Entry(description, plugin, source, origin))


def discover(files: Iterable[Path] = ()) -> Registry:
    registry, files = Registry(), list(dict.fromkeys(Path(file).resolve() for file in files))
    for file in files:
        if not file.is_file():
            raise InputError(f'There is no plugin file "{file}". Check the path given to --plugin.')
    start_afresh([file.parent for file in files])
    # Our own plugins go first, so that another package cannot take a baseline's name.
    points = sorted(
        entry_points(group=PROJECT), key=lambda p: (not p.value.startswith(f"{BUILT_IN}."), p.name)
    )
    for point in points:
        registry.load(point.name, partial(import_package, point.value))
    for file in files:
        registry.load(file.name, partial(import_file, file))
    registry.drop_stranded()
    return registry


def _described_by(module: ModuleType) -> list[Description]:
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(Hooks)
    manager.register(module)
    hooks = [caller.name for caller in manager.get_hookcallers(module) or []]
    valid = ", ".join(HOOKS.values())
    named = [name for name, value in vars(module).items() if name.startswith("harness_") and callable(value)]
    if misspelt := sorted({*hooks, *named} - set(HOOKS.values())):
        raise ValueError(f'"{misspelt[0]}" is not a hook. The hooks are {valid}')
    if unmarked := sorted(set(named) - set(hooks)):
        raise ValueError(f"{unmarked[0]} is not marked as a hook. Put @harness.hookimpl above it")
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
    return [_resolved_in(module, description) for description in descriptions]


def _resolved_in(module: ModuleType, description: Description) -> Description:
    """No worker can import a plugin file by name, so f"{__name__}:factory" is looked up here."""
    own: dict[str, Any] = {
        name: resolve(value)
        for name, value in vars(description).items()
        if not module.__spec__ and isinstance(value, str) and value.startswith(f"{module.__name__}:")
    }
    return replace(description, **own) if own else description
