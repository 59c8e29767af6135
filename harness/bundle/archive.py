"""The bundle as a file: a zip archive whose first member is the manifest."""

import json
import zipfile
import zlib
from dataclasses import asdict
from pathlib import Path

from pydantic import TypeAdapter

from harness import files
from harness.bundle.manifest import FORMAT, Manifest
from harness.bundle.parts import Files
from harness.data import limits
from harness.errors import InputError

MANIFEST = "bundle.json"
LOG = "log.parquet"
MODEL = "model/"
OWNER_ONLY = 0o600
FIRST_NAME_AT = 30  # The length of the zip format's header.

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, KeyError, ValueError, TypeError, RuntimeError)


def step_folder(number: int) -> str:
    return f"steps/{number}/"


def inside(folder: str, members: Files) -> dict[str, bytes]:
    return {name.removeprefix(folder): data for name, data in members.items() if name.startswith(folder)}


def under(folder: str, members: Files) -> dict[str, bytes]:
    return {folder + name: data for name, data in members.items()}


def is_bundle(path: Path) -> bool:
    """Whether the file starts as a bundle does, be it whole or not."""
    try:
        with path.open("rb") as file:
            return file.read(FIRST_NAME_AT + len(MANIFEST))[FIRST_NAME_AT:] == MANIFEST.encode()
    except OSError:
        return False


def check_destination(path: Path) -> None:
    files.check_writable(path)
    if path.exists() and not (path.is_file() and (not path.stat().st_size or is_bundle(path))):
        raise InputError(
            f'"{path}" exists and is not a bundle, so it will not be replaced. Give another name.'
        )


def write(path: Path, manifest: Manifest, members: Files) -> None:
    check_destination(path)
    head = json.dumps(asdict(manifest), indent=1).encode()
    with files.replacing(path.resolve()) as partial:
        # It holds customer data, so others may read it only where its owner has let them.
        partial.touch(OWNER_ONLY)
        with zipfile.ZipFile(partial, "w") as archive:
            for name, content in {MANIFEST: head, **members}.items():
                packing = zipfile.ZIP_STORED if name == LOG else zipfile.ZIP_DEFLATED
                # A bare ZipInfo has a fixed date, which makes equal bundles equal files.
                archive.writestr(zipfile.ZipInfo(name), content, packing)
        if path.exists():
            partial.chmod(path.stat().st_mode)


def read(path: Path) -> tuple[Manifest, dict[str, bytes]]:
    """The manifest and the other members. The archive's checksums tell whether each is intact."""
    if not path.is_file():
        raise InputError(f'There is no bundle "{path}". Check the path, or make one with harness export.')
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked > max(limits.HARMLESS_BYTES, limits.MOST_EXPANSION * path.stat().st_size):
                raise ValueError(f"it unpacks to over {limits.MOST_EXPANSION} times its size")
            head = json.loads(archive.read(MANIFEST))
            if head["format"] > FORMAT:
                raise InputError(
                    f'"{path}" is a bundle of format {head["format"]}, from a newer release; this one reads '
                    f"up to format {FORMAT}. Upgrade fraud-harness."
                )
            names = [name for name in archive.namelist() if name != MANIFEST and not name.endswith("/")]
            return TypeAdapter(Manifest).validate_python(head), {name: archive.read(name) for name in names}
    except PermissionError as error:
        raise InputError(f'Cannot read "{path}": {error.strerror}. Ask its owner for access.') from error
    except _DAMAGE as error:
        if is_bundle(path):
            raise damaged(path) from error
        raise InputError(f'"{path}" is not a bundle. Give a file written by harness export.') from error


def damaged(path: Path) -> InputError:
    return InputError(f'The bundle "{path}" is truncated or damaged. Copy it again, or export it again.')
