"""Puts the user's names and values into messages."""

import json
import shlex
from collections.abc import Sequence

LONGEST_QUOTE = 80


def quoted(text: object) -> str:
    """In quotes and on one line, with control characters spelt out."""
    text = str(text)
    short = text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "..."
    return '"' + "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in short) + '"'


def listed(texts: Sequence[object], most: int = 8) -> str:
    parts = [quoted(text) for text in texts[:most]]
    if len(texts) > most:
        parts.append(f"{len(texts) - most:,} more")
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def argument(*names: str) -> str:
    """Column names as one argument that is safe to paste into a shell."""
    return shlex.quote("".join(char if char.isprintable() else " " for char in ",".join(names)))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
