"""Every built-in model and feature step, loaded in another process, against the entrant that was fitted."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import harness
from harness.bundle import refit
from harness.competition.options import Options
from harness.competition.setting import arrange
from harness.fitting.features import past_for
from harness.plugin.registry import discover
from tests.bundle.transactions import OPTIONS

BUILT_IN = [entry.description for entry in discover().entries.values() if "harness_plugins" in entry.origin]
ENTRANTS = [f"raw/none/{each.name}" for each in BUILT_IN if each.kind == "model"]
ENTRANTS += [f"{each.name}/none/logistic" for each in BUILT_IN if each.kind == "features"]
ENTRANTS += ["history+semantic/smote/lightgbm:input=scaled"]

SCORE_ALL = """
import pathlib, sys
import pandas as pd
import harness
from tests.bundle.transactions import batches

folder = pathlib.Path(sys.argv[1])
rows = pd.read_parquet(folder / "rows.parquet")
for path in folder.glob("*.bundle"):
    try:
        bundle = harness.load(path)
    except harness.InputError as error:
        path.with_suffix(".error").write_text(str(error))
        continue
    whole = bundle.predict(rows).score
    parts = pd.concat([bundle.predict(part, remember=True).score for part in [rows[:1], *batches(rows[1:], 2)]])
    pd.DataFrame({"whole": whole, "parts": parts}).to_parquet(path.with_suffix(".parquet"))
"""


@pytest.fixture(scope="module")
def scored(tables, tmp_path_factory, request):
    folder, (earlier, later) = tmp_path_factory.mktemp("built-ins"), tables
    later = later.assign(fraud=np.nan)
    later.to_parquet(folder / "rows.parquet")
    log = arrange(Options.parse({"dataset": pd.concat([earlier, later]), **OPTIONS})).data.rows
    rows, fitted, expected = log.take(np.arange(len(earlier), len(log))), {}, {}

    def keeping(stage):
        def spy(*arguments):
            fitted[stage.__name__], rest = stage(*arguments)
            return fitted[stage.__name__], rest

        return spy

    with pytest.MonkeyPatch.context() as patch:
        for stage in (refit.fit_features, refit.fit_model):
            patch.setattr(refit, stage.__name__, keeping(stage))
        for number, entrant in enumerate(ENTRANTS):
            harness.export(earlier, to=folder / f"{number}.bundle", entrant=entrant, **OPTIONS)
            native = fitted["fit_features"].transform(rows, past_for(rows, log, None))
            expected[entrant] = fitted["fit_model"].score(native)
    subprocess.run([sys.executable, "-c", SCORE_ALL, folder], check=True, cwd=request.config.rootpath)
    return folder, expected


@pytest.mark.parametrize("entrant", ENTRANTS)
def test_a_new_process_gives_the_fitted_entrants_scores_without_pickle(scored, entrant):
    folder, expected = scored
    stem = folder / str(ENTRANTS.index(entrant))
    assert not stem.with_suffix(".error").exists(), stem.with_suffix(".error").read_text()
    scores = pd.read_parquet(stem.with_suffix(".parquet"))
    assert len(np.unique(expected[entrant])) > 10
    np.testing.assert_allclose(scores.whole, expected[entrant], rtol=1e-5)
    # A float32 matrix product rounds in a way that depends on the number of rows.
    np.testing.assert_allclose(scores.parts, expected[entrant], rtol=1e-4)
