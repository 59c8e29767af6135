import pytest

from harness import InputError
from harness.competition.grid import Grid
from harness.competition.options import Options
from harness.plugin.registry import discover

ALL_ROLES = frozenset({"time", "amount", "account", "merchant"})


def entrants(roles=frozenset(), **options):
    return {each.id: each for each in Grid(Options.parse(options), discover(), roles).entrants()}


def test_the_default_grid_crosses_samplers_and_models_and_lists_what_does_not_apply():
    grid = entrants()
    assert list(grid)[:2] == ["raw/none/lightgbm", "raw/none/random-forest"]
    assert sum(not each.skipped for each in grid.values()) >= 75
    assert [name for name in grid if name.endswith("/autoencoder")] == ["raw/none/autoencoder"]
    assert "--account" in grid["deeptrax/none/lightgbm"].skipped
    assert not any("sklearn-forest" in name for name in grid)


def test_with_ids_the_baselines_get_the_default_set_and_raw_stays_for_comparison():
    grid = entrants(ALL_ROLES)
    assert all("history" in each.features for each in grid.values() if each.baseline)
    assert {"raw/none/lightgbm", "deeptrax/none/random-forest", "bw-tests/none/spidernet"} <= set(grid)


def test_naming_models_leaves_the_extra_sets_out_but_not_the_baselines():
    assert set(entrants(models="logistic", samplers="smote")) == {
        "raw/none/lightgbm",
        "raw/none/random-forest",
        "raw/smote/logistic",
    }


def test_the_order_of_parameters_does_not_matter():
    assert len(entrants(models="lightgbm:l2=1:leaves=9,lightgbm:leaves=9:l2=1", samplers="none")) == 3


def test_a_challenging_sampler_is_paired_with_the_same_model_without_it():
    grid = entrants(challenger="smote", models="logistic")
    assert grid["raw/smote/logistic"].control == "raw/none/logistic"
    assert not grid["raw/none/logistic"].judged


def test_a_huge_grid_is_refused():
    with pytest.raises(InputError, match="the limit is 5,000"):
        entrants(models=[f"lightgbm:leaves={leaves}" for leaves in range(2, 999)])
