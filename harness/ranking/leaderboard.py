"""The leaderboard as a value. Its JSON is a stored format: a change that old files do not fit needs a migration."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from harness.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
MAIN = "pr_auc"  # The metric that orders every leaderboard.

Verdict = Literal["better", "no clear difference", "worse", "no verdict", "baseline", "control"]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Comparison(Part):
    """A paired difference. Its margin holds for all the entrants compared at once."""

    against: str
    difference: float
    margin: float
    verdict: Verdict


class Measure(Part):
    value: float
    low: float | None = None
    high: float | None = None
    verdict: Verdict | None = None
    difference: float | None = None
    """From the stronger baseline, give or take `margin`."""
    margin: float | None = None
    control: Comparison | None = None
    """A challenger against the same entrant without it."""
    folds: list[float] | None = None
    repeats: list[float] | None = None


class Standing(Part):
    id: str
    features: str
    sampler: str
    model: str
    status: Literal["ok", "skipped", "failed", "timeout"]
    reason: str | None = None
    baseline: bool = False
    metrics: dict[str, Measure] = Field(default_factory=dict)
    rows: dict[str, list[int]] | None = None
    """For each fold, the legitimate, fraud and new rows that the sampler handed to the model."""
    notes: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """By part, from the first fold."""
    medians: dict[str, dict[str, float]] | None = None
    """Of the notes that are numbers, over all folds."""

    # These differ between runs or are bulky, and so stay out of the JSON.
    seconds: float | None = Field(None, exclude=True)
    traceback: str = Field("", exclude=True)
    curves: dict[str, dict[str, list[float]]] = Field(default_factory=dict, exclude=True)


class DatasetFacts(Part):
    name: str
    rows: int
    positives: int
    simulated: bool = False
    citation: str | None = None
    checksum: str
    columns: list[str]
    roles: dict[str, list[str]]


class FoldFacts(Part):
    repeat: int
    fold: int
    train_rows: int
    train_frauds: int
    test_rows: int
    test_frauds: int
    span: tuple[str, str] | None = None


class SplitFacts(Part):
    kind: str
    summary: str
    checksum: str
    folds: list[FoldFacts]
    fraud_units: dict[str, int]
    """For each kind of unit that the bootstrap draws, how many hold a tested fraud."""


class ReviewFacts(Part):
    k: str | None = None
    every: str | None = None
    unit: str
    reviews: float
    cases: int
    in_money: bool


class MetricFacts(Part):
    title: str
    summary: str
    higher_is_better: bool
    in_loss: bool
    baseline: str | None = None
    """The stronger baseline by this metric."""
    references: dict[str, float] = Field(default_factory=dict)


class Overlap(Part):
    """Frauds reviewed under the incumbent and under the leader; ties make these expectations."""

    leader: str
    both: float
    only_incumbent: float
    only_leader: float
    neither: float


class Leaderboard(Part):
    format: int = FORMAT
    name: str
    description: str | None = None
    competition: str
    """A hash of the options that define the competition."""
    preset: str
    seed: int
    repeats: int
    tune: int = 0
    challenger: str | None = None
    narrowed: bool = False
    """Whether the options named the entrants, rather than taking every one there is."""
    dataset: DatasetFacts
    split: SplitFacts
    review: ReviewFacts
    metrics: dict[str, MetricFacts]
    warnings: list[str]
    """What changes the meaning of the figures."""
    findings: list[str]
    incumbent: Overlap | None = None
    summaries: dict[str, list[str]] = Field(default_factory=dict)
    published: dict[str, dict[str, float | str]] = Field(default_factory=dict)
    versions: dict[str, str]
    entrants: list[Standing]
    """From the highest PR-AUC down, then those without one."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        """Refuses a file whose parts contradict each other, as after a bad merge."""
        ranked = {each.id for each in self.ranked if MAIN in each.metrics}
        if len(ranked) < len(self.ranked) or self.metrics[MAIN].baseline not in {*ranked, None}:
            raise ValueError("an entrant is repeated or lacks its PR-AUC, or the baseline is missing")
        return self

    def __getitem__(self, entrant: str) -> Standing:
        return {standing.id: standing for standing in self.entrants}[entrant]

    @property
    def ranked(self) -> list[Standing]:
        return [standing for standing in self.entrants if standing.status == "ok"]

    @property
    def failures(self) -> list[Standing]:
        return [standing for standing in self.entrants if standing.status in ("failed", "timeout")]

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        rows = []
        for standing in self.entrants:
            row = standing.model_dump(include={"id", "features", "sampler", "model", "status", "reason"})
            for name, measure in standing.metrics.items():
                extras = measure.model_dump(include={"low", "high", "verdict"}, exclude_none=True)
                row |= {name: measure.value, **{f"{name}_{key}": value for key, value in extras.items()}}
            rows.append(row)
        return pd.DataFrame(rows).set_index("id")

    def to_json(self) -> str:
        """One entrant on each line, which keeps the file short and its changes easy to review."""
        content = self.model_dump(mode="json", exclude_none=True)
        entrants = ",\n".join(f"  {json.dumps(entrant)}" for entrant in content.pop("entrants"))
        lines = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in content.items()]
        return "{\n" + ",\n".join([*lines, f' "entrants": [\n{entrants}\n ]']) + "\n}\n"

    def to_markdown(self) -> str:
        from harness.reports.markdown import markdown

        return markdown(self)

    _repr_markdown_ = to_markdown

    def __repr__(self) -> str:
        return self.to_frame().filter(items=["status", *self.metrics]).to_string()

    __str__ = __repr__

    @classmethod
    def read(cls, path: str | Path) -> Self:
        try:
            content = json.loads(Path(path).read_bytes())
            if content["format"] > FORMAT:
                raise InputError(
                    f'"{path}" has format {content["format"]}, from a newer release. Upgrade fraud-harness.'
                )
            return cls.model_validate(content)
        except OSError as error:
            raise InputError(f'Cannot read "{path}": {error.strerror}.') from error
        except (ValidationError, ValueError, KeyError, TypeError) as error:
            raise InputError(
                f'"{path}" is not a whole leaderboard. Give a JSON file from harness compete.'
            ) from error
