import numpy as np
import pytest
from imblearn.over_sampling import ADASYN, BorderlineSMOTE, KMeansSMOTE
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import SVC

import harness
from harness.plugin.descriptions import resolve
from harness_plugins.resampling import bounded, harness_samplers
from harness_plugins.resampling.neighbours import nearest

FACTORIES = {sampler.name: resolve(sampler.factory) for sampler in harness_samplers()}
SYNTHETIC = ["smote", "borderline-smote", "svm-smote", "kmeans-smote", "adasyn"]
OVERSAMPLERS = ["oversample", *SYNTHETIC]


def make(name, seed=0, **parameters):
    return FACTORIES[name](harness.Context(seed=seed), **parameters)


def overlapping(rows=1500, frauds=60, shift=1.2, columns=4):
    random = np.random.default_rng(0)
    labels = random.permutation(np.arange(rows) < frauds).astype(np.int8)
    features = (random.normal(size=(rows, columns)) + shift * labels[:, None]).astype(np.float32)
    features.flags.writeable = False
    return features, labels


def one_hot():
    features, labels = overlapping()
    return np.hstack([features > 1, features <= 1]).astype(np.float32), labels


def duplicated():
    features, labels = overlapping(500, 20)
    return np.tile(features, (3, 1)), np.tile(labels, 3)


def new_rows(name, features, labels, **parameters):
    return make(name, **parameters).fit_resample(features, labels)[0][len(labels) :]


def as_set(rows):
    return {row.tobytes() for row in rows}


def test_none_is_no_sampler():
    assert make("none") is None


@pytest.mark.parametrize("name", OVERSAMPLERS)
@pytest.mark.parametrize("data", [overlapping, one_hot, duplicated, lambda: overlapping(120, 14)])
def test_input_rows_are_followed_by_five_new_frauds_per_fraud(name, data):
    features, labels = data()
    rows, sampled_labels = make(name).fit_resample(features, labels)
    assert np.array_equal(rows[: len(labels)], features)
    assert sampled_labels.tolist() == labels.tolist() + [1] * (5 * int(labels.sum()))
    assert rows.dtype == np.float32
    assert np.isfinite(rows).all()


@pytest.mark.parametrize("name", OVERSAMPLERS)
@pytest.mark.parametrize(("ratio", "added"), [(0.05, 3), (1000, 1380), ("parity", 1380)])
def test_any_request_is_met_exactly_up_to_parity(name, ratio, added):
    assert len(new_rows(name, *overlapping(), ratio=ratio)) == added


