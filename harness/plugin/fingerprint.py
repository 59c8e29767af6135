"""Hashes the code behind a plugin, so that an edit refits the entrants that use it and no others."""

import hashlib
import json
import sys
from functools import cache
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any

from harness.plugin.sources import Sources, files, sources, unit_of

CORE = Path(__file__).parents[1]

# By import name. These take part in nearly every fit, if only through one another.
LIBRARIES = {
    "numpy": "numpy",
    "scipy": "scipy",
    "pandas": "pandas",
    "sklearn": "scikit-learn",
    "imblearn": "imbalanced-learn",
    "lightgbm": "lightgbm",
    "torch": "torch",
    "numba": "numba",
    "optuna": "optuna",
}


def digest(*parts: Any) -> str:
    """A hash of JSON values, whatever the order of their keys."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


@cache
def versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in ["fraud-harness", *LIBRARIES.values()]}


@cache
def core_fingerprint() -> str:
    """Reports and the command line are left out: they cannot change a stored result."""
    parts = ("plugin", "data", "fitting", "ranking", "competition")
    return digest(versions(), sys.version_info[:2], [_contents(CORE / part) for part in parts])


def fingerprint(module: ModuleType) -> str:
    """Covers the plugin's whole package, the local code that it imports, and other libraries' versions."""
    return hash_of(sources(unit_of(module.__name__) or {module.__name__: Path(module.__file__ or "")}))


def hash_of(code: Sources) -> str:
    libraries = {name: library_version(name) for name in code.libraries - set(LIBRARIES)}
    return digest(sorted(map(_contents, code.units.values())), libraries)


@cache
def library_version(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return " ".join(map(metadata.version, sorted(metadata.packages_distributions().get(name, []))))


def _contents(unit: Path) -> str:
    hashes = {
        file.relative_to(unit).as_posix(): hashlib.sha256(file.read_bytes()).hexdigest()
        for file in files(unit)
    }
    return digest(hashes)
