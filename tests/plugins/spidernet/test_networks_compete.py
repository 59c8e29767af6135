"""The networks inside a whole competition."""

import json

import numpy as np
import pandas as pd
import pytest

import harness

PLAIN, SAMPLED = "raw/none/cnn:steps=10", "raw/oversample/cnn:steps=10"
DIVERGING = ["raw/none/spidernet:rate=1e+30:steps=10", "raw/none/autoencoder:rate=1e+30:steps=10"]


@pytest.fixture(scope="module")
def entrants(tmp_path_factory):
    out = tmp_path_factory.mktemp("networks")
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(2000, 4)), columns=list("abcd"))
    table["fraud"] = (table["a"] + table.pop("d") > 2.8).astype(int)
    harness.compete(
        dataset=table,
        label="fraud",
        entrants=[PLAIN, SAMPLED, *DIVERGING],
        metrics=["pr_auc"],
        preset="quick",
        test_share=0.3,
        jobs=0,
        out=out,
    )
    (result,) = out.glob("*.json")
    return {entrant["id"]: entrant for entrant in json.loads(result.read_text())["entrants"]}


@pytest.mark.parametrize("name", DIVERGING)
def test_a_diverged_network_is_a_failed_entrant_with_a_reason(entrants, name):
    assert entrants[name]["status"] == "failed"
    assert "diverged" in entrants[name]["reason"]
    assert not entrants[name].get("metrics")


def test_the_samplers_frauds_are_in_the_loss(entrants):
    plain, sampled = (
        entrants[name]["notes"]["model"]["fraud share of the loss"] for name in (PLAIN, SAMPLED)
    )
    assert sampled / (1 - sampled) == pytest.approx(6 * plain / (1 - plain), rel=0.01)
