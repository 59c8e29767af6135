"""Gives a column's cells a meaning, and asks the user where two fit."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harness.data.column import Column, Words, matching
from harness.data.column_options import ColumnOptions
from harness.data.dates import as_seconds, parse_moments
from harness.data.numbers import parse_numbers
from harness.data.table import Table
from harness.data.wording import argument, quoted
from harness.errors import InputError

Spellings = dict[str, dict[str, Any]]
EVIDENCE_ROWS = 2000
_MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class Reader:
    table: Table
    options: ColumnOptions
    settled: Spellings = field(default_factory=dict)
    """How each column was spelt in the table that a saved model learnt from."""
    learnt: Spellings = field(default_factory=dict)
    """How each column read so far is spelt, as far as a few rows of it might leave that open."""

    def column(self, name: str, *, verbatim: bool = False) -> Column:
        read = (self.table.read_verbatim if verbatim else None) or self.table.read
        return Column(name, read(self.table.positions[name]), self.table.place, self.options.missing)

    def recall(self, column: Column, aspect: str) -> Any:
        return self.settled.get(column.name, {}).get(aspect)

    def learn(self, column: Column, aspect: str, value: Any) -> None:
        if value is not None:
            self.learnt.setdefault(column.name, {})[aspect] = value

    def text(self, column: Column) -> Words:
        """Codes of one width get back the leading zeros that they lose when stored as numbers."""
        words = column.words
        if column.is_numeric and (width := self.recall(column, "digits")):
            return words.respelt(pc.utf8_lpad(words.distinct, width, "0"))
        if pc.any(pc.starts_with(words.distinct, "0")).as_py():
            width = len(words.distinct[0].as_py())
            if 1 < width < 40 and matching(words.distinct, rf"^\d{{{width}}}$").all():
                self.learn(column, "digits", width)
        return words

    def numbers(self, column: Column) -> np.ndarray:
        """float64, NaN where missing; true and false are 1 and 0. It may share the source's memory."""
        values = column.values
        if pa.types.is_duration(values.type):
            return as_seconds(values)
        if not column.is_numeric:
            parsed = parse_numbers(column.words.distinct, lambda words: self._decimal_mark(column, words))
            _refuse_strays(column, parsed.strays, "numbers")
            self.learn(column, "decimal", parsed.mark)
            return column.words.spread(parsed.values)
        if pa.types.is_decimal(values.type):
            values = values.cast(pa.string())
        numbers = values.cast(pa.float64(), safe=False).to_numpy()
        if column.missing:
            numbers = np.where(np.isin(numbers, self._missing_numbers), np.nan, numbers)
        return numbers

    def moments(self, column: Column) -> tuple[np.ndarray, bool]:
        """Seconds, NaN where missing, and whether they are dates rather than times of day."""
        kind = column.values.type
        if pa.types.is_temporal(kind):
            return as_seconds(column.values), pa.types.is_timestamp(kind) or pa.types.is_date(kind)

        def settle(orders: Sequence[str], open_words: np.ndarray) -> str:
            if (order := self.options.date_order or self.recall(column, "order")) in orders:
                return str(order)
            raise InputError(
                f"The dates in column {quoted(column.name)} can be read in more than one order of day, month "
                f"and year: {column.first(open_words)}. Choose with --date-order "
                f"{' or --date-order '.join(sorted(orders))}, or write them like 2024-01-31."
            )

        moments = parse_moments(column.words.distinct, settle)
        _refuse_strays(column, moments.strays, "dates in one spelling" if moments.dated else "times of day")
        self.learn(column, "order", moments.order)
        return column.words.spread(moments.seconds), moments.dated

    def _decimal_mark(self, column: Column, open_words: np.ndarray) -> str:
        if self.options.decimal:
            return _MARKS[self.options.decimal]
        known = self.recall(column, "decimal")
        once_mixed = len({spelling.get("decimal") for spelling in self.settled.values()} - {None}) > 1
        if len(self._marks_in_use) == 1 and not (known and once_mixed):
            return next(iter(self._marks_in_use))
        has_commas = matching(column.words.distinct.filter(open_words), ",").any()
        if known and not (known == "," and not has_commas and self.table.separator == ","):
            return str(known)
        if not has_commas and (self.table.separator == "," or self.settled):
            return "."
        raise InputError(
            f"Column {quoted(column.name)} can be read with a decimal point or a decimal comma: "
            f"{column.first(open_words)}. Choose with --decimal point or --decimal comma."
        )

    @cached_property
    def _marks_in_use(self) -> set[str]:
        """The decimal marks of those columns of text that leave no doubt about theirs."""
        marks = set()
        for position, name in enumerate(self.table.names):
            values = self.table.read(position)[:EVIDENCE_ROWS]
            if pa.types.is_floating(values.type) and self.table.separator:
                marks.add(".")
            elif pa.types.is_string(values.type) or pa.types.is_large_string(values.type):
                numbers = parse_numbers(Column(name, values, self.table.place).words.distinct, lambda _: None)
                if numbers.mark and not numbers.strays.any():
                    marks.add(numbers.mark)
        return marks

    @cached_property
    def _missing_numbers(self) -> np.ndarray:
        return parse_numbers(pa.array(self.options.missing, pa.string()), lambda _: ".").values


def _refuse_strays(column: Column, strays: np.ndarray, kind: str) -> None:
    if not strays.any():
        return
    counts, name = column.words.counts, argument(column.name)
    share = int(100 * counts[~strays].sum() / counts.sum())
    if share < 50:
        raise InputError(
            f"Column {quoted(column.name)} should hold {kind}, but {column.first(strays)}. "
            "Check that it is the right column."
        )
    raise InputError(
        f"Column {quoted(column.name)} is {share}% {kind}, but {column.first(strays)}. Fix the cell, or give "
        f"it to --missing if it means no value. --categorical {name} reads a feature as categories, "
        f"and --ignore {name} leaves it out."
    )
