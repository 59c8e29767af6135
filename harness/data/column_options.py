"""The options that say how a table is read. Each is a flag, a TOML key and a Python keyword."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


def _listed(value: Any) -> Any:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return value if isinstance(value, list | tuple) else [value]


Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]


def option(default: Any, metavar: str, description: str, **limits: Any) -> Any:
    return Field(default, title=metavar, description=description, **limits)


class ColumnOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)

    label: str | None = option(None, "C", "the column that says which rows are fraud")
    positive: Names = option((), "V", "label values that mean fraud (default: the rarer of two)")
    unlabelled: Names = option((), "V", "label values that mean not reviewed")
    id: Names = option((), "C", "the row's id, which is never a feature")
    time: Names = option((), "C", "when the row happened")
    label_time: Names = option((), "C", "when its label became known")
    amount: str | None = option(None, "C", "the amount of money")
    loss: str | None = option(None, "C", "what a missed fraud costs (default: the amount)")
    account: Names = option((), "C", "the paying account or card")
    merchant: Names = option((), "C", "the merchant, terminal or partner")
    incumbent: str | None = option(None, "C", "today's production score or rule flag, entered as a baseline")
    ignore: Names = option((), "C,GLOB", "columns to leave out")
    keep: Names = option((), "C,GLOB", "columns to keep although they look like ids or leaks")
