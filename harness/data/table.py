"""A table as it is stored, before any cell has been given a meaning, and how its columns are found."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

import pyarrow as pa

from harness.data.wording import listed, quoted
from harness.errors import InputError

SEPARATORS = ["\t", ";", ",", "|"]  # On a tie, commas are more likely to be decimal marks.


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    """As written; empty where a column has none."""
    length: int
    read: Callable[[int], pa.ChunkedArray]
    """A column by position. Columns that nobody asks for need never be read."""
    place: Callable[[int], str] = lambda row: f"row {row + 1}"
    """Where the user finds a row."""
    read_verbatim: Callable[[int], pa.ChunkedArray] | None = None
    """A column as it was spelt, if `read` may have turned text into numbers."""
    separator: str | None = None
    encoding: str | None = None
    """Of a text file that is not Unicode."""
    notes: Sequence[str] = ()

    @cached_property
    def positions(self) -> dict[str, int]:
        """A column without a heading is named by its position from 1, and a repeated heading gains it."""
        positions: dict[str, int] = {}
        for position, heading in enumerate(self.headings):
            name = unicodedata.normalize("NFC", heading).strip() or str(position + 1)
            while name in positions:
                name = f"{name} ({position + 1})"
            positions[name] = position
        return positions

    @property
    def names(self) -> list[str]:
        return list(self.positions)

    @property
    def repeats(self) -> list[str]:
        """The names that were given to repeated headings."""
        return [
            name
            for name, at in self.positions.items()
            if name.endswith(f" ({at + 1})") and name != self.headings[at]
        ]

    @property
    def headed(self) -> bool:
        return any(self.headings)

    def matches(self, name: str) -> list[str]:
        return [name] if name in self.positions else self._by_key.get(name_key(name), [])

    def find(self, name: str, purpose: str) -> str:
        """The table's own spelling of a name. `purpose` completes "There is no column X ..."."""
        matches = self.matches(name)
        if len(matches) > 1:
            raise InputError(f"The name {quoted(name)} fits {listed(matches)}. Spell it exactly.")
        if not matches:
            raise InputError(f"There is no column {quoted(name)} {purpose}. {self._alternatives(name)}")
        return matches[0]

    def find_all(self, names: Sequence[str], flag: str, *, globs: bool = False) -> list[str]:
        found: list[str] = []
        for name in self._rejoined(list(names)):
            matches = []
            if globs and not self.matches(name):
                matches = [own for own in self.names if fnmatchcase(own.casefold(), name.casefold())]
            found += matches or [self.find(name, f"for {flag}")]
        return list(dict.fromkeys(found))

    def _rejoined(self, parts: list[str]) -> Iterable[str]:
        """Undoes the splitting of a list at a comma that belongs to a name."""
        while parts:
            ends = (end for end in range(len(parts), 1, -1) if self.matches(",".join(parts[:end])))
            end = next(ends, 1)
            yield ",".join(parts[:end])
            parts = parts[end:]

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in self.names:
            names.setdefault(name_key(name), []).append(name)
        return names

    def _alternatives(self, name: str) -> str:
        if self.separator and len(self.headings) == 1:
            return f"The file reads as the one column {listed(self.names)}; name its --separator."
        if not self.headed:
            return (
                f"The file seems to have no header, so its columns are named 1 to {len(self.headings)}. "
                "If it has one, give its line with --header-line."
            )
        key = name_key(name)
        near = difflib.get_close_matches(key, self._by_key) + [own for own in self._by_key if key in own]
        if near:
            return f"Near names: {listed([self._by_key[own][0] for own in dict.fromkeys(near)])}."
        return f"The columns are {listed(self.names, most=40)}."


def name_key(name: str) -> str:
    """What is left of a name without its case, spaces and underscores."""
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name)).casefold()


def name_words(name: str) -> list[str]:
    """`PolicyNumber` and `policy_number` both give "policy" and "number"."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]
