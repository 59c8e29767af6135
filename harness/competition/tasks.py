"""A unit of work, and the ways in which it can end."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np


@dataclass(frozen=True)
class Result:
    """What the store keeps."""

    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    notes: dict[str, Any] = field(default_factory=dict)
    faults: dict[str, "Setback"] = field(default_factory=dict)
    """Parts of the work that failed while the rest did not. A result with any is not stored."""


@dataclass(frozen=True)
class Setback:
    status: Literal["skipped", "failed", "timeout", "refused"]
    """A refusal is the user's mistake, and ends the whole run."""
    reason: str
    traceback: str = ""


@dataclass(frozen=True)
class Blob:
    """A large value that waits in the run's scratch folder, from which workers map it into memory."""

    name: str


@dataclass(frozen=True, eq=False)
class Task:
    """Calls `function` with `arguments`, where any task among them (or in a list) stands for its value."""

    key: str
    """A hash of everything that the value depends on."""
    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    stage: str = ""
    """Heads the reason for a setback, and says what is running."""
    cost: float = 0.0
    keep: Literal["store", "scratch", "here"] = "store"
    """A stored task returns a Result, and any other becomes a Blob. "here" runs in the parent process."""

    def needs(self) -> Iterator["Task"]:
        return (item for item in leaves(self.arguments) if isinstance(item, Task))


def leaves(arguments: tuple[Any, ...]) -> Iterator[Any]:
    for argument in arguments:
        yield from argument if isinstance(argument, list) else [argument]


def substitute(arguments: tuple[Any, ...], kind: type, value_of: Callable[[Any], Any]) -> tuple[Any, ...]:
    """The arguments, with each one of the given kind replaced."""

    def one(item: Any) -> Any:
        return value_of(item) if isinstance(item, kind) else item

    return tuple(list(map(one, item)) if isinstance(item, list) else one(item) for item in arguments)
