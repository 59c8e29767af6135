"""A plugin must run on data that has no more roles than it says it needs."""

from collections.abc import Callable
from contextlib import suppress
from itertools import product
from typing import Any

from harness.checks.outcome import Fault
from harness.errors import NotApplicable
from harness.plugin.descriptions import Description

OPTIONAL = ("time", "amount", "account", "merchant")
REMEDY = 'A role that the data lacks is None. Do without it, or declare it, as in needs=("time", "account").'


def check_needs(description: Description, run: Callable[[dict[str, Any]], object]) -> None:
    """`run` takes the roles to leave out, each mapped to None."""
    for present in product(*(need.split("|") for need in description.needs)):
        absent = [role for role in OPTIONAL if role not in present]
        try:
            with suppress(NotApplicable):
                run(dict.fromkeys(absent))
        except Exception as error:
            raise Fault(
                f"On data without {' or '.join(absent)} it raised {type(error).__name__}: {error}. {REMEDY}"
            ) from error
