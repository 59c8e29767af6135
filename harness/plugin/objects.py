"""Enters estimators and descriptions that are handed straight to `harness.compete()`."""

import copy
import hashlib
import re
from functools import partial
from typing import Any

import cloudpickle

from harness.errors import InputError
from harness.plugin.context import Context
from harness.plugin.descriptions import Description, Model, Sampler
from harness.plugin.fingerprint import digest, library_version
from harness.plugin.registry import Entry, Registry


def enter(registry: Registry, kind: type[Description], item: Any) -> str:
    """Registers `item` unless it is a name already, and returns the name."""
    if isinstance(item, str):
        return item
    description = item if isinstance(item, kind) else _describe(registry, kind, item)
    try:
        pickled = hashlib.sha256(cloudpickle.dumps(description)).hexdigest()
    except Exception as error:
        raise InputError(f'"{description.name}" cannot be sent to a worker: {error}') from error
    library = type(item).__module__.partition(".")[0]
    source = digest(pickled, library_version(library))
    problems = len(registry.problems)
    registry.add(Entry(description, "harness.compete()", lambda: source))
    if len(registry.problems) > problems:
        raise InputError(str(registry.problems[-1]))
    return description.name


def _describe(registry: Registry, kind: type[Description], item: Any) -> Description:
    name = stem = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", type(item).__name__).lower().strip("_")
    number = 1
    while (kind.kind, name) in registry.entries:
        number += 1
        name = f"{stem}-{number}"
    factory = partial(_fresh_copy, item)
    if not isinstance(item, type):
        if kind is Model and hasattr(item, "fit"):
            return Model(name, factory, ranks_only=not hasattr(item, "predict_proba"))
        if kind is Sampler and hasattr(item, "fit_resample"):
            return Sampler(name, factory)
    raise InputError(f"{item!r} is not a {kind.kind}. Give a name, an instance or a harness.{kind.__name__}.")


def _fresh_copy(template: Any, context: Context) -> Any:
    from sklearn.base import clone

    # Cloning forgets any earlier fit, which may have seen the test rows.
    return clone(template) if hasattr(template, "get_params") else copy.deepcopy(template)
