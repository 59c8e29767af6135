"""Who competes: the baselines, and the entrants that the options ask for."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from harness.competition.options import MOST_TRIALS, Options
from harness.errors import InputError
from harness.fitting.model import input_of
from harness.plugin.choice import Choice, Kind, parse
from harness.plugin.descriptions import Description, Features, Metric, Model, Sampler
from harness.plugin.registry import Registry
from harness.ranking.leaderboard import MAIN

BASELINES = ("lightgbm", "random-forest")
NO_SAMPLER = "none"
MOST_ENTRANTS = 5000

Spec = tuple[str, str, str]


@dataclass(frozen=True)
class Entrant:
    chain: tuple[Choice[Features], ...]
    sampler: Choice[Sampler]
    model: Choice[Model]
    baseline: bool = False
    judged: bool = True
    """False for an entrant that runs only so that a challenger can be compared with it."""
    control: str | None = None
    """The id of the same entrant without the challenger."""
    skipped: str | None = None

    @property
    def features(self) -> str:
        return "+".join(step.text for step in self.chain) or "raw"

    @property
    def id(self) -> str:
        return f"{self.features}/{self.sampler.text}/{self.model.text}"

    @property
    def parts(self) -> tuple[Choice[Features] | Choice[Sampler] | Choice[Model], ...]:
        return (*self.chain, self.sampler, self.model)


def lacking(description: Description, roles: Iterable[str]) -> str | None:
    """Why a plugin does not apply to data with these roles, if it does not."""
    missing = [need for need in description.needs if not set(need.split("|")) & set(roles)]
    flags = " and ".join(" or ".join(f"--{role}" for role in need.split("|")) for need in missing)
    return f"{description.name} needs {flags}" if missing else None


def choose_metrics(options: Options, registry: Registry, roles: Iterable[str]) -> list[Choice[Metric]]:
    defaults = [
        metric.name for metric in registry.all(Metric) if metric.default and not lacking(metric, roles)
    ]
    metrics = [registry.choose(Metric, text) for text in (MAIN, *(options.metrics or defaults))]
    for metric in metrics:
        metric.bound(None)
        if reason := lacking(metric.description, roles):
            raise InputError(f"The metric {reason}. Name the column, or leave the metric out.")
    return list({metric.text: metric for metric in metrics}.values())


def check_names(options: Options, registry: Registry) -> None:
    """Refuses a misspelt name before any data is read."""
    every_role = {
        role
        for entry in registry.entries.values()
        for need in entry.description.needs
        for role in need.split("|")
    }
    Grid(options, registry, frozenset(every_role)).entrants()
    choose_metrics(options, registry, every_role)


class Grid:
    def __init__(self, options: Options, registry: Registry, roles: frozenset[str]) -> None:
        self.options, self.registry, self.roles = options, registry, roles
        self.choose = cache(registry.choose)
        steps = [step for step in registry.all(Features) if step.default and not lacking(step, roles)]
        challenger = parse(options.challenger)[0] if options.challenger else None
        self.default_set = "+".join(step.name for step in steps if step.name != challenger) or "raw"
        self.sets = options.features or (self.default_set,)

    def entrants(self) -> list[Entrant]:
        options = self.options
        if options.entrants and (options.samplers or options.models or options.challenger):
            raise InputError("--entrants is a whole list. Leave out --samplers, --models and --challenger.")
        named = [_spec(text) for text in options.entrants]
        first = named[0][0] if named and not options.features else self.sets[0]
        chosen = [replace(self.entrant((first, NO_SAMPLER, model)), baseline=True) for model in BASELINES]
        if options.challenger:
            chosen += self._challenge(options.challenger)
        else:
            chosen += map(self.entrant, named or self._crossed())
        distinct: dict[str, Entrant] = {}
        for entrant in chosen:
            distinct.setdefault(entrant.id, entrant)
        _limit(len(distinct))
        return list(distinct.values())

    def entrant(self, spec: Spec) -> Entrant:
        features, sampler, model = spec
        named = "+".join(
            self.default_set if step.strip() == "default" else step for step in features.split("+")
        )
        chain = tuple(self.choose(Features, step) for step in named.split("+") if step.strip() != "raw")
        entrant = Entrant(chain, self.choose(Sampler, sampler), self._tuned(self.choose(Model, model)))
        reasons = [lacking(part.description, self.roles) for part in entrant.parts]
        if entrant.model.description.learns_from != "sample" and entrant.sampler.name != NO_SAMPLER:
            reasons.append(f"{entrant.model.name} does not learn from a sample")
        return replace(entrant, skipped=next(filter(None, reasons), None))

    def _tuned(self, model: Choice[Model]) -> Choice[Model]:
        input_of(model)
        trials = model.parameters.get("tune", 0)
        if type(trials) is not int or not 0 <= trials <= MOST_TRIALS:
            raise InputError(f'In "{model.text}", tune must be a number of trials from 0 to {MOST_TRIALS}.')
        if trials and model.description.space is None:
            raise InputError(
                f'"{model.name}" declares no search space, so it cannot be tuned. Leave out tune=.'
            )
        return (
            model.with_defaults(tune=self.options.tune)
            if self.options.tune and model.description.space
            else model
        )

    def _defaults(self, kind: type[Kind]) -> list[str]:
        return [description.name for description in self.registry.all(kind) if description.default]

    def _crossed(self) -> Iterator[Spec]:
        options = self.options
        models, samplers = (
            options.models or self._defaults(Model),
            options.samplers or self._defaults(Sampler),
        )
        _limit(len(self.sets) * len(models) * len(samplers))
        yield from self._cross(self.sets, samplers, models)
        if options.features or options.samplers or options.models:
            return
        alone = [step.name for step in self.registry.all(Features) if step.enters_alone]
        yield from product(["raw", *alone], [NO_SAMPLER], BASELINES)
        for model in models:
            for features in self.choose(Model, model).description.also_on:
                # A set whose steps are not installed does not apply.
                with suppress(InputError):
                    if not self.entrant(spec := (features, NO_SAMPLER, model)).skipped:
                        yield spec

    def _cross(self, sets: Iterable[str], samplers: Iterable[str], models: Iterable[str]) -> Iterator[Spec]:
        for features, model in product(sets, models):
            sampled = self.choose(Model, model).description.learns_from == "sample"
            yield from product([features], samplers if sampled else [NO_SAMPLER], [model])

    def _challenge(self, text: str) -> Iterator[Entrant]:
        name, options, known = parse(text)[0], self.options, self.registry.entries
        kinds = [kind for kind in (Model, Sampler, Features) if (kind.kind, name) in known]
        if len(kinds) > 1:
            raise InputError(
                f'"{name}" names more than one kind of plugin. Rename one to use it as a challenger.'
            )
        if not kinds:
            names = [name for kind, name in known if kind in (Model.kind, Sampler.kind, Features.kind)]
            raise self.registry.unknown("model, sampler or feature step", name, names)
        samplers = [NO_SAMPLER] if kinds == [Sampler] else options.samplers or [NO_SAMPLER]
        for spec in self._cross(
            self.sets, samplers, [text] if kinds == [Model] else options.models or BASELINES
        ):
            plain, (features, sampler, model) = self.entrant(spec), spec
            if kinds == [Model]:
                yield plain
                continue
            changed = (
                (features, text, model) if kinds == [Sampler] else (f"{features}+{text}", sampler, model)
            )
            yield replace(self.entrant(changed), control=plain.id)
            yield replace(plain, judged=False)


def _spec(text: str) -> Spec:
    parts = text.split("/")
    if len(parts) != 3:
        raise InputError(
            f'Cannot read the entrant "{text}". Write features/sampler/model, as in raw/smote/lightgbm.'
        )
    return parts[0], parts[1], parts[2]


def _limit(count: int) -> None:
    if count > MOST_ENTRANTS:
        raise InputError(f"That makes {count:,} entrants, and the limit is {MOST_ENTRANTS:,}. Name fewer.")
