"""What the samplers' shortcuts save and cost. Run with `pytest -s tests/benchmarks/test_sampler_shortcuts.py`."""

from time import process_time

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import ADASYN, SMOTE, SVMSMOTE, BorderlineSMOTE, KMeansSMOTE
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

import harness
from harness_plugins.resampling.neighbours import nearest
from harness_plugins.resampling.synthetic import Adasyn, BorderlineSmote, KMeansSmote, Smote, SvmSmote

ORIGINALS = {
    Smote: SMOTE,
    BorderlineSmote: BorderlineSMOTE,
    SvmSmote: SVMSMOTE,
    KMeansSmote: KMeansSMOTE,
    Adasyn: ADASYN,
}


@pytest.fixture(autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="module")
def fold(real_file):
    frame = pd.read_csv(real_file("creditcard.csv")).drop(columns="Time").sample(frac=0.8, random_state=0)
    labels = frame.pop("Class").to_numpy()
    return scale(frame).astype(np.float32), labels


@pytest.fixture(scope="module")
def large():
    """2 million rows of 100 columns that depend on 10 factors. 20,000 are frauds, and lie off centre."""
    random = np.random.default_rng(0)
    labels = (np.arange(2_000_000) % 100 == 0).astype(int)
    factors = random.standard_normal((len(labels), 10), np.float32)
    factors[labels == 1] += 0.8
    return factors @ random.standard_normal((10, 100), np.float32) / np.float32(10**0.5), labels


def timed(sampler, features, labels):
    started = process_time()
    new = sampler.fit_resample(features, labels)[0][len(labels) :].copy()
    return new, process_time() - started


def energy_distance(one, other):
    """0 for two samples of one distribution, as a share of the mean distance between rows."""
    between = cdist(one, other).mean()
    return 2 - (cdist(one, one).mean() + cdist(other, other).mean()) / between


def report(benchmark, **figures):
    benchmark.extra_info.update(figures)
    print(f"\n{benchmark.name}", {name: round(float(value), 3) for name, value in figures.items()})


@pytest.mark.parametrize("sampler", ORIGINALS)
def test_against_imbalanced_learn_on_all_rows(benchmark, fold, sampler):
    settings = {"sampling_strategy": {1: 6 * int(fold[1].sum())}}
    if sampler is KMeansSmote:
        settings["cluster_balance_threshold"] = fold[1].mean()
    (full, full_seconds), (reseeded, _) = (
        timed(ORIGINALS[sampler](random_state=seed, **settings), *fold) for seed in (1, 2)
    )
    ours, seconds = benchmark.pedantic(timed, (sampler(harness.Context()), *fold))
    report(
        benchmark,
        seconds=seconds,
        full_seconds=full_seconds,
        distance_to_full=(energy_distance(ours, full) + energy_distance(ours, reseeded)) / 2,
        distance_between_seeds=energy_distance(full, reseeded),
    )
    assert len(ours) == 5 * fold[1].sum()


@pytest.mark.parametrize("sampler", ORIGINALS)
def test_on_two_million_rows(benchmark, large, sampler):
    new, seconds = benchmark.pedantic(timed, (sampler(harness.Context()), *large))
    report(benchmark, seconds=seconds)
    assert len(new) == 100_000


def test_share_of_true_neighbours_found_in_nearby_cells(benchmark, large):
    features, labels = large
    frauds = features[labels == 1]
    found = benchmark.pedantic(nearest, (features, frauds, 11))[:200, 1:]
    true = NearestNeighbors(n_neighbors=11).fit(features).kneighbors(frauds[:200])[1][:, 1:]
    share = np.mean([np.isin(*pair) for pair in zip(true, found, strict=True)])
    report(benchmark, found=share, fraud_share=labels[found].mean(), true_fraud_share=labels[true].mean())
    assert share > 0.5
