"""Finds the code behind a plugin by reading its imports, without running any of it."""

import ast
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

BUILT_IN = "harness_plugins"


@dataclass(frozen=True)
class Sources:
    units: dict[str, Path] = field(default_factory=dict)
    """Files and packages that can change while their version does not, by import name."""
    libraries: set[str] = field(default_factory=set)
    """Installed libraries, which their versions describe."""


def sources(own: dict[str, Path], imported: Iterable[str] = ()) -> Sources:
    """`own`, and all that it and the modules named in `imported` lead to."""
    found = Sources(dict(own))
    waiting = [*imported, *(name for unit in own.values() for name in _imports(unit))]
    seen = {"harness", "__main__", *sys.stdlib_module_names}
    while waiting:
        name = waiting.pop()
        top = name.partition(".")[0]
        if name in seen or top in seen or top in found.units or top in found.libraries:
            continue
        seen.add(name)
        for owner, unit in unit_of(name).items():
            if top != BUILT_IN and is_installed(owner, unit):
                found.libraries.add(top)
            elif owner not in found.units:
                found.units[owner] = unit
                waiting += _imports(unit)
    return found


def unit_of(module: str) -> dict[str, Path]:
    """The file or package that holds a module, if it exists. Each built-in package counts on its own."""
    parts = module.split(".")
    for depth in range(1, len(parts) + 1):
        name = ".".join(parts[:depth])
        try:
            spec = find_spec(name)
        except (ImportError, ValueError):  # A module made in memory has no file to find.
            break
        if spec is None:
            break
        if spec.has_location and spec.origin and name != BUILT_IN:
            return {name: Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)}
    return {}


def is_installed(name: str, unit: Path) -> bool:
    return unit.parents[name.count(".")].name.endswith("-packages")


def files(unit: Path) -> list[Path]:
    """Data files count too, but not bytecode or an editor's hidden and backup files."""
    if unit.is_file():
        return [unit]
    return sorted(
        file
        for file in unit.rglob("*[!~]")
        if file.is_file()
        and not any(part == "__pycache__" or part.startswith(".") for part in file.relative_to(unit).parts)
    )


def _imports(unit: Path) -> Iterator[str]:
    """Modules named by import statements, and by factories given as "module:name"."""
    for file in files(unit):
        if file.suffix != ".py":
            continue
        try:
            tree = ast.parse(file.read_bytes())
        except (SyntaxError, ValueError):
            continue  # Whichever fit imports this file will report it.
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield from (f"{node.module}.{alias.name}" for alias in node.names)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                module, _, attribute = node.value.partition(":")
                if all(part.isidentifier() for part in (*module.split("."), *attribute.split("."))):
                    yield module
