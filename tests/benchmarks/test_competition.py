"""Whole competitions, as ratios to the yardstick: scikit-learn's stock forest on the same creditcard folds."""

import os
import time

import pytest
from sklearn.ensemble import RandomForestClassifier

from harness.competition.options import Options
from harness.competition.setting import arrange
from tests.benchmarks.commands import harness_command

HANDBOOK = (
    "--dataset handbook.parquet --label TX_FRAUD --time TX_DATETIME --amount TX_AMOUNT --account CUSTOMER_ID "
    "--merchant TERMINAL_ID --split column:SPLIT --label-delay 7d"
)
RUNS = {
    "baselines": "--dataset creditcard --models lightgbm --samplers none",
    "auto": "--dataset creditcard --models auto",
    "handbook": f"{HANDBOOK} --models lightgbm --samplers none",
    "quick": "--dataset creditcard --preset quick",
    "standard": "--dataset creditcard",
}


@pytest.fixture(scope="module")
def yardstick_fit(real_file):
    """Seconds for one fit: the mean over YARDSTICK_FOLDS of the five folds."""
    real_file("creditcard.csv")
    setting = arrange(Options.parse({"dataset": "creditcard"}))
    features, labels = setting.data.rows.features.to_numpy(), setting.splitter.labels
    folds, started = setting.folds[: int(os.environ.get("YARDSTICK_FOLDS", 5))], time.perf_counter()
    for fold in folds:
        RandomForestClassifier(n_jobs=2, random_state=0).fit(features[fold.train], labels[fold.train])
    return (time.perf_counter() - started) / len(folds)


@pytest.mark.parametrize("name", RUNS)
def test_cold_and_stored(benchmark, yardstick_fit, tmp_path, name):
    cold = benchmark.pedantic(harness_command, (f"compete {RUNS[name]}", tmp_path))
    stored = harness_command(f"compete {RUNS[name]}", tmp_path)
    benchmark.extra_info.update(
        seconds=cold.seconds,
        yardstick_fit_seconds=yardstick_fit,
        yardstick_fits=cold.seconds / yardstick_fit,
        yardsticks=cold.seconds / yardstick_fit / 5,
        gigabytes=cold.gigabytes,
        stored_seconds=stored.seconds,
    )
    print(name, {key: round(value, 2) for key, value in benchmark.extra_info.items()})


@pytest.mark.parametrize("command", ["--help", "list", "compete --help"])
def test_start_up(benchmark, tmp_path, command):
    benchmark.pedantic(harness_command, (command, tmp_path), rounds=5)


def test_ten_times_the_rows(benchmark, tmp_path):
    def baselines(rows):
        flags = f"--dataset simulated:rows={rows} --features history --models lightgbm --samplers none"
        return harness_command(f"compete {flags}", tmp_path / str(rows))

    small, large = baselines(1_000_000), benchmark.pedantic(baselines, (10_000_000,))
    benchmark.extra_info.update(ratio=large.seconds / small.seconds, gigabytes=large.gigabytes)
    print(small, large, benchmark.extra_info)
