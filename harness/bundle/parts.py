"""Saving and restoring one fitted feature step or model."""

import pickle
import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cloudpickle

from harness.errors import InputError
from harness.plugin.contracts import Storable

PICKLE = "whole-part.pickle"

# No step of such a name can be "..", a root or a drive, so it stays inside its folder on any system.
_STEP = r"[\w@+=,()-][\w@+=,(). -]*"
_PLAIN_NAME = re.compile(rf"\.?{_STEP}(/\.?{_STEP})*")

Files = Mapping[str, bytes]


def save_part(part: object, folder: Path, *, as_pickle: bool = False) -> bool:
    """Writes a fitted part into an empty folder. True if that took pickle, for lack of `save` and `load`."""
    folder.mkdir(parents=True, exist_ok=True)
    if isinstance(part, Storable) and not as_pickle:
        part.save(folder)
        return False
    (folder / PICKLE).write_bytes(cloudpickle.dumps(part))
    return True


def load_part(fresh: Any, folder: Path, allow_pickle: bool = False) -> Any:
    """The fitted part: `fresh`, an object just made by its factory, with its state back, or else the pickle."""
    if not (folder / PICKLE).exists():
        fresh.load(folder)
        return fresh
    if not allow_pickle:
        raise pickle_refused("This part")
    return pickle.loads((folder / PICKLE).read_bytes())


def pickle_refused(subject: str) -> InputError:
    return InputError(
        f"{subject} is saved as a pickle, and loading a pickle runs whatever code is in it. "
        "If you trust whoever made it, add --allow-pickle (in Python, allow_pickle=True)."
    )


def pack_part(part: object, *, as_pickle: bool = False) -> dict[str, bytes]:
    """The files that `save_part` writes, by name."""
    with TemporaryDirectory(prefix="harness-") as temporary:
        folder = Path(temporary)
        save_part(part, folder, as_pickle=as_pickle)
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def unpack_part(fresh: Any, files: Files, allow_pickle: bool) -> Any:
    with TemporaryDirectory(prefix="harness-") as temporary:
        for name, content in files.items():
            if not _PLAIN_NAME.fullmatch(name):
                raise ValueError(f"{name!r} is not a plain file name")
            path = Path(temporary, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        return load_part(fresh, Path(temporary), allow_pickle)
