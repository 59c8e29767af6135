"""Hashes the code behind a plugin, so that an edit refits the entrants that use it and no others."""

import ast
import hashlib
import json
import sys
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any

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
    """Covers the plugin's whole package, the files beside it that it imports, and other libraries' versions."""
    file = Path(module.__file__ or "")
    top, *inner = module.__name__.split(".")
    root = (file.parent if file.name == "__init__.py" else file).parents[len(inner)]
    waiting, seen, libraries = [_unit(root, module.__name__) or file], {}, set()
    while waiting:
        unit = waiting.pop()
        if unit in seen:
            continue
        seen[unit] = _contents(unit)
        for name in _imports(unit):
            library = name.partition(".")[0]
            if library == "harness" or library in LIBRARIES or library in sys.stdlib_module_names:
                continue
            installed = root.name.endswith("-packages") and library != top
            if not installed and (neighbour := _unit(root, name)):
                waiting.append(neighbour)
            elif library != top:
                libraries.add(library)
    return digest(sorted(seen.values()), {name: library_version(name) for name in libraries})


@cache
def library_version(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return " ".join(map(metadata.version, sorted(metadata.packages_distributions().get(name, []))))


def _unit(root: Path, name: str) -> Path | None:
    """The file or package under `root` that holds a module. Each built-in package counts on its own."""
    parts = name.split(".")
    path = root.joinpath(*parts[: 2 if parts[0] == "harness_plugins" else 1])
    if path.name == "harness_plugins":
        return None
    found = [place for place in (path, path.with_suffix(".py")) if place.is_file() or any(place.glob("*.py"))]
    return found[0] if found else None


def _files(unit: Path) -> list[Path]:
    inside = [file for file in unit.rglob("*") if file.is_file() and "__pycache__" not in file.parts]
    return [unit] if unit.is_file() else sorted(inside)


def _contents(unit: Path) -> str:
    hashes = {
        file.relative_to(unit).as_posix(): hashlib.sha256(file.read_bytes()).hexdigest()
        for file in _files(unit)
    }
    return digest(hashes)


def _imports(unit: Path) -> Iterator[str]:
    """Modules named by import statements, and by factories given as "module:name"."""
    for file in _files(unit):
        if file.suffix != ".py":
            continue
        try:
            tree = ast.parse(file.read_bytes())
        except SyntaxError:
            continue  # Whichever fit imports this file will report it.
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield from (f"{node.module}.{alias.name}" for alias in node.names)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                module, _, attribute = node.value.partition(":")
                if attribute.isidentifier() and all(part.isidentifier() for part in module.split(".")):
                    yield module