@pytest.mark.parametrize("name", ["undersample", *OVERSAMPLERS])
def test_the_seed_decides_the_rows(name):
    first, again, other = (make(name, seed).fit_resample(*overlapping())[0] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(("ratio", "legitimate"), [(20, 1200), ("parity", 60), (100, 1440)])
def test_undersampling_keeps_every_fraud_and_the_order_of_rows(ratio, legitimate):
    features, labels = overlapping()
    sampler = make("undersample", ratio=ratio)
    rows, kept_labels = sampler.fit_resample(features, labels)
    assert np.bincount(kept_labels).tolist() == [legitimate, 60]
    assert (np.diff(sampler.sample_indices_) > 0).all()
    assert np.array_equal(rows, features[sampler.sample_indices_])


@pytest.mark.parametrize(
    ("name", "parameters", "original"),
    [
        ("borderline-smote", {"kind": 1}, BorderlineSMOTE(kind="borderline-1")),
        ("borderline-smote", {"kind": 2, "k": 7}, BorderlineSMOTE(kind="borderline-2", k_neighbors=7)),
        ("adasyn", {"k": 12}, ADASYN(n_neighbors=12)),
    ],
)
def test_rows_near_frauds_give_what_imbalanced_learn_makes_of_the_whole_table(name, parameters, original):
    features, labels = overlapping()
    original.set_params(sampling_strategy={1: 11 * 60}, random_state=0)
    expected = original.fit_resample(features, labels)[0][len(labels) :]
    assert as_set(new_rows(name, features, labels, **parameters)) <= as_set(expected)


def test_the_first_rows_are_a_fair_sample_of_the_rest():
    features, labels = overlapping()
    order = features[:, 0].argsort()
    made = new_rows("adasyn", features[order], labels[order], ratio=10)[:, 0]
    assert abs(made[:150].mean() - made.mean()) < 0.25 * made.std()


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
def test_svm_smote_fills_the_request_when_no_support_vector_is_in_danger(kernel):
    assert len(new_rows("svm-smote", *overlapping(shift=8), kernel=kernel, ratio=20)) == 1200


def test_frauds_that_the_svm_did_not_see_can_still_be_support_vectors(monkeypatch):
    features, labels = overlapping(frauds=300, shift=1.5)
    full = SVC(gamma=0.25).fit(features, labels).support_
    monkeypatch.setattr(bounded, "SVM_FRAUDS", 150)
    found = bounded.BoundedSvm("rbf", 0.25, seed=0).fit(features, labels).support_
    assert np.isin(full[labels[full] == 1], found).mean() > 0.85


def test_kmeans_smote_finds_clusters_where_the_default_threshold_finds_none():
    features, labels = overlapping(shift=0.5)
    with pytest.raises(RuntimeError, match="No clusters"):
        KMeansSMOTE(random_state=0).fit_resample(features, labels)
    assert len(new_rows("kmeans-smote", features, labels)) == 300


def test_cluster_sparsity_is_that_of_imbalanced_learn():
    frauds = overlapping(80)[0]
    expected = KMeansSMOTE()._find_cluster_sparsity(frauds)
    assert bounded.BoundedKMeansSmote()._find_cluster_sparsity(frauds) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("spread", [0, 1e4])
def test_kmeans_smote_copes_with_identical_and_with_far_flung_frauds(spread):
    features, labels = overlapping(3000, 600)
    features = np.where(labels[:, None], features * spread, features)
    assert np.isfinite(new_rows("kmeans-smote", features, labels, ratio=1)).sum() == 600 * 4


@pytest.mark.parametrize("name", SYNTHETIC)
def test_too_few_frauds_is_a_reason_to_skip(name):
    with pytest.raises(harness.NotApplicable, match="k=5 needs 6 frauds, and the training rows hold 5"):
        new_rows(name, *overlapping(frauds=5))


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("borderline-smote", overlapping(shift=20), "border"),
        ("adasyn", overlapping(shift=20), "legitimate neighbour"),
        ("svm-smote", overlapping(5000, 6, shift=0), "only legitimate neighbours"),
        ("kmeans-smote", overlapping(frauds=6, shift=0), "No cluster"),
        ("smote", overlapping(100, 50), "not the minority"),
    ],
)
def test_a_method_that_does_not_suit_the_data_says_so(name, data, reason):
    with pytest.raises(harness.NotApplicable, match=reason):
        new_rows(name, *data)


@pytest.mark.parametrize(
    ("name", "parameter", "value"),
    [
        ("smote", "ratio", 0),
        ("undersample", "ratio", "many"),
        ("oversample", "ratio", float("nan")),
        ("adasyn", "k", 2.5),
        ("borderline-smote", "kind", 3),
        ("svm-smote", "kernel", "cubic"),
        ("kmeans-smote", "clusters", 1),
    ],
)
def test_a_bad_value_is_named(name, parameter, value):
    with pytest.raises(harness.InputError, match=f"`{parameter}` is {value!r}"):
        make(name, **{parameter: value})


@pytest.mark.parametrize(("rows", "count", "exact_pairs"), [(6000, 11, 120_000), (3000, 40, 3000)])
def test_searching_nearby_cells_finds_most_true_neighbours(rows, count, exact_pairs):
    features, _ = overlapping(rows)
    expected = NearestNeighbors(n_neighbors=count).fit(features).kneighbors(features[:200])[1]
    found = nearest(features, features[:200], count, exact_pairs)
    assert found[:, 0].tolist() == list(range(200))
    assert np.mean([len(set(a) & set(b)) for a, b in zip(found, expected, strict=True)]) > 0.75 * count
