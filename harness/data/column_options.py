"""The options that say how a table is read. Each is a flag, a TOML key and a Python keyword."""

import codecs
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field


def _listed(value: Any) -> Any:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    values = value if isinstance(value, list | tuple) else [value]
    return [str(item).lower() if isinstance(item, bool) else item for item in values]


def _separator(text: str) -> str:
    text = {"tab": "\t", "\\t": "\t", "space": " "}.get(text, text)
    if len(text) != 1 or not text.isascii() or text in '"\r\n\0':
        raise ValueError('give one character, or "tab"')
    return text


def _encoding(name: str) -> str:
    try:
        "".encode(codecs.lookup(name).name)
    except LookupError:
        raise ValueError("give an encoding such as utf-8, utf-16 or cp1252") from None
    return name


Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Separator = Annotated[str, AfterValidator(_separator)]
Encoding = Annotated[str, AfterValidator(_encoding)]
TimeUnit = Literal["ns", "us", "ms", "s", "m", "h", "d", "w", "excel"]


def option(default: Any, metavar: str, description: str, **limits: Any) -> Any:
    return Field(default, title=metavar, description=description, **limits)


class ColumnOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)
    # No option turns this off: only a caller that trains nothing may go on past a suspected leak.
    stops_at_leaks: ClassVar[bool] = True

    label: str | None = option(None, "C", "the column that says which rows are fraud")
    positive: Names = option((), "V", "label values that mean fraud (default: the rarer of two)")
    negative: Names = option((), "V", "label values that mean legitimate: several, or blank")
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
    categorical: Names = option((), "C,GLOB", "columns to read as categories, whatever they hold")
    missing: Names = option((), "V", "further cells that mean no value, such as unknown or -999")
    decimal: Literal["point", "comma"] | None = option(None, "MARK", "point or comma, where both fit")
    date_order: Literal["dmy", "mdy", "ymd"] | None = option(None, "O", "dmy, mdy or ymd, where several fit")
    time_unit: TimeUnit | None = option(None, "U", "of a numeric time: ns, us, ms, s, m, h, d, w or excel")
    separator: Separator | None = option(None, "S", "between a text file's fields (default: detected)")
    encoding: Encoding | None = option(None, "E", "of a text file that is not Unicode (default: detected)")
    header_line: int | None = option(None, "N", "the line with the column names, 0 for none", ge=0)
    sheet: str | None = option(None, "NAME", "of a workbook (default: the longest)")
