"""One call, packed so that it can run in another process or on another machine."""

import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cloudpickle
import joblib

from harness.competition.store import unwritable
from harness.competition.tasks import Blob, Result, Setback, leaves, substitute
from harness.errors import InputError, NotApplicable
from harness.plugin.packing import pack

Outcome = Result | Blob | Setback
LONGEST_REASON = 300


@dataclass(frozen=True)
class Job:
    call: bytes
    """Unpacked only inside `run`, so that a plugin which fails to import there is one failed job."""
    inputs: tuple[Blob, ...]
    output: Blob | None

    @classmethod
    def pack(cls, function: Any, arguments: tuple[Any, ...], output: Blob | None) -> "Job":
        inputs = tuple(item for item in leaves(arguments) if isinstance(item, Blob))
        return cls(pack((function, arguments)), inputs, output)

    def run(self, scratch: Path) -> Outcome:
        try:
            function, arguments = cloudpickle.loads(self.call)
            # Copy on write: a plugin that changes its input spoils no other job's.
            value = function(*substitute(arguments, Blob, lambda blob: joblib.load(scratch / blob.name, "c")))
            return value if self.output is None else spill(value, self.output, scratch)
        except NotApplicable as error:
            return Setback("skipped", str(error))
        except InputError as error:
            return Setback("refused", str(error))
        except (Exception, SystemExit) as error:
            return failure(error)


def spill(value: Any, blob: Blob, scratch: Path) -> Blob:
    try:
        joblib.dump(value, scratch / blob.name)
    except OSError as error:
        raise unwritable(scratch.parent, error) from error
    return blob


def failure(error: BaseException) -> Setback:
    message = " ".join(str(error).split())
    reason = f"{type(error).__name__}: {message}".removesuffix(": ")[:LONGEST_REASON]
    return Setback("failed", reason, "".join(traceback.format_exception(error)))
