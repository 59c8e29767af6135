"""Reads numbers as people write them: with decimal commas, thousands marks, currency signs and brackets."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harness.data.column import is_in, matching

NO_NUMBER = [
    *("", "?", "-", "--", ".", "\u2013", "\u2014", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"),
    *("None", "\\N", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"),
]
_EXPONENT = r"([eE][-+]?\d+)?"
_PLAIN = rf"^[-+]?((\d+\.?\d*|\.\d+){_EXPONENT}|(?i:inf|infinity))$"
_SPELLINGS = {  # By decimal mark. Groups of two digits are Indian.
    ".": rf"^(\d+|[1-9]\d{{0,2}}([, ']\d{{2,3}})*[, ']\d{{3}})?(\.\d*)?{_EXPONENT}$",
    ",": rf"^(\d+|[1-9]\d{{0,2}}([. ']\d{{3}})+)?(,\d*)?{_EXPONENT}$",
}
_EITHER_WAY = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_PARTS = r"^(?P<before>[^\d.,]*)(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?(?:[eE][-+]?\d+)?)\.?(?P<after>\D*)$"
_CURRENCY = r"^([A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|MXN|SEK|NOK|DKK|PLN|ZAR|kr|zł)$"


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray
    """float64, one per word; NaN where there is no number."""
    strays: np.ndarray
    """Which words are neither a number nor a way of saying that there is none."""
    mark: str | None = None
    """The decimal mark, if any word has a point or a comma."""


def is_plain_decimal(cells: Sequence[str]) -> bool:
    """Whether these are ordinary numbers, and one of them shows that its point is a decimal point."""
    present = [cell.strip() for cell in cells if cell not in NO_NUMBER]
    return any(
        re.search(r"\.\d*[1-9]", cell) and not re.match(_EITHER_WAY, cell) for cell in present
    ) and all(re.match(_PLAIN, cell) for cell in present)


def parse_numbers(words: pa.StringArray, settle: Callable[[np.ndarray], str | None]) -> Numbers:
    """`settle` is asked for the decimal mark if all the words fit both, and told which words depend on it."""
    blank = is_in(pc.utf8_lower(words), [word.lower() for word in NO_NUMBER])
    truths = is_in(words, ["true", "false"])
    if truths.any() and (truths | blank | is_in(words, ["0", "1"])).all():
        return Numbers(np.where(blank, np.nan, is_in(words, ["true", "1"])), np.zeros(len(words), bool))
    plain = matching(words, _PLAIN)
    if (plain | blank).all():
        pointed = plain & pc.match_substring(words, ".").to_numpy(zero_copy_only=False)
        if not pointed.any() or not matching(words.filter(pointed), _EITHER_WAY).all():
            return Numbers(_floats(words, plain), np.zeros(len(words), bool), "." if pointed.any() else None)

    text = pc.utf8_normalize(words, "NFKC")
    text = pc.replace_substring(pc.replace_substring(text, "\u2212", "-"), "\u2019", "'")
    parts = pc.extract_regex(text, _PARTS)
    before, digits, after = (pc.struct_field(parts, name) for name in ("before", "digits", "after"))
    shape = pc.binary_join_element_wise(before, after, "#")
    signs = pc.replace_substring_regex(shape, r"[^-+()#]", "")
    unit = pc.replace_substring_regex(shape, r"^[-+( ]+|[-+( ]*(#)|[-) ]+$", r"\1")
    readable = is_in(signs, ["#", "+#", "-#", "#-", "(#)"]) & _has_the_columns_unit(unit, blank | plain)

    fits = {mark: readable & matching(digits, spelling) for mark, spelling in _SPELLINGS.items()}
    marked = (fits["."] | fits[","]) & matching(digits, "[.,]")
    mark: str | None = max(fits, key=lambda mark: int(fits[mark].sum()))
    if not marked.any():
        mark = None
    elif (fits["."] == fits[","]).all():
        mark = settle(marked)
    fit = fits[mark or "."]
    bare = pc.replace_substring_regex(digits, "[. ']" if mark == "," else "[, ']", "")
    values = _floats(pc.replace_substring(bare, ",", "."), fit)
    values = np.where(matching(signs, "[-(]"), -values, values) / np.where(is_in(unit, ["#%", "# %"]), 100, 1)
    if mark != ",":
        values = np.where(plain, _floats(words, plain), values)
    else:
        values = np.where(infinite := plain & matching(words, "(?i)inf"), _floats(words, infinite), values)
    return Numbers(values, np.isnan(values) & ~blank, mark)


def _has_the_columns_unit(units: pa.StringArray, without_unit: np.ndarray) -> np.ndarray:
    """A column has one unit at most. Any cell may show a currency; other units must be on all cells.

    Units come with `#` in the place of the number. Letters before it make a code, such as C536379.
    """
    bare = is_in(units, ["#"])
    tally = pc.value_counts(units.filter(~bare).drop_null())
    if not len(tally):
        return bare
    commonest = tally.field("values")[int(tally.field("counts").to_numpy().argmax())].as_py()
    name = commonest.replace("#", "").strip()
    chosen = is_in(pc.replace_substring(units, " ", ""), [commonest.replace(" ", "")])
    is_money = matching(pa.array([name]), _CURRENCY)[0]
    on_all = commonest.startswith("# ") and not bare.any() and (chosen | without_unit).all()
    return bare | chosen if is_money or name == "%" or on_all else bare


def _floats(text: pa.StringArray, chosen: np.ndarray) -> np.ndarray:
    return pc.if_else(chosen, text, None).cast(pa.float64()).to_numpy(zero_copy_only=False)
