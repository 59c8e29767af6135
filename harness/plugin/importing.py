"""Imports plugins as they are on disk now, even in a process that lives long, such as a notebook's.

Results are stored under a hash of the files, so code that Python remembered from before an edit would put
old results under the new hash.
"""

import importlib
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

import cloudpickle

from harness.plugin.sources import BUILT_IN, files, is_installed, sources, unit_of

_folders: list[str] = []
"""What plugin files added to the import path."""
_watched: dict[str, tuple[Path, list[tuple[Path, int]]]] = {}


def start_afresh(folders: Sequence[Path]) -> None:
    """Forgets the plugins' modules if any was edited, or if the plugin files are now in other folders."""
    gone = [folder for folder in _folders if folders and Path(folder) not in folders]
    if gone or any(_stamps(unit) != stamps for unit, stamps in _watched.values()):
        for name in [name for name in sys.modules if any(f"{name}.".startswith(f"{n}.") for n in _watched)]:
            del sys.modules[name]
        _watched.clear()
    _folders[:] = [folder for folder in _folders if folder not in gone]
    sys.path[:] = [folder for folder in sys.path if folder not in gone]
    importlib.invalidate_caches()


def import_package(name: str) -> ModuleType:
    if ":" in name:
        raise ValueError(f'its entry point is "{name}". Name only the module that holds the hooks')
    if not name.startswith(f"{BUILT_IN}."):
        own = {owner: unit for owner, unit in unit_of(name).items() if not is_installed(owner, unit)}
        _watch(sources(own).units)
    return importlib.import_module(name)


def import_file(file: Path) -> ModuleType:
    name = "harness_file_" + re.sub(r"\W", "_", file.stem)
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file)
    # Last on the path, so that a file called xgboost.py does not hide the library.
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
        _folders.append(str(file.parent))
    units = sources({name: file}).units
    del units[name]
    for owner, unit in units.items():
        beside = file.parent / unit.name
        if str(unit.parent) in _folders and beside != unit and beside.exists():
            raise ImportError(f'"{owner}" is both {beside} and {unit}. Rename one of them')
    _watch(units)
    # Compiled afresh: cached bytecode misses an edit that keeps the size within the same second.
    exec(compile(file.read_bytes(), str(file), "exec"), module.__dict__)
    # Its code travels with each task, so that workers on other machines need no copy of the file.
    cloudpickle.register_pickle_by_value(module)
    return module


def _watch(units: dict[str, Path]) -> None:
    for name, unit in units.items():
        if not name.startswith(f"{BUILT_IN}."):
            _watched.setdefault(name, (unit, _stamps(unit)))


def _stamps(unit: Path) -> list[tuple[Path, int]]:
    return [(file, file.stat().st_mtime_ns) for file in files(unit)]
