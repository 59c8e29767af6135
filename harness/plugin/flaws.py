"""Mistakes in a description that would otherwise stop a whole competition, or pass unnoticed."""

import re
from typing import get_args, get_type_hints

from harness.plugin.context import Input
from harness.plugin.descriptions import Description, Model

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]*")
RESERVED = ("raw", "default", "incumbent")
CHOICES = {"input": get_args(Input), "learns_from": get_args(get_type_hints(Model)["learns_from"])}


def flaw_in(description: Description) -> str | None:
    name, factory = description.name, description.factory
    if not isinstance(name, str) or not NAME.fullmatch(name) or name in RESERVED:
        return f'that name cannot be used. Use letters, digits and "-", and none of: {", ".join(RESERVED)}.'
    if not (callable(factory) or isinstance(factory, str)):
        return 'its factory is not a function, a class or "module:name". Give a function that returns the object.'
    if isinstance(factory, type) and factory.__module__.startswith(("sklearn.", "imblearn.")):
        return f"a factory is called with the context. Give lambda context: {factory.__name__}()."
    for field in ("needs", "also_on"):
        if isinstance(value := getattr(description, field, ()), str):
            return f'its {field} is text. Give a tuple: {field}=("{value}",).'
    for field, choices in CHOICES.items():
        if (value := getattr(description, field, choices[0])) not in choices:
            return f'its {field} is "{value}". Choose from: {", ".join(choices)}.'
    return None
