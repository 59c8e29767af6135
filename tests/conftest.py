import os

import pytest
from hypothesis import settings

from harness.folders import data_folder

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_store(tmp_path_factory):
    os.environ["HARNESS_CACHE"] = str(tmp_path_factory.mktemp("store"))


@pytest.fixture(scope="session")
def real_file():
    """The path of a public data file, by name. The test is skipped where the file is absent."""

    def find(name):
        path = data_folder() / name
        if not path.exists():
            pytest.skip(f"{name} is not in HARNESS_DATA")
        return path

    return find
