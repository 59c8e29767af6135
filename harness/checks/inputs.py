"""Notices a plugin that writes to the arrays and tables that it is lent."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, is_dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from harness.plugin.choice import Choice

METHODS = ("fit", "transform", "fit_resample", "predict_proba", "decision_function")
REMEDY = "Others share that memory. Work on a copy, as in features.copy() or rows.features.assign(...)."


@dataclass(frozen=True)
class WatchedChoice(Choice[Any]):
    offenders: list[str] = field(default_factory=list)
    """The methods that changed an argument."""

    def make(self, *arguments: Any, **parameters: Any) -> Any:
        part = super().make(*arguments, **parameters)
        return None if part is None else _Watched(part, self.offenders)


@dataclass(frozen=True)
class _Watched:
    _part: Any
    _offenders: list[str]

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._part, name)
        return partial(self._call, name, value) if name in METHODS else value

    def _call(self, name: str, method: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        before = snapshot((*arguments, *named.values()))
        result = method(*arguments, **named)
        if snapshot((*arguments, *named.values())) != before:
            self._offenders.append(name)
        return result


def snapshot(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.shape, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, pd.DataFrame):
        return list(value.dtypes.items()), snapshot(pd.util.hash_pandas_object(value).to_numpy())
    if isinstance(value, tuple):
        return list(map(snapshot, value))
    return snapshot(tuple(vars(value).values())) if is_dataclass(value) else None
