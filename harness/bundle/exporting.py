"""From options to a bundle: choose the entrant, refit it on all labelled rows, and save it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from harness.bundle import archive, reading
from harness.bundle.log import Log
from harness.bundle.manifest import FORMAT, Fitted, Manifest
from harness.bundle.parts import Files
from harness.bundle.refit import refit
from harness.bundle.scoring import Bundle
from harness.competition import outputs
from harness.competition.grid import NO_SAMPLER, Entrant, Grid, check_names
from harness.competition.options import Options, configure, seconds
from harness.competition.plan import Plan, task
from harness.competition.run import INCUMBENT, Competition, Watcher, enrol
from harness.competition.runner import Runner, open_runner
from harness.competition.setting import Setting, arrange
from harness.competition.store import Store
from harness.competition.tasks import Result, Setback, Task
from harness.errors import InputError
from harness.fitting.tuning import tuned
from harness.plugin.fingerprint import versions
from harness.plugin.registry import Registry
from harness.ranking.leaderboard import Leaderboard

PROVING_ROWS = 500


class FitFailed(InputError):
    def __init__(self, message: str, traceback: str = "") -> None:
        super().__init__(message)
        self.traceback = traceback


class ExportWatcher(Watcher):
    def refitting(self, setting: Setting, entrant: Entrant, board: Leaderboard | None) -> None:
        """`board` is the competition that chose the entrant, if one was held."""


@dataclass(frozen=True)
class Exported:
    manifest: Manifest
    members: Files
    registry: Registry
    board: Leaderboard | None


def export(
    dataset: Any = None,
    *,
    to: str | Path | None = None,
    entrant: str | None = None,
    config: str | Path | None = None,
    **options: Any,
) -> Bundle:
    """Refits an entrant on all labelled rows, and saves it if `to` is given. The keywords are `compete`'s.

    `entrant` is an id such as "history/smote/lightgbm", or a model's name. By default it is the leader.
    """
    path = None if to is None else Path(to).expanduser()
    made = run(config, {"dataset": dataset, **options}, entrant, path, ExportWatcher())
    # Any pickle here was made a moment ago, from the caller's own plugins.
    return Bundle(made.manifest, made.members, made.registry, allow_pickle=True, jobs=None)


def run(
    config: str | Path | None,
    given: dict[str, Any],
    name: str | None,
    to: Path | None,
    watcher: ExportWatcher,
) -> Exported:
    options, registry = enrol(configure(config, given))
    watcher.loaded(options, registry)
    check_names(options, registry)
    if name is not None:
        _named(name, Grid(options, registry, frozenset()))  # Refuses a misspelt name before any data is read.
    if to:
        archive.check_destination(to)
    outputs.check_writable(options.out, options.scores, options.dataset)
    setting = arrange(options, registry)
    grid, board = Grid(setting.options, registry, setting.stage_roles), None
    with open_runner(setting.options) as runner:
        if name is None:
            board = _hold(Competition(setting, registry, runner, watcher), options, config)
            entrant = _leader(board, grid)
        else:
            entrant = _named(name, grid)
        if entrant.skipped:
            raise InputError(f"Cannot export {entrant.id}: {entrant.skipped}.")
        watcher.refitting(setting, entrant, board)
        result = _refit(setting, entrant, registry, runner)
    manifest, members = _assemble(setting, entrant, result)
    if to:
        archive.write(to, manifest, members)
    return Exported(manifest, members, registry, board)


def _named(name: str, grid: Grid) -> Entrant:
    match name.split("/"):
        case [model]:
            return grid.entrant((grid.sets[0], NO_SAMPLER, model))
        case [features, sampler, model]:
            return grid.entrant((features, sampler, model))
    raise InputError(f'Cannot read the entrant "{name}". Write a model, or features/sampler/model.')


def _hold(competition: Competition, asked: Options, config: str | Path | None) -> Leaderboard:
    board = competition.hold(outputs.choose_name(competition.setting, asked, config, asked.out))
    if asked.out:
        competition.watcher.written(outputs.write_reports(board, asked.out))
    return board


def _leader(board: Leaderboard, grid: Grid) -> Entrant:
    leader = next((standing.id for standing in board.ranked if standing.id != INCUMBENT), None)
    if leader is None:
        first = next(standing for standing in board.entrants if standing.status != "ok")
        raise FitFailed(f"No entrant finished, so there is none to export. {first.id}: {first.reason}")
    return next(entrant for entrant in grid.entrants() if entrant.id == leader)


def _refit(setting: Setting, entrant: Entrant, registry: Registry, runner: Runner) -> Result:
    rows = setting.data.rows
    labelled = np.flatnonzero(~np.isnan(np.asarray(rows.label)))
    history = None if setting.forward else rows.position
    whole = replace(setting.folds[0], train=labelled, test=labelled[-PROVING_ROWS:], history=history)
    plan = Plan(replace(setting, folds=[whole]), [])
    features, model = plan.features(entrant, 0), entrant.model
    if isinstance(search := plan.search(entrant, features), Task):
        model, _ = tuned(model, _result(runner, search, entrant).notes["trials"])
    unnamed = [name for (_, name), entry in registry.entries.items() if not entry.origin]
    fit = task(refit, *features.arguments, entrant.sampler, model, unnamed, stage="the refit")
    # The result may hold a pickle, which must never be taken from a store that others can write to.
    private = Store(runner.scratch / "export")
    with private.scratch():
        return _result(replace(runner, store=private), fit, entrant)


def _result(runner: Runner, target: Task, entrant: Entrant) -> Result:
    (outcome,) = runner.run([target])
    if isinstance(outcome, Setback):
        message = f"Cannot export {entrant.id}: {outcome.reason.rstrip('.')}."
        raise InputError(message) if outcome.status == "skipped" else FitFailed(message, outcome.traceback)
    return outcome


def _assemble(setting: Setting, entrant: Entrant, result: Result) -> tuple[Manifest, Files]:
    fitted = TypeAdapter(Fitted).validate_python(result.notes)
    members = {name: content.tobytes() for name, content in result.arrays.items()}
    if fitted.reads_log:
        members[archive.LOG] = Log.of(setting.data, with_labels=setting.forward).to_parquet()
    manifest = Manifest(
        format=FORMAT,
        entrant=entrant.id,
        dataset=setting.name,
        versions=versions(),
        schema=reading.narrowed(setting.data.schema, has_steps=bool(entrant.chain)),
        forward=setting.forward,
        label_delay=seconds(setting.options.label_delay),
        fitted=fitted,
    )
    return manifest, members
