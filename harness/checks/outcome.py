"""How a check ends."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from harness.errors import InputError, NotApplicable

CORE = Path(__file__).parents[1]


class Fault(Exception):
    """The plugin breaks its contract. The message says what was found and how to fix it."""


class Doubt(Exception):
    """The plugin works, at a price that its author should know."""


@dataclass(frozen=True)
class Outcome:
    plugin: str
    """Its kind and name, such as "model knn", or the file or entry point for a check of the whole."""
    check: str
    status: Literal["passed", "warning", "skipped", "failed"]
    message: str = ""
    traceback: str = ""

    def __str__(self) -> str:
        return f"{self.plugin}: {self.check} {self.status}. {self.message}".strip()


def attempt(plugin: str, check: str, test: Callable[[], object], remedy: str) -> Outcome:
    """`remedy` is for an exception that the test itself did not foresee."""
    try:
        test()
    except Fault as fault:
        return Outcome(plugin, check, "failed", str(fault))
    except Doubt as doubt:
        return Outcome(plugin, check, "warning", str(doubt))
    except InputError as refusal:
        return Outcome(plugin, check, "failed", str(refusal))
    except NotApplicable as reason:
        return Outcome(plugin, check, "skipped", str(reason))
    except (Exception, SystemExit) as error:
        said = f"{type(error).__name__}{_place(error)}: {' '.join(str(error).split())}".rstrip(".: ")
        return Outcome(plugin, check, "failed", f"{said}. {remedy}", traceback.format_exc())
    return Outcome(plugin, check, "passed")


def _place(error: BaseException) -> str:
    """The last line that is neither the harness's nor a library's, and so most likely the author's."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = Path(frame.filename)
        if file.is_absolute() and not file.is_relative_to(CORE) and "/lib/python" not in file.as_posix():
            return f" at {file.name}:{frame.lineno}"
    return ""
