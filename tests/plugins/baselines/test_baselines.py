import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import average_precision_score

import harness
from harness_plugins.baselines.boosting import Boosting
from harness_plugins.baselines.forest import Forest
from harness_plugins.baselines.logistic import Logistic
from harness_plugins.shared.thinning import thin


def rare(rows, rate):
    features, labels = make_classification(
        2 * rows, 8, n_informative=5, weights=[1 - rate], flip_y=0, class_sep=1.3, random_state=3
    )
    features = features.astype(np.float32)
    context = harness.Context(rows=rows, frauds=int(labels[:rows].sum()))
    return context, (features[:rows], labels[:rows]), (features[rows:], labels[rows:])


def test_the_histogram_forest_is_as_good_as_scikit_learns():
    context, train, (features, labels) = rare(4000, 0.05)
    ours, stock = (
        average_precision_score(labels, model.fit(*train).predict_proba(features)[:, 1])
        for model in (Forest(context), RandomForestClassifier(random_state=0))
    )
    assert ours > stock - 0.02


def test_thinning_keeps_every_fraud_and_the_total_weight():
    context, (features, labels), _ = rare(80_000, 0.004)
    kept, weights = thin(features, labels, context)
    assert len(kept) < 20_000
    assert weights[labels[kept] == 1].tolist() == [1] * labels.sum()
    assert weights.sum() == pytest.approx(80_000, rel=0.03)


@pytest.mark.parametrize("model", [Boosting, Logistic])
def test_thinned_models_score_at_the_true_fraud_rate(model):
    context, train, (features, labels) = rare(80_000, 0.004)
    assert model(context).fit(*train).predict_proba(features)[:, 1].mean() == pytest.approx(
        labels.mean(), rel=0.2
    )


def test_capacity_grows_with_the_frauds():
    few, many = (Boosting(harness.Context(rows=10**6, frauds=frauds)).settings for frauds in (400, 20_000))
    assert many["num_leaves"] > 4 * few["num_leaves"]
    assert many["rounds"] > few["rounds"]


def test_the_baselines_reach_their_figures_on_creditcard(real_file):
    real_file("creditcard.csv")
    board = harness.compete("creditcard", models="lightgbm", samplers="none", metrics="pr_auc")
    assert (board.dataset.rows, board.dataset.positives) == (284_807, 492)
    assert "Time" not in board.dataset.columns
    assert board["raw/none/lightgbm"].metrics["pr_auc"].value >= 0.85
    assert board["raw/none/random-forest"].metrics["pr_auc"].value >= 0.835
