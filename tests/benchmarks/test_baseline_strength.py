"""The baselines must not be easy to beat: against a search where frauds are plentiful, and without thinning."""

import optuna
import pytest
from sklearn.metrics import average_precision_score

import harness
from harness.competition.options import Options
from harness.competition.setting import arrange
from harness.fitting.features import prepare
from harness.fitting.model import fit_model
from harness.fitting.sampling import sample
from harness.plugin.registry import discover
from harness_plugins.baselines.boosting import space


def test_lightgbm_against_the_best_of_30_trials(benchmark, real_file):
    """The search is scored on the test rows themselves, which can only flatter it."""
    roles = {
        "time": "TX_DATETIME",
        "amount": "TX_AMOUNT",
        "account": "CUSTOMER_ID",
        "merchant": "TERMINAL_ID",
    }
    options = {
        "dataset": real_file("handbook.parquet"),
        "label": "TX_FRAUD",
        "ignore": "SPLIT",
        "test_share": 0.2,
    }
    setting, registry = arrange(Options.parse(options | roles)), discover()
    (fold,), history = setting.folds, registry.choose(harness.Features, "history")
    prepared = prepare(setting.data.rows, fold, setting.splitter, [history], harness.Context())
    training, none = prepared.training, registry.choose(harness.Sampler, "none")
    assert training.labels.sum() > 10_000

    def quality(**parameters):
        model = registry.choose(harness.Model, "lightgbm").with_defaults(**parameters)
        fitted, _ = fit_model(training, none, sample(training, none), model)
        return average_precision_score(setting.splitter.labels[fold.test], fitted.score(prepared.test))

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
    study.optimize(lambda trial: quality(**space(trial)), n_trials=30, n_jobs=1)
    benchmark.extra_info.update(
        frauds=int(training.labels.sum()), defaults=benchmark.pedantic(quality), best=study.best_value
    )
    print(benchmark.extra_info, study.best_params)


@pytest.mark.parametrize("model", ["lightgbm", "random-forest"])
def test_what_thinning_costs(benchmark, real_file, model):
    real_file("creditcard.csv")
    options = {"models": f"{model}:thin=false", "samplers": "none", "repeats": 3}
    board = benchmark.pedantic(harness.compete, ("creditcard",), options)
    for name in (f"raw/none/{model}", f"raw/none/{model}:thin=false"):
        benchmark.extra_info[name] = (board[name].metrics["pr_auc"].value, round(board[name].seconds / 15, 1))
    print(benchmark.extra_info)
