from pkgutil import resolve_name

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import harness
from harness_plugins.datasets import harness_datasets, partners, simulated

GENERATED = {dataset.name: dataset for dataset in harness_datasets() if dataset.simulated}


@pytest.fixture(scope="module", params=GENERATED)
def dataset(request):
    return GENERATED[request.param]


@pytest.fixture(scope="module")
def table(dataset):
    return resolve_name(dataset.factory)()


def test_the_seed_alone_decides_the_table(dataset, table):
    generate = resolve_name(dataset.factory)
    pd.testing.assert_frame_equal(generate(seed=0), table)
    assert not generate(seed=1)["amount"].equals(table["amount"])


def test_fraud_is_rare_and_runs_through_the_whole_span(table):
    assert table["time"].is_monotonic_increasing
    assert table["fraud"].groupby(pd.qcut(table["time"], 4)).mean().between(0.003, 0.05).all()


def test_no_column_gives_the_label_away(dataset, table):
    for name in table.columns.drop(["fraud", dataset.options.get("loss", "fraud")]):
        values = table[name]
        if isinstance(values.dtype, pd.CategoricalDtype):
            values = table["fraud"].groupby(values).transform("mean")
        assert 0.3 < roc_auc_score(table["fraud"], values.rank(na_option="top")) < 0.7, name
        if name not in ("time", dataset.options["merchant"]):
            by_value = table["fraud"].groupby(table[name], dropna=False).agg(["mean", "size"])
            assert by_value.query("size >= 30")["mean"].max(skipna=False) < 0.9, name


@pytest.mark.parametrize("rows", [1000, 12_345])
def test_simulated_has_exactly_the_rows_asked_for(rows):
    table = simulated.generate(rows)
    assert len(table) == rows
    assert table["fraud"].any()


def test_a_fraudulent_partner_is_closed_before_its_first_label_is_known():
    table = partners.generate()
    first_fraud = table[table["fraud"] == 1].groupby("partner")["time"].min()
    last_loan = table.groupby("partner")["time"].max()[first_fraud.index]
    assert (last_loan - first_fraud).max() < pd.Timedelta(
        GENERATED["partners"].options["label_delay"].upper()
    )


def test_catching_a_partner_sooner_prevents_more_loss():
    table = partners.generate()
    assert table.loc[table["fraud"] == 0, "preventable_loss"].eq(0).all()
    frauds = table[table["fraud"] == 1]
    weekly = frauds.groupby(["partner", frauds["time"].dt.to_period("W")])["preventable_loss"].sum()
    assert weekly.min() > 0
    assert weekly.groupby("partner").diff().max() < 0


def test_prevented_loss_is_nothing_at_break_even_and_the_volume_when_all_default():
    losses = partners.prevented_loss(pd.Series([1000, 1000, 1000]), pd.Series([0.12, 0.56, 1]).to_numpy())
    assert losses.tolist() == pytest.approx([0, 500, 1000])


@pytest.mark.parametrize("parameters", [{"rows": 10}, {"rows": "many"}, {"seed": -1}])
def test_a_bad_parameter_is_named(parameters):
    with pytest.raises(harness.InputError, match=next(iter(parameters))):
        simulated.generate(**parameters)
