"""`harness predict` beside the least that anyone could do: read the file and call LightGBM."""

import resource
import subprocess
import sys
import time
import zipfile

import numpy as np
import pandas as pd
import pytest

import harness

ROUNDS = 3
DIRECT = """
import sys, lightgbm, numpy, pandas
trees, rows, engine, out = sys.argv[1:]
table = pandas.read_csv(rows, engine=engine).drop(columns=["Time", "Class"])
numpy.save(out, lightgbm.Booster(model_file=trees).predict(table.to_numpy(numpy.float32)))
"""


def seconds(command):
    """On the clock and on the processor, for a whole process from its start."""

    def now():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return np.array([time.perf_counter(), usage.ru_utime + usage.ru_stime])

    before = now()
    subprocess.run([sys.executable, *command], check=True, capture_output=True)
    return now() - before


@pytest.fixture(scope="module")
def folder(real_file, tmp_path_factory):
    real_file("creditcard.csv")
    folder = tmp_path_factory.mktemp("predict")
    harness.export("creditcard", entrant="raw/none/lightgbm", to=folder / "bundle", jobs=1)
    (folder / "trees.txt").write_bytes(zipfile.Path(folder / "bundle", "model/trees.txt").read_bytes())
    return folder


@pytest.mark.parametrize("engine", ["c", "pyarrow"])
def test_predict_beside_reading_the_file_and_calling_lightgbm(benchmark, real_file, folder, engine):
    rows, ours, direct = real_file("creditcard.csv"), [], []
    benchmark.pedantic(
        lambda: ours.append(
            seconds(["-m", "harness", "predict", folder / "bundle", rows, "--to", folder / "ours.csv"])
        ),
        setup=lambda: direct.append(
            seconds(["-c", DIRECT, folder / "trees.txt", rows, engine, folder / "direct.npy"])
        ),
        rounds=ROUNDS,
    )
    np.testing.assert_allclose(
        pd.read_csv(folder / "ours.csv").score, np.load(folder / "direct.npy"), rtol=1e-9
    )
    ours, direct = np.min(ours, axis=0).tolist(), np.min(direct, axis=0).tolist()
    benchmark.extra_info.update(
        {
            "seconds": ours[0],
            "cpu seconds": ours[1],
            "speed": direct[0] / ours[0],
            "speed per cpu": direct[1] / ours[1],
        }
    )
    print(benchmark.extra_info)
