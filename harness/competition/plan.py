"""The tasks behind each entrant. Entrants that share a stage share its task, by its key."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from harness.competition import steps
from harness.competition.bench import bench_key, lay_out
from harness.competition.grid import Entrant
from harness.competition.setting import Setting, array_hash
from harness.competition.tasks import Result, Task, leaves
from harness.fitting.tuning import INNER_FOLDS
from harness.plugin.choice import Choice
from harness.plugin.context import Context
from harness.plugin.descriptions import Metric, Stage
from harness.plugin.fingerprint import core_fingerprint, digest

SMALL_COST = 0.1


def task(
    function: Callable[..., Any],
    *arguments: Any,
    stage: str,
    cost: float = SMALL_COST,
    keep: Literal["store", "scratch"] = "store",
) -> Task:
    """A task whose key covers the core's code and every argument, so that none can be forgotten."""
    key = digest(core_fingerprint(), function.__name__, [_identity(item) for item in leaves(arguments)])
    return Task(key, function, arguments, stage, cost, keep)


def _identity(item: Any) -> Any:
    match item:
        case Task():
            return item.key
        case Choice():
            return item.identity
        case Context():
            return [item.seed, item.preset, item.device, item.rows, item.frauds]
        case Result():
            return {name: array_hash(values) for name, values in item.arrays.items()}
    return item


class Plan:
    def __init__(self, setting: Setting, metrics: Sequence[Choice[Metric]]) -> None:
        self.setting, self.metrics = setting, list(metrics)
        self.settings = Context(preset=setting.options.preset, device=setting.options.device)
        rows, splitter = setting.data.rows, setting.splitter
        shared = partial(steps.Ground, rows, splitter)
        self.ground = Task(digest(setting.checksum, array_hash(splitter.groups)), shared, keep="here")
        self.folds = [
            Task(
                digest(*map(array_hash, (fold.train, fold.test, fold.history))),
                partial(replace, fold),
                keep="here",
            )
            for fold in setting.folds
        ]
        self.bench = Task(bench_key(setting), partial(lay_out, setting), keep="here")

    def probe(self, choice: Choice[Stage]) -> Task:
        labels = self.setting.splitter.labels
        settings = replace(self.settings, rows=len(labels), frauds=int(labels.sum()))
        return task(steps.try_parameters, choice, settings, stage=choice.text)

    def fits(self, entrant: Entrant) -> list[Task]:
        return [self._fit(entrant, number) for number in range(len(self.folds))]

    def features(self, entrant: Entrant, number: int) -> Task:
        settings = replace(self.settings, seed=self.setting.folds[number].seed)
        cost = SMALL_COST + sum(step.description.cost for step in entrant.chain)
        arguments = (self.ground, self.folds[number], list(entrant.chain), settings)
        return task(steps.make_features, *arguments, stage=entrant.features, cost=cost, keep="scratch")

    def sample(self, entrant: Entrant, prepared: Task, inner: int | None = None) -> Task:
        sampler = entrant.sampler
        return task(
            steps.make_sample, prepared, sampler, inner, stage=sampler.text, cost=sampler.description.cost
        )

    def search(self, entrant: Entrant, prepared: Task) -> Task | Result:
        """The last of a chain of trials, or an empty result for a model that is not tuned."""
        search: Task | Result = Result()
        if trials := entrant.model.parameters.get("tune"):
            samples = [self.sample(entrant, prepared, inner) for inner in range(INNER_FOLDS)]
            # Without the number of trials in the key, a longer search continues a shorter one.
            model = replace(entrant.model, parameters={**entrant.model.parameters, "tune": None})
            stage, cost = f"tuning {model.name}", model.description.cost * INNER_FOLDS
            for _ in range(trials):
                search = task(
                    steps.make_trial,
                    prepared,
                    entrant.sampler,
                    samples,
                    model,
                    search,
                    stage=stage,
                    cost=cost,
                )
        return search

    def _fit(self, entrant: Entrant, number: int) -> Task:
        prepared, model = self.features(entrant, number), entrant.model
        arguments = (
            prepared,
            entrant.sampler,
            self.sample(entrant, prepared),
            model,
            self.search(entrant, prepared),
        )
        return task(steps.make_scores, *arguments, stage=model.text, cost=model.description.cost)

    def incumbent(self) -> list[Result]:
        scores = self.setting.data.incumbent
        return (
            [] if scores is None else [Result({"scores": scores[fold.test]}) for fold in self.setting.folds]
        )

    def measures(self, fits: Sequence[Task | Result], ranks_only: bool) -> Task:
        metrics = [each for each in self.metrics if not (ranks_only and each.description.needs_probability)]
        return task(steps.make_measures, list(fits), self.bench, metrics, stage="metrics")

    def references(self) -> Task:
        return task(steps.make_references, self.bench, self.metrics, stage="reference values")

    def curves(self, fits: Sequence[Task | Result]) -> Task:
        return task(steps.make_curves, list(fits), self.bench, self.metrics, stage="curves")

    def overlap(self, first: Sequence[Task | Result], second: Sequence[Task | Result]) -> Task:
        return task(steps.make_overlap, list(first), list(second), self.bench, stage="the incumbent")
