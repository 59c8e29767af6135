"""The three forms of a new plugin: one file, a package, and a built-in."""

import keyword
import re
import shlex
import sys
from dataclasses import dataclass, field
from itertools import starmap
from pathlib import Path

from harness.errors import InputError
from harness.files import replacing
from harness.plugin.flaws import RESERVED
from harness.plugin.registry import HOOKS, discover
from harness.plugin.sources import BUILT_IN, is_installed, unit_of

KINDS = {kind.kind: kind for kind in HOOKS}
FLAGS = {
    "dataset": "--samplers none --models lightgbm --dataset",
    "metric": "--samplers none --models lightgbm --metrics",
}
ENTRY_POINTS = "[project.entry-points.harness]\n"
SIBLINGS = f'"{BUILT_IN}.baselines | '


@dataclass(frozen=True)
class Scaffold:
    files: dict[Path, str]
    next_steps: list[str]
    edits: dict[Path, str] = field(default_factory=dict)
    folder: Path | None = None
    """A folder that must be new as well."""

    def write(self) -> None:
        for path in filter(None, [self.folder, *self.files]):
            if path.exists() or path.is_symlink():
                raise InputError(f'"{path}" exists already. Choose another name, or move it away.')
        for path, text in (self.files | self.edits).items():
            with replacing(path) as partial:
                partial.write_text(text, encoding="utf-8", newline="\n")


def single_file(kind: str, name: str, folder: Path) -> Scaffold:
    stem = _module_name(kind, name)
    # A file called random.py would hide the library from anything run in this folder.
    taken = stem in {"harness", *sys.stdlib_module_names} or any(starmap(is_installed, unit_of(stem).items()))
    path = folder / f"{stem}{'_plugin' * taken}.py"
    quoted = shlex.quote(str(path))
    steps = [f"harness plugin check {quoted}", f"{_compete(kind, name)} --plugin {quoted}"]
    return Scaffold({path: _render("file.py", kind, name)}, steps)


def package(kind: str, name: str, folder: Path) -> Scaffold:
    stem, root = _module_name(kind, name), folder / f"harness-{name}"
    module = f"harness_{stem}"
    if module == BUILT_IN:
        raise InputError(f'The built-in plugins are in "{module}". Choose another name.')
    files = _package_files(kind, name, module, root / module, root / "tests")
    files[root / "pyproject.toml"] = _render("pyproject.toml", kind, name, module)
    quoted = shlex.quote(str(root) if root.is_absolute() else f"./{root}")
    return Scaffold(
        files, [f"pip install -e {quoted}", f"pytest {quoted}", _compete(kind, name)], folder=root
    )


def in_tree(kind: str, name: str, folder: Path) -> Scaffold:
    stem, project = _module_name(kind, name), folder / "pyproject.toml"
    module, home = f"{BUILT_IN}.{stem}", folder / "plugins" / BUILT_IN
    text = project.read_text(encoding="utf-8") if project.is_file() and home.is_dir() else ""
    if ENTRY_POINTS not in text:
        raise InputError(
            "--in-tree works at the root of a checkout of fraud-harness. Go there, or use --package."
        )
    text = text.replace(ENTRY_POINTS, f'{ENTRY_POINTS}{stem} = "{module}"\n').replace(
        SIBLINGS, f"{SIBLINGS}{module} | "
    )
    tests = folder / "tests" / "plugins" / stem
    steps = [
        f"pip install -e {shlex.quote(str(folder))}",
        f"pytest {shlex.quote(str(tests))}",
        _compete(kind, name),
    ]
    return Scaffold(
        _package_files(kind, name, module, home / stem, tests), steps, {project: text}, home / stem
    )


def _module_name(kind: str, name: str) -> str:
    if (
        not re.fullmatch(r"[a-z][a-z0-9]*([_-][a-z0-9]+)*", name)
        or name in RESERVED
        or keyword.iskeyword(name)
    ):
        raise InputError(
            f'A plugin cannot be called "{name}". Use lower-case letters, digits and "-", starting with a letter, '
            f"and neither a Python keyword nor one of: {', '.join(RESERVED)}."
        )
    if entry := discover().entries.get((kind, name)):
        raise InputError(
            f'The plugin "{entry.plugin}" already offers the {kind} "{name}". Choose another name.'
        )
    return name.replace("-", "_")


def _package_files(kind: str, name: str, module: str, code: Path, tests: Path) -> dict[Path, str]:
    return {
        code / "__init__.py": _render("init.py", kind, name, module),
        code / f"{kind}.py": _render("module.py", kind, name, module),
        tests / f"test_{name.replace('-', '_')}.py": _render("test.py", kind, name, module),
    }


def _compete(kind: str, name: str) -> str:
    return f"harness compete --preset quick {FLAGS.get(kind, '--challenger')} {name}"


def _render(template: str, kind: str, name: str, module: str | None = None) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    parts = templates.get_template(f"{kind}.jinja").module
    return templates.get_template(f"{template}.jinja").render(
        parts=parts,
        kind=kind,
        name=name,
        module=module,
        hook=HOOKS[KINDS[kind]],
        description=KINDS[kind].__name__,
    )
