"""Every option of a competition, defined once: as a flag, a TOML key and a Python keyword."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from harness.data.column_options import ColumnOptions, Names, _listed, option
from harness.errors import InputError
from harness.plugin.context import Preset

MOST_TRIALS = 250
SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}

# These change where and how fast a competition runs, or what it is called, and never its figures.
RUNNING = {"name", "description", "jobs", "timeout", "memory", "cluster", "out", "scores", "traceback"}


def seconds(duration: str) -> float:
    if duration == "0":
        return 0.0
    if match := re.fullmatch(r"(\d+(?:\.\d+)?) ?([smhdw])", duration.strip().lower()):
        return float(match[1]) * SECONDS[match[2]]
    raise ValueError("give a number and a unit (s, m, h, d or w), such as 7d")


def _duration(text: str) -> str:
    seconds(text)
    return text


def _period(text: str) -> str:
    if not seconds(text):
        raise ValueError("give a period above 0, such as 1w")
    return text


def _capacity(text: str) -> str:
    if not (
        re.fullmatch(r"0*[1-9]\d*", text)
        or (re.fullmatch(r"\d*\.?\d+%", text) and 0 < float(text[:-1]) <= 100)
    ):
        raise ValueError("give a whole number of reviews, such as 200, or a share of the cases, such as 0.5%")
    return text


def _split(text: str) -> str:
    if not re.fullmatch("stratified|time|group|column:.+", text):
        raise ValueError("choose stratified, time, group or column:NAME")
    return text


Plugins = Annotated[tuple[Any, ...], BeforeValidator(_listed)]


class Options(ColumnOptions):
    dataset: Any = option("simulated", "NAME|FILE", "a dataset's name, or a CSV, TSV, Parquet or xlsx file")
    name: str | None = option(None, "NAME", "what the leaderboard is called", pattern=r"^\w[\w .+-]{0,99}$")
    description: str = option("", "TEXT", "a sentence for the head of the leaderboard")

    features: Plugins = option((), "A+B,C", "feature sets, crossed with every sampler and model")
    samplers: Plugins = option((), "A,B", "samplers (default: all)")
    models: Plugins = option((), "A,B", "models (default: all); the baselines always enter")
    entrants: Names = option((), "F/S/M,...", "a named list of entrants, in place of the grid")
    metrics: Plugins = option((), "A,B", "metrics (default: all that apply); PR-AUC is always measured")
    plugin: Annotated[tuple[Path, ...], BeforeValidator(_listed)] = option(
        (), "FILE.py", "plugin files to load"
    )
    preset: Preset = option("standard", "P", "the budget of work: quick, standard (default) or paper")
    tune: int = option(0, "TRIALS", "tune each model that has a search space", ge=0, le=MOST_TRIALS)
    challenger: str | None = option(
        None, "NAME", "test one model, sampler or feature step against the baselines"
    )

    split: Annotated[str, AfterValidator(_split)] | None = option(
        None, "KIND", "stratified, time, group or column:NAME (default: by the roles given)"
    )
    folds: int = option(5, "N", "the number of folds (default: 5)", ge=2, le=100)
    test_share: float | None = option(None, "F", "one hold-out of this share, in place of folds", gt=0, lt=1)
    label_delay: Annotated[str, AfterValidator(_duration)] = option(
        "7d", "7d", "how long a label takes to become known (default: 7d)"
    )
    repeats: int = option(
        1, "N", "run again with the next seeds (default: 1, or 3 for a challenger)", ge=1, le=100
    )
    seed: int = option(0, "N", "the seed of the folds and of every fit (default: 0)", ge=0, le=2**31 - 1)

    k: Annotated[str, AfterValidator(_capacity)] | None = option(
        None, "N|P%", "reviews per period (default: the training fraud rate)"
    )
    review_every: Annotated[str, AfterValidator(_period)] | None = option(
        None, "1w", "the period (default: the whole span)"
    )
    review_unit: Literal["row", "account", "merchant"] = option(
        "row", "UNIT", "row (default), account or merchant"
    )

    jobs: int | None = option(
        None, "N", "worker processes (default: the cores); 0 runs in this process", ge=0
    )
    timeout: float = option(3600, "SECONDS", "the limit for one fit (default: 3600)", gt=0)
    memory: float | None = option(None, "GB", "the limit for one fit (default: 75% of the machine's)", gt=0)
    device: str = option(
        "auto",
        "D",
        "where networks train: auto (default), cpu, cuda or cuda:N",
        pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$",
    )
    cluster: str | None = option(None, "ADDRESS", "run the fits on this Ray cluster")
    out: Path | None = option(None, "DIR", "the folder for the reports (default: leaderboards)")
    scores: Path | None = option(None, "FILE.parquet", "write every tested row's scores")
    traceback: bool = option(False, "", "show the traceback of each plugin that fails")

    # Tables, which only a configuration file or Python can give.
    summaries: dict[str, Names] = Field(default_factory=dict)
    published: dict[str, dict[str, float | str]] = Field(default_factory=dict)

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        try:
            return cls(**{key: value for key, value in values.items() if value is not None})
        except ValidationError as error:
            problem = error.errors()[0]
        key = str(problem["loc"][0]) if problem["loc"] else ""
        if problem["type"] == "extra_forbidden":
            near = "".join(
                f' Did you mean "{n}"?' for n in difflib.get_close_matches(key, cls.model_fields, 1)
            )
            raise InputError(f'There is no option "{key}".{near} See harness compete --help.')
        reason = problem["msg"].removeprefix("Value error, ").rstrip(".")
        raise InputError(
            f'--{key.replace("_", "-")} cannot be "{problem["input"]}": {reason[0].lower()}{reason[1:]}.'
        )

    def given(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in self.model_fields_set}

    def over(self, defaults: Mapping[str, Any]) -> Self:
        """These options, with `defaults` for those that were not given."""
        return self.parse({**defaults, **self.given()})


def configure(config: str | Path | None, given: Mapping[str, Any]) -> Options:
    """The options of a configuration file, overridden by those given."""
    return Options.parse(given).over(read_config(Path(config)) if config else {})


def read_config(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f'Cannot read the configuration "{path}" as TOML in UTF-8: {error}') from error
    values = Options.parse({key.replace("-", "_"): value for key, value in table.items()}).given()
    # Paths are relative to the file, so that it means the same from any folder.
    values |= {key: path.parent / values[key] for key in ("out", "scores") if key in values}
    if "plugin" in values:
        values["plugin"] = [path.parent / file for file in values["plugin"]]
    if "dataset" in values and (beside := path.parent / str(values["dataset"])).is_file():
        values["dataset"] = beside
    return {"name": safe_name(path.stem), **values}


def safe_name(text: str) -> str:
    return re.sub(r"[^\w.+-]+", "-", text).strip("-.+")[:80] or "data"
