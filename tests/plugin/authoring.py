"""What a plugin's author does, for tests: write files, install a package, and run a small competition."""

import harness
from tests.tables import QUICK, payments

SMALL = ["--dataset=simulated:rows=3000", "--folds=2", "--repeats=1", "--jobs=0"]

MODEL = """\
import harness
{top}
class Line:
    def __init__(self, context): pass
    def fit(self, features, labels): {fit}
    def decision_function(self, features): return {score}

@harness.hookimpl
def harness_models():
    return [harness.Model("{name}", Line, ranks_only=True)]
"""


def write_model(file, name="line", top="", fit="pass", score="features[:, 0]"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(MODEL.format(name=name, top=top, fit=fit, score=score))
    return file


def install(folder, entry_points, monkeypatch):
    """What an editable install leaves behind: the folder on the path, and a record of its entry points."""
    record = folder / "mine-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: mine\nVersion: 1.0\n")
    lines = [f"{name} = {module}\n" for name, module in entry_points.items()]
    (record / "entry_points.txt").write_text("[harness]\n" + "".join(lines))
    monkeypatch.syspath_prepend(folder)


def compete(**options):
    return harness.compete(payments(), **QUICK | {"metrics": "roc_auc"} | options)


def auc(board, model):
    return board[f"raw/none/{model}"].metrics["roc_auc"].value
