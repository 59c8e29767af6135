"""The check that the generators make of their parameters."""

import harness


def require_whole_number(name: str, value: object, least: int) -> None:
    if type(value) is not int or value < least:
        raise harness.InputError(f"{name} is {value!r}. Give a whole number of {least} or more.")
