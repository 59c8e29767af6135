import numpy as np
import pytest
from imblearn.combine import SMOTEENN
from imblearn.over_sampling import SMOTE, RandomOverSampler
from sklearn.dummy import DummyClassifier

from harness import Context, Model, Sampler
from harness.competition.options import Options
from harness.competition.setting import arrange
from harness.fitting.features import past_for, prepare
from harness.fitting.model import fit_model
from harness.fitting.sampling import sample
from harness.plugin.choice import Choice
from tests.tables import CARD_ROLES, card_payments, payments


def chosen(kind, part, **details):
    return Choice(kind("part", lambda context: part, **details), "part", "")


@pytest.fixture(scope="module")
def training():
    table = payments()
    table.loc[::3, "b"] = np.nan
    setting = arrange(Options.parse({"dataset": table, "label": "fraud"}))
    return prepare(setting.data.rows, setting.folds[0], setting.splitter, [], Context()).training


def test_new_rows_are_unscaled_and_look_like_real_frauds(training):
    new = sample(training, chosen(Sampler, SMOTE(random_state=0))).new_features
    real = training.features[training.labels == 1]
    assert real[:, 2].min() - 1e-3 <= new[:, 2].min() < new[:, 2].max() <= real[:, 2].max() + 1e-3
    assert set(new[:, 3]) == set(real[:, 3])
    assert np.isnan(new[:, 1]).mean() == pytest.approx(np.isnan(real[:, 1]).mean(), abs=0.1)


@pytest.mark.parametrize(
    "sampler", [SMOTEENN(random_state=0), RandomOverSampler(random_state=0, shrinkage=0.5)]
)
def test_a_sampler_that_drops_or_moves_rows_is_recorded_as_it_acted(training, sampler):
    features, labels = sample(training, chosen(Sampler, sampler)).apply(training)
    rows, classes = sampler.fit_resample(
        training.encoder.convert(training.features, "scaled"), training.labels
    )
    assert labels.sum() == classes.sum()
    assert np.sort(training.encoder.convert(features, "scaled")[:, 0]) == pytest.approx(
        np.sort(rows[:, 0]), abs=1e-4
    )


def test_scores_are_at_the_true_fraud_rate_after_sampling(training):
    sampler = chosen(Sampler, RandomOverSampler(random_state=0))
    fitted, _ = fit_model(training, sampler, sample(training, sampler), chosen(Model, DummyClassifier()))
    assert fitted.score(training.features[:3]) == pytest.approx([training.labels.mean()] * 3)


def test_validation_rows_are_set_aside_before_sampling(training):
    class Validating(DummyClassifier):
        validation_share = 0.25

        def fit(self, features, labels, validation):
            self.seen, self.held = features, validation
            return super().fit(features, labels)

    sampler, model = chosen(Sampler, RandomOverSampler(random_state=0)), Validating()
    fit_model(training, sampler, sample(training, sampler), chosen(Model, model))
    assert not set(model.seen[:, 0]) & set(model.held[0][:, 0])
    assert model.held[1].sum() == pytest.approx(training.labels.sum() / 4, abs=1)


def test_the_log_is_cut_at_the_last_row_and_hides_labels_that_are_not_yet_known():
    setting = arrange(Options.parse({"dataset": card_payments(), **CARD_ROLES}))
    log = setting.data.rows
    rows = log.take(setting.folds[0].test)
    past = past_for(rows, log, None)
    assert len(past) == np.sum(log.time <= rows.time.max())
    assert (np.isnan(past.label) == (past.time + 7 * 86_400 >= rows.time.max())).all()
