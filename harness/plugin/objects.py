"""Enters estimators and descriptions that are handed straight to `harness.compete()`."""

import copy
import hashlib
import re
from functools import partial
from typing import Any

from harness.errors import InputError
from harness.plugin.context import Context
from harness.plugin.descriptions import Description, Model, Sampler
from harness.plugin.fingerprint import digest, hash_of
from harness.plugin.packing import pack_to_hash
from harness.plugin.registry import Entry, Registry
from harness.plugin.sources import sources


def enter(registry: Registry, kind: type[Description], item: Any) -> str:
    """Registers `item` unless it is a name already, and returns the name."""
    if isinstance(item, str):
        return item
    description = item if isinstance(item, kind) else _describe(registry, kind, item)
    try:
        pickled, modules = pack_to_hash(description)
    except Exception as error:
        raise InputError(f'"{description.name}" cannot be sent to a worker: {error}') from error
    if isinstance(description.factory, str):
        modules.add(description.factory.partition(":")[0])
    source = digest(hashlib.sha256(pickled).hexdigest(), hash_of(sources({}, modules)))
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
        if kind is Model and _detects_outliers(item):
            return Model(name, partial(_Detector, item), learns_from="all", ranks_only=True)
        if kind is Model and hasattr(item, "fit"):
            return Model(name, factory, ranks_only=not hasattr(item, "predict_proba"))
        if kind is Sampler and hasattr(item, "fit_resample"):
            return Sampler(name, factory)
    raise InputError(f"{item!r} is not a {kind.kind}. Give a name, an instance or a harness.{kind.__name__}.")


def _fresh_copy(template: Any, context: Context) -> Any:
    from sklearn.base import clone

    # Cloning forgets any earlier fit, which may have seen the test rows.
    return clone(template) if hasattr(template, "get_params") else copy.deepcopy(template)


def _detects_outliers(item: Any) -> bool:
    from sklearn.base import BaseEstimator, is_outlier_detector

    return isinstance(item, BaseEstimator) and is_outlier_detector(item)


class _Detector:
    """Makes higher mean fraud. PyOD's scores do; scikit-learn's, which come with `score_samples`, mean normal."""

    def __init__(self, template: Any, context: Context) -> None:
        self.detector = _fresh_copy(template, context)

    def fit(self, features: Any, labels: Any) -> None:
        self.detector.fit(features, labels)

    def decision_function(self, features: Any) -> Any:
        sign = -1 if hasattr(self.detector, "score_samples") else 1
        return sign * self.detector.decision_function(features)
