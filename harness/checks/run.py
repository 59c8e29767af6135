"""Finds what a file or a name stands for, and runs the checks of its kind."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from harness.checks.datasets import check_dataset
from harness.checks.imports import check_light
from harness.checks.metrics import check_metric
from harness.checks.options import OPTIONS, for_specimen
from harness.checks.outcome import Outcome, attempt
from harness.checks.specimen import settings_for
from harness.checks.stages import check_stage
from harness.competition.grid import lacking
from harness.competition.options import configure
from harness.competition.setting import Setting
from harness.errors import InputError
from harness.plugin.choice import Choice, parse
from harness.plugin.descriptions import Dataset, Description, Metric, Model, Sampler, Stage
from harness.plugin.objects import enter
from harness.plugin.registry import Entry, Registry, discover


def check_plugin(target: Any, **options: Any) -> list[Outcome]:
    """Runs the contract checks, and raises an AssertionError that lists any failures, for use in a test.

    `target` is a plugin file, an entry point's name, a name such as "knn:k=5", a description or an estimator.
    The keywords are the flags of `harness plugin check`.
    """
    __tracebackhide__ = True
    if extra := sorted(set(options) - {"config", *OPTIONS}):
        raise InputError(f'The checks have no option "{extra[0]}". See harness plugin check --help.')
    found = list(outcomes(target, options.pop("config", None), options))
    if failed := [f"{each}\n{each.traceback}".strip() for each in found if each.status == "failed"]:
        raise AssertionError("\n".join(failed))
    return found


def outcomes(target: Any, config: str | Path | None, given: dict[str, Any]) -> Iterator[Outcome]:
    options = configure(config, given)
    is_file = isinstance(target, Path) or (isinstance(target, str) and target.endswith(".py"))
    if is_file and not Path(target).is_file():
        raise InputError(f'There is no plugin file "{target}". Check the path.')
    registry = discover([*options.plugin, Path(target)] if is_file else options.plugin)
    plugin = Path(target).resolve().name if is_file else target if isinstance(target, str) else None
    broken = [problem for problem in registry.problems if problem.plugin == plugin]
    for problem in broken:
        yield Outcome(problem.plugin, "loads", "failed", str(problem), problem.traceback)
    chosen = [] if is_file else _named(target, registry)
    chosen = chosen or [(each, name) for (_, name), each in registry.entries.items() if each.plugin == plugin]
    if not (chosen or broken):
        if is_file:
            raise InputError(f'"{target}" offers nothing to check. Return a description from its hook.')
        raise registry.unknown("plugin", target, sorted({name for _, name in registry.entries}))
    asked = for_specimen(options)
    for origin, name in {entry.origin: entry.plugin for entry, _ in chosen if entry.origin}.items():
        light = partial(check_light, origin)
        yield attempt(name, "no heavy import at load", light, "It must load in a fresh process too.")
    for entry, text in chosen:
        choice = registry.choose(type(entry.description), text)
        if choice.parameters:
            with suppress(ImportError):  # The first check reports that, with its traceback.
                choice.bound(*[] if isinstance(choice.description, Dataset) else [None])
        title = f"{choice.description.kind} {choice.text}"
        with threadpool_limits(1):
            if isinstance(choice.description, Dataset):
                yield from check_dataset(choice, registry, title)
            else:
                yield from _on_data(choice, settings_for(asked, registry), title)


def _named(target: Any, registry: Registry) -> list[tuple[Entry, str]]:
    if not isinstance(target, str):
        bare = Sampler if hasattr(target, "fit_resample") else Model
        kind = type(target) if isinstance(target, Description) else bare
        name = enter(registry, kind, target)
        return [(registry.entries[kind.kind, name], name)]
    return [(entry, target) for (_, name), entry in registry.entries.items() if name == parse(target)[0]]


def _on_data(choice: Choice[Any], settings: Sequence[Setting], title: str) -> Iterator[Outcome]:
    """A plugin that declines the data has proved nothing, and so does not pass."""
    reason = lacking(
        choice.description,
        settings[0].stage_roles if isinstance(choice.description, Stage) else settings[0].data.roles,
    )
    if not reason:
        is_metric = isinstance(choice.description, Metric)
        ran = False
        for outcome in (
            check_metric(choice, settings[0], title) if is_metric else check_stage(choice, settings, title)
        ):
            yield outcome
            ran, reason = ran or outcome.status != "skipped", outcome.message
        if ran:
            return
    remedy = "Name data that it applies to with --dataset and the flags of its columns."
    yield Outcome(title, "applies to the data", "failed", f"Nothing was checked: {reason}. {remedy}")
