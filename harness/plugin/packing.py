"""Pickles a plugin's code for a worker, with the file names that tracebacks and debuggers need."""

import io
import marshal
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle


def pack(value: Any) -> bytes:
    file = io.BytesIO()
    _KeepingFileNames(file).dump(value)
    return file.getvalue()


def pack_to_hash(value: Any) -> tuple[bytes, set[str]]:
    """A pickle without file names, and the modules whose classes and functions it only names."""
    file = io.BytesIO()
    pickler = _NotingModules(file)
    pickler.dump(value)
    return file.getvalue(), pickler.modules


class _KeepingFileNames(cloudpickle.Pickler):
    def reducer_override(self, item: Any) -> Any:
        # cloudpickle itself would put "<dynamic-code>" for the file.
        if isinstance(item, CodeType):
            return marshal.loads, (marshal.dumps(item),)
        return super().reducer_override(item)


class _NotingModules(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()

    def reducer_override(self, item: Any) -> Any:
        if isinstance(item, type | FunctionType | ModuleType):
            self.modules.add(item.__name__ if isinstance(item, ModuleType) else str(item.__module__))
        return super().reducer_override(item)
