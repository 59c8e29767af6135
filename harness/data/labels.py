"""Decides what each value of the label column means."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harness.data.column import NO_VALUE, Column, Words, tidy
from harness.data.column_options import ColumnOptions
from harness.data.dataset import Finding
from harness.data.wording import counted, listed, quoted
from harness.errors import InputError

Meanings = dict[str, list[str]]
"""The values that mean "fraud", "legitimate" and "unlabelled"."""

BLANK = "blank"
MOST_VALUES = 50
_USUALLY_FRAUD = {"1", "true", "yes", "y", "t", "fraud"}
_SYNONYMS = {"true": "1", "false": "0", "1": "true", "0": "false"}


def choose_meanings(column: Column, options: ColumnOptions) -> tuple[Meanings, list[Finding]]:
    words, name = _values(column, blank_counts=BLANK in _keys(options.negative)), quoted(column.name)
    if len(words.distinct) > MOST_VALUES:
        raise InputError(
            f"Column {name} has {len(words.distinct):,} values, so it is no label. Check --label."
        )
    counts = dict(sorted(zip(words.distinct.to_pylist(), words.counts.tolist(), strict=True)))
    found = (
        ", ".join(f"{quoted(value)} ({counted(count, 'row')})" for value, count in counts.items())
        or "no value"
    )
    fraud = _named(options.positive, "--positive", counts, f"{name} holds {found}")
    legitimate = _named(options.negative, "--negative", counts, f"{name} holds {found}")
    unlabelled = [value for value in _keys(options.unlabelled) if value not in NO_VALUE]
    named = fraud + legitimate + unlabelled
    if len(set(named)) < len(named):
        raise InputError("Give each label value to only one of --positive, --negative and --unlabelled.")
    rest = [value for value in counts if value not in named]
    rest.sort(key=lambda value: (counts[value], value not in _USUALLY_FRAUD))
    if len(rest) > (not fraud) + (not legitimate):
        raise InputError(
            f"The label {name} holds {found}. Say which mean fraud with --positive and which were not "
            "reviewed with --unlabelled, so that one is left; --negative names several as legitimate."
        )
    chosen = not fraud and not legitimate and len(rest) == 2
    if chosen and counts[rest[0]] == counts[rest[1]] and rest[0] not in _USUALLY_FRAUD:
        raise InputError(
            f"The label {name} holds {found}, so neither is the rarer. Name fraud with --positive."
        )
    if not fraud:
        fraud, rest = rest[:1], rest[1:]
    legitimate += rest
    if not fraud or not legitimate:
        hint = " If blank means legitimate, add --negative blank." if words.codes.min() < 0 else ""
        raise InputError(
            f"The label {name} has only one class: it holds {found}. "
            f"A competition needs both frauds and legitimate rows.{hint}"
        )
    frauds, known = (sum(counts[value] for value in values) for values in (fraud, fraud + legitimate))
    text = (
        f"Fraud is {listed(fraud)} in {name}: {frauds:,} of {known:,} labelled rows ({frauds / known:.2%})."
    )
    if chosen:
        text += " It is the rarer value; --positive names another."
    findings = [Finding(text, headline=chosen and legitimate[0] in _USUALLY_FRAUD)]
    if unknown := len(words.codes) - known:
        text = f"{counted(unknown, 'row')} of {len(words.codes):,} without a label serve as history only."
        if unknown > known:
            text += " The leaderboard therefore describes reviewed cases, not all cases."
        findings.append(Finding(text, headline=unknown > known))
    return {"fraud": fraud, "legitimate": legitimate, "unlabelled": unlabelled}, findings


def read_labels(column: Column, meanings: Meanings, *, blank: float = np.nan) -> np.ndarray:
    codes = {"fraud": 1.0, "legitimate": 0.0, "unlabelled": np.nan}
    code_of = {value: codes[meaning] for meaning, values in meanings.items() for value in values}
    code_of = {_SYNONYMS[value]: code for value, code in code_of.items() if value in _SYNONYMS} | code_of
    values = _spelt_alike(column.words.distinct).to_pylist()
    strays = np.array([value not in code_of for value in values], bool)
    if strays.any():
        raise InputError(
            f"In the label {quoted(column.name)}, {column.first(strays)}. Write {listed(meanings['fraud'])} for "
            f"fraud, {listed(meanings['legitimate'])} for legitimate, and nothing where it is not known."
        )
    return column.words.spread(np.array([code_of[value] for value in values], np.float32), blank)


def _values(column: Column, *, blank_counts: bool) -> Words:
    words = column.words
    spellings = _spelt_alike(words.distinct)
    if blank_counts and words.codes.min() < 0:
        spellings = pa.concat_arrays([spellings, pa.array([BLANK])])
        codes = np.where(words.codes < 0, len(words.distinct), words.codes)
        words = Words(pa.concat_arrays([words.distinct, pa.array([""])]), codes)
    return words.respelt(spellings)


def _spelt_alike(values: pa.StringArray) -> pa.StringArray:
    bare = tidy(pc.utf8_lower(pc.utf8_trim(values, "'\"")))
    return pc.replace_substring_regex(bare, r"^\+?(-?\d+)([.,]0+(e\+0+)?)?$", r"\1")


def _keys(values: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(_spelt_alike(pa.array(values, pa.string())).to_pylist()))


def _named(values: Sequence[str], flag: str, counts: dict[str, int], holdings: str) -> list[str]:
    keys = [key if key in counts else _SYNONYMS.get(key, key) for key in _keys(values)]
    if any(key not in counts for key in keys):
        raise InputError(f"{flag} names {listed(values)}, but the label {holdings}. Choose among those.")
    return keys
