"""A competition from options to leaderboard."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from harness.competition import facts, outputs
from harness.competition.grid import Entrant, Grid, check_names, choose_metrics
from harness.competition.options import Options, configure
from harness.competition.plan import Plan
from harness.competition.runner import Progress, Runner, open_runner
from harness.competition.setting import Setting, arrange
from harness.competition.standings import Finish, rank
from harness.competition.tasks import Result, Setback, Task
from harness.data.dataset import Finding
from harness.errors import InputError
from harness.plugin.descriptions import Dataset, Features, Metric, Model, Sampler
from harness.plugin.fingerprint import versions
from harness.plugin.objects import enter
from harness.plugin.registry import Registry, discover
from harness.ranking.leaderboard import MAIN, Leaderboard, Overlap, Standing

INCUMBENT = "raw/none/incumbent"
CHALLENGER_REPEATS = 3
CURVES_FOR_LEADERS = 5

Fits = Sequence[Task | Result]


class Watcher:
    """Told how a competition goes. This one shows nothing."""

    def loaded(self, options: Options, registry: Registry) -> None: ...

    def arranged(self, setting: Setting, entrants: list[Entrant]) -> None: ...

    def progressed(self, progress: Progress, values: dict[str, float | str]) -> None:
        """`values` has the PR-AUC, or the status, of each entrant that has ended."""

    def faulted(self, traceback: str) -> None: ...

    def written(self, paths: list[Path]) -> None: ...


def run(
    config: str | Path | None, given: dict[str, Any], watcher: Watcher, out: Path | None = None
) -> Leaderboard:
    """`out` is the folder to use where the options name none."""
    options, registry = enrol(configure(config, given))
    watcher.loaded(options, registry)
    check_names(options, registry)
    out = options.out or out
    outputs.check_writable(out, options.scores, options.dataset)
    setting = arrange(options, registry)
    name = outputs.choose_name(setting, options, config, out)
    with open_runner(setting.options) as runner:
        board = Competition(setting, registry, runner, watcher).hold(name)
    if out:
        watcher.written(outputs.write_reports(board, out))
    return board


def enrol(options: Options) -> tuple[Options, Registry]:
    """Loads the plugins, and replaces any object in the options with a name."""
    registry = discover(options.plugin)
    kinds = {"features": Features, "samplers": Sampler, "models": Model, "metrics": Metric}
    named: dict[str, Any] = {
        key: [enter(registry, kind, item) for item in getattr(options, key)]
        for key, kind in kinds.items()
        if getattr(options, key)
    }
    if isinstance(options.dataset, Dataset):
        named["dataset"] = enter(registry, Dataset, options.dataset)
    defaults = {"repeats": CHALLENGER_REPEATS} if options.challenger else {}
    return Options.parse(options.given() | named).over(defaults), registry


@dataclass
class Competition:
    setting: Setting
    registry: Registry
    runner: Runner
    watcher: Watcher

    def hold(self, name: str) -> Leaderboard:
        setting, options = self.setting, self.setting.options
        entrants = list(map(self._given_frauds, Grid(options, self.registry, setting.stage_roles).entrants()))
        plan = Plan(setting, choose_metrics(options, self.registry, setting.data.roles))
        self.watcher.arranged(setting, entrants)
        finishes, fits, reference = self._fit(plan, entrants)
        units = reference["units"]
        standings, metrics = rank(finishes, plan.metrics, reference["references"], min(units.values()))
        standings, overlap = self._illustrate(plan, standings, fits)
        if options.scores:
            scored = {each.id: fits[each.id] for each in standings if each.status == "ok"}
            outputs.write_scores(setting, {entrant: self._results(each) for entrant, each in scored.items()})
        review = facts.review_facts(setting, reference)
        found = facts.data_findings(setting) + facts.review_findings(review, units)
        found += [Finding(str(problem), headline=True) for problem in self.registry.problems]
        found += self._metric_faults(finishes)
        return Leaderboard(
            name=name,
            description=options.description or None,
            competition=outputs.identity(setting),
            **options.model_dump(include={"preset", "seed", "repeats", "tune", "challenger", "published"}),
            narrowed=any(
                (options.features, options.samplers, options.models, options.entrants, options.challenger)
            ),
            dataset=facts.dataset_facts(setting),
            split=facts.split_facts(setting, units),
            review=review,
            metrics=metrics,
            warnings=[finding.text for finding in found if finding.headline],
            findings=[finding.text for finding in found if not finding.headline],
            incumbent=overlap,
            summaries={
                label: [each.id for each in standings if any(fnmatchcase(each.id, glob) for glob in globs)]
                for label, globs in options.summaries.items()
            },
            versions=versions(),
            entrants=standings,
        )

    def _metric_faults(self, finishes: list[Finish]) -> list[Finding]:
        results = [each.outcome for each in finishes if isinstance(each.outcome, Result)]
        faults = {metric: fault for result in results for metric, fault in result.faults.items()}
        for fault in faults.values():
            self.watcher.faulted(fault.traceback)
        return [
            Finding(f'The metric "{metric}" is missing wherever it failed: {fault.reason}', headline=True)
            for metric, fault in faults.items()
        ]

    def _given_frauds(self, entrant: Entrant) -> Entrant:
        labels = self.setting.splitter.labels
        if entrant.skipped or entrant.model.description.learns_from == "legitimate":
            return entrant
        if all(labels[fold.train].any() for fold in self.setting.folds):
            return entrant
        return replace(
            entrant,
            skipped=f"{entrant.model.name} needs frauds to learn from, and the training rows hold none",
        )

    def _fit(
        self, plan: Plan, entrants: list[Entrant]
    ) -> tuple[list[Finish], dict[str, Fits], dict[str, Any]]:
        # Baselines first, for an early answer; then the slowest, so that no core idles at the end.
        running = [each for each in entrants if not each.skipped]
        running.sort(key=lambda each: (not each.baseline, -sum(part.description.cost for part in each.parts)))
        fits: dict[str, Fits] = {each.id: plan.fits(each) for each in running}
        targets = {
            each.id: plan.measures(fits[each.id], each.model.description.ranks_only) for each in running
        }
        if incumbent := plan.incumbent():
            fits[INCUMBENT], targets[INCUMBENT] = incumbent, plan.measures(incumbent, ranks_only=True)
        given = {part.text: part for each in running for part in each.parts if part.parameters}

        def report(progress: Progress) -> None:
            ended = {name: progress.finished.get(target.key) for name, target in targets.items()}
            self.watcher.progressed(progress, {name: _gist(each) for name, each in ended.items() if each})

        first = [*map(plan.probe, given.values()), plan.references()]
        outcomes = self.runner.run([*first, *targets.values()], report)
        reference, ended = outcomes[len(first) - 1], dict(zip(targets, outcomes[len(first) :], strict=True))
        if isinstance(reference, Setback):
            raise InputError(f"Cannot compute the {reference.reason}")
        finishes = [
            Finish(
                each.id,
                ended.get(each.id) or Setback("skipped", str(each.skipped)),
                each.baseline,
                each.judged,
                each.control,
            )
            for each in entrants
        ]
        if incumbent:
            finishes.append(Finish(INCUMBENT, ended[INCUMBENT], baseline=True))
        return finishes, fits, reference.notes

    def _illustrate(
        self, plan: Plan, standings: list[Standing], fits: dict[str, Fits]
    ) -> tuple[list[Standing], Overlap | None]:
        """Adds curves to the leaders and the baselines, and sets the leader beside the incumbent."""
        ranked = [each for each in standings if each.status == "ok"]
        shown = [each.id for place, each in enumerate(ranked) if each.baseline or place < CURVES_FOR_LEADERS]
        drawn = dict(zip(shown, self.runner.run([plan.curves(fits[name]) for name in shown]), strict=True))
        curves = {name: each.notes for name, each in drawn.items() if isinstance(each, Result)}
        standings = [each.model_copy(update={"curves": curves.get(each.id, {})}) for each in standings]
        leader = next((each.id for each in ranked if each.id != INCUMBENT), None)
        if INCUMBENT not in fits or leader is None:
            return standings, None
        counts = (
            self._results([plan.overlap(fits[INCUMBENT], fits[leader])])[0].arrays["counts"].round(1).tolist()
        )
        names = ("both", "only_incumbent", "only_leader", "neither")
        return standings, Overlap(leader=leader, **dict(zip(names, counts, strict=True)))

    def _results(self, fits: Fits) -> list[Result]:
        outcomes = iter(self.runner.run([each for each in fits if isinstance(each, Task)]))
        results = [next(outcomes) if isinstance(each, Task) else each for each in fits]
        for result in results:
            if isinstance(result, Setback):
                raise InputError(
                    f"Cannot finish the leaderboard: {result.reason}. Run the same command again."
                )
        return [result for result in results if isinstance(result, Result)]


def _gist(outcome: Result | Setback) -> float | str:
    if isinstance(outcome, Setback):
        return outcome.status
    return float(outcome.arrays[f"{MAIN} values"].mean())
