"""Where downloads and stored results live."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def data_folder() -> Path:
    return _folder("HARNESS_DATA", "data")


def cache_folder() -> Path:
    return _folder("HARNESS_CACHE", "store")


def _folder(variable: str, default: str) -> Path:
    return (
        Path(os.environ.get(variable) or user_cache_path("fraud-harness") / default).expanduser().absolute()
    )
