"""Fills the templates. Every value is escaped, so that users' text stays text in HTML and in SVG."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from harness.reports.cells import printable


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("harness.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_written,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def _written(value: Any) -> Any:
    """A bare float is a coordinate. Markup, which is a subclass of str, is left as it is."""
    if isinstance(value, float):
        return f"{value:z.1f}"
    return printable(value) if type(value) is str else value
