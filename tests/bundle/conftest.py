import pytest

import harness
from tests.bundle.transactions import OPTIONS, transactions


@pytest.fixture(scope="session")
def tables():
    """Earlier transactions to fit on, and later ones to score."""
    table = transactions()
    return table[:1500], table[1500:]


@pytest.fixture(scope="session")
def exported(tables, tmp_path_factory):
    path = tmp_path_factory.mktemp("bundle") / "history.bundle"
    harness.export(tables[0], to=path, entrant="history/none/lightgbm", **OPTIONS)
    return path.read_bytes()


@pytest.fixture
def path(exported, tmp_path):
    """A private copy of a bundle of history and LightGBM, forward in time."""
    path = tmp_path / "history.bundle"
    path.write_bytes(exported)
    return path
