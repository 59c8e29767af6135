"""Refuses a parameter's value before any work is done. None stands for the preset's own value."""

import math

import harness


def require_counts(least: int = 1, most: float = math.inf, /, **values: object) -> None:
    for name, value in values.items():
        if value is not None and not (type(value) is int and least <= value <= most):
            span = f"{least} or more" if most == math.inf else f"from {least} to {most}"
            raise harness.InputError(f"`{name}` is {value!r}. Give a whole number, {span}.")


def require_within(low: float, high: float, **values: object) -> None:
    for name, value in values.items():
        if value is not None and not (isinstance(value, int | float) and low <= value < high):
            raise harness.InputError(f"`{name}` is {value!r}. Give a number from {low:g} to below {high:g}.")


def require_shares(**values: object) -> None:
    for name, value in values.items():
        if value is not None and not (isinstance(value, int | float) and 0 < value <= 1):
            raise harness.InputError(f"`{name}` is {value!r}. Give a number above 0 and at most 1.")


def require_switches(**values: object) -> None:
    for name, value in values.items():
        if value not in (None, True, False):
            raise harness.InputError(f"`{name}` is {value!r}. Give true or false.")
