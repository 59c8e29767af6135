import pytest

import harness
from harness.plugin.registry import discover

REGISTRY = discover()
BUILT_IN = [entry for entry in REGISTRY.entries.values() if entry.origin.startswith("harness_plugins.")]


def test_every_built_in_loads():
    assert not REGISTRY.problems
    assert len({entry.description.kind for entry in BUILT_IN}) == 5


@pytest.mark.parametrize("description", [each.description for each in BUILT_IN], ids=lambda each: each.name)
def test_a_built_in_passes_the_public_checks(description, real_file):
    if isinstance(description, harness.Dataset) and not description.simulated:
        real_file(f"{description.name}.csv")
    outcomes = {each.check: each for each in harness.check_plugin(description.name)}
    assert not [str(each) for each in outcomes.values() if each.status == "skipped"]
    if "save and load" in outcomes and description.name != "sklearn-forest":
        assert outcomes["save and load"].status == "passed"
