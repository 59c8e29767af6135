"""The files that a competition writes, and what they are called."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from harness import files
from harness.competition.facts import dataset_facts
from harness.competition.options import RUNNING, Options, configure, safe_name
from harness.competition.setting import Setting
from harness.competition.tasks import Result
from harness.data.column_options import ColumnOptions
from harness.errors import InputError
from harness.plugin.fingerprint import digest
from harness.ranking.leaderboard import Leaderboard
from harness.reports.markdown import markdown
from harness.reports.page import page
from harness.reports.picture import picture

# With these alone, a run is still its dataset's main competition.
DESCRIBES_DATA = {*ColumnOptions.model_fields, "split", "label_delay"}


def check_writable(out: Path | None, scores: Path | None, dataset: Any) -> None:
    if out:
        files.check_writable(out / "leaderboard.md")
    if scores:
        files.check_writable(scores)
        if scores.suffix != ".parquet":
            raise InputError(
                f'--scores writes Parquet. Give a name that ends in .parquet, not "{scores.name}".'
            )
        if isinstance(dataset, str | Path) and scores.resolve() == Path(dataset).resolve():
            raise InputError("--scores names the dataset itself. Give another file.")


def identity(setting: Setting) -> str:
    return digest(setting.name, _defining(setting.options))[:16]


def _defining(options: Options) -> dict[str, Any]:
    """The options that differ from their defaults and can change a figure."""
    values = options.model_dump(
        mode="json", exclude_defaults=True, exclude={*RUNNING, "dataset", "device", "plugin"}
    )
    return values | ({"plugin": sorted(file.name for file in options.plugin)} if options.plugin else {})


def choose_name(setting: Setting, asked: Options, config: str | Path | None, out: Path | None) -> str:
    """The plain name goes to the main competition alone, so that no other run replaces its leaderboard."""
    filed = configure(config, {})
    if asked.name and asked.name != filed.name:
        return asked.name
    table = setting.name if setting.description else setting.name.partition(".")[0]
    stem = filed.name or safe_name(table)
    before, after = _defining(filed), _defining(asked)
    changed = {key for key in before | after if before.get(key) != after.get(key)}
    if config and not changed and str(asked.dataset) == str(filed.dataset):
        return stem
    if not config:
        changed -= DESCRIBES_DATA
    if asked.challenger and "challenger" in changed:
        stem += f"-{safe_name(asked.challenger)}"
        changed -= {"challenger", "repeats", "plugin"}
    if "preset" in changed:
        stem += f"-{asked.preset}"
        changed.remove("preset")
    checksum = dataset_facts(setting).checksum
    if not changed and stem != filed.name and not (out and _taken(out / stem, identity(setting), checksum)):
        return stem
    return f"{stem}-{digest(identity(setting), checksum)[:6]}"


def _taken(stem: Path, competition: str, checksum: str) -> bool:
    """Whether files of that name hold anything but an earlier result of this same competition."""
    with suppress(InputError):
        earlier = Leaderboard.read(f"{stem}.json")
        return (earlier.competition, earlier.dataset.checksum) != (competition, checksum)
    return any(Path(f"{stem}.{ending}").exists() for ending in ("json", "md", "html", "svg"))


def write_reports(board: Leaderboard, out: Path) -> list[Path]:
    texts = {
        "json": board.to_json(),
        "md": markdown(board, picture=f"{board.name}.svg"),
        "svg": picture(board),
        "html": page(board),
    }
    paths = [out / f"{board.name}.{ending}" for ending in texts]
    for path, text in zip(paths, texts.values(), strict=True):
        with files.replacing(path) as partial:
            partial.write_text(text, encoding="utf-8", newline="\n")
    return paths


def write_scores(setting: Setting, fits: Mapping[str, Sequence[Result]]) -> None:
    folds = setting.folds
    row, sizes = np.concatenate([fold.test for fold in folds]), [len(fold.test) for fold in folds]
    columns = {
        "row": row,
        "repeat": np.repeat([fold.repeat for fold in folds], sizes),
        "fold": np.repeat([fold.number for fold in folds], sizes),
        "label": setting.splitter.labels[row],
    }
    columns |= {name: np.concatenate([fit.arrays["scores"] for fit in each]) for name, each in fits.items()}
    assert setting.options.scores is not None
    with files.replacing(setting.options.scores) as partial:
        pd.DataFrame(columns, copy=False).to_parquet(partial, index=False, use_dictionary=False)
