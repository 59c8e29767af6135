"""What can be chosen about an embedding. Each field is a flag, a Python keyword and a step parameter."""

import re
from dataclasses import dataclass, field
from typing import Any

from harness import InputError

MODES = ("pairs", "walks")
SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
LIMITS = {"dimension": (2, 512), "min_count": (1, 10**9), "seed": (0, 2**63 - 1)}


def _setting(default: Any, description: str) -> Any:
    return field(default=default, metadata={"help": description})


@dataclass(frozen=True)
class Settings:
    mode: str = _setting("pairs", "learn from the pairs themselves (pairs) or from random walks (walks)")
    window: str | float = _setting("auto", "the longest gap within a pair, such as 90s, 30m, 6h or 7d")
    dimension: int = _setting(16, "numbers per embedding")
    min_count: int = _setting(1, "leave out ids with fewer transactions")
    seed: int = _setting(0, "the seed of every random choice")

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise InputError(f'DeepTrax has no mode "{self.mode}". Choose {" or ".join(MODES)}.')
        for name, (least, most) in LIMITS.items():
            value = getattr(self, name)
            if type(value) is not int or not least <= value <= most:
                raise InputError(f"DeepTrax's {name} is {value!r}. Give a whole number, {least} to {most:,}.")
        self.window_seconds()

    def window_seconds(self) -> float | None:
        """None where the data is to decide."""
        if self.window == "auto":
            return None
        match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([smhdw]?)", str(self.window))
        if not match or float(match[1]) == 0:
            raise InputError(
                f'DeepTrax\'s window is "{self.window}". Give auto, or a length above zero such as 30m or 7d.'
            )
        return float(match[1]) * SECONDS[match[2]]
