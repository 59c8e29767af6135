import importlib
import threading

import pytest
from imblearn.under_sampling import RandomUnderSampler
from pyod.models.iforest import IForest
from sklearn.ensemble import IsolationForest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

import harness
from harness.plugin.objects import enter
from harness.plugin.registry import Registry
from tests.plugin.authoring import auc, compete, write_model
from tests.tables import payments

CELL = """
class Notebook:
    def fit(self, features, labels): pass
    def decision_function(self, features): return features[:, 0]
"""


def test_a_class_from_a_notebook_and_a_files_own_string_factory_reach_a_worker(tmp_path):
    cell = {"__name__": "__main__"}
    exec(CELL, cell)
    file = write_model(tmp_path / "mine.py")
    file.write_text(file.read_text().replace(", Line,", ', f"{__name__}:Line",'))
    board = compete(models=[cell["Notebook"](), "line"], plugin=file, jobs=1)
    assert auc(board, "notebook") == auc(board, "line") > 0.8


def test_estimators_are_named_for_their_class_and_forget_an_earlier_fit():
    table = payments()
    taught = LogisticRegression(warm_start=True).fit(table[["a"]], 1 - table["fraud"])
    board = compete(models=[LogisticRegression(), taught], samplers=["none", RandomUnderSampler()])
    assert auc(board, "logistic-regression") == auc(board, "logistic-regression-2") > 0.8
    rows = board["raw/random-under-sampler/logistic-regression"].rows
    assert rows["legitimate"] == rows["fraud"]


@pytest.mark.filterwarnings("ignore:y should not be presented")
@pytest.mark.parametrize(
    "detector", [IsolationForest(n_estimators=10), IForest(n_estimators=10)], ids=["scikit-learn", "PyOD"]
)
def test_outlier_detectors_score_frauds_higher_whatever_their_own_sign(detector):
    assert "higher means fraud" in {each.check for each in harness.check_plugin(detector)}


def test_editing_the_module_of_an_estimator_changes_its_hash(tmp_path, monkeypatch):
    file = tmp_path / "my_estimators.py"
    file.write_text(CELL)
    monkeypatch.syspath_prepend(tmp_path)
    estimator = importlib.import_module("my_estimators").Notebook()

    def source():
        registry = Registry()
        return registry.choose(harness.Model, enter(registry, harness.Model, estimator)).source

    before = source()
    assert source() == before
    file.write_text(CELL.replace("0]", "1]"))
    assert source() != before


def test_what_is_no_estimator_or_cannot_travel_is_refused():
    with pytest.raises(harness.InputError, match="is not a model"):
        compete(models=[GaussianNB])
    with pytest.raises(harness.InputError, match="cannot be sent to a worker"):
        compete(models=[GaussianNB(priors=threading.Lock())])
