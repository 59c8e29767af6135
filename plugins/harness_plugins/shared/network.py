"""What every torch model has: a device, a network that is saved and loaded, and scoring in chunks."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

import harness
from harness_plugins.shared.parameters import require_counts, require_within
from harness_plugins.shared.training import Diverged, Schedule, one_cycle, seeded

FEWEST_STEPS = 40


def choose_device(name: str) -> torch.device:
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    if name == "auto":
        return accelerator or torch.device("cpu")
    present = ["cpu", accelerator.type] if accelerator else ["cpu"]
    if name.partition(":")[0] not in present:
        raise harness.InputError(f'There is no device "{name}" here. Use --device {" or ".join(present)}.')
    return torch.device(name)


class NetworkModel(ABC):
    cells_per_chunk = 2**15
    """Input cells scored at once: few enough for the activations to stay in the processor's cache."""

    def __init__(
        self, context: harness.Context, *, l2: float, rate: float | None, batch: int | None, steps: int | None
    ) -> None:
        require_within(0, math.inf, l2=l2)
        require_within(1e-9, math.inf, rate=rate)
        require_counts(batch=batch, steps=steps)
        self.context, self.l2, self.rate, self.batch, self.steps = context, l2, rate, batch, steps
        # Naming a number of steps asks for the short schedule under any preset.
        self.by_the_paper = context.preset == "paper" and not steps
        self.device = choose_device(context.device)
        self.notes: dict[str, Any] = {}

    @abstractmethod
    def build(self, width: int) -> nn.Module:
        """An untrained network for rows of this many columns."""

    def short_schedule(self, steps: float, batch: int, rate: float, shrink: float = 0.0) -> Schedule:
        """From the values that suit `standard`, unless parameters name others."""
        if self.context.preset == "quick":
            steps, rate = steps / 6, rate * 2
        return one_cycle(
            self.steps or max(FEWEST_STEPS, steps), self.batch or batch, self.rate or rate, shrink
        )

    def start(self, width: int) -> None:
        self.width = width
        self.network = self.build(width).to(self.device)

    def tensor(self, values: np.ndarray) -> Tensor:
        # A copy, because the rows may be a read-only memory map.
        return torch.from_numpy(np.array(values, np.float32, order="C")).to(self.device)

    def apply(self, function: Callable[[Tensor], Tensor], features: np.ndarray) -> np.ndarray:
        """What `function` makes of each row, in float64."""
        rows = max(16, self.cells_per_chunk // self.width) * (1 if self.device.type == "cpu" else 64)
        with torch.inference_mode():
            starts = range(0, max(1, len(features)), rows)
            outputs = torch.cat([function(self.tensor(features[start : start + rows])) for start in starts])
        values = outputs.cpu().numpy().astype(np.float64)
        if not np.isfinite(values).all():
            raise Diverged("The network diverged: some of its outputs are not finite. Lower its `rate`.")
        return values

    def save(self, folder: Path) -> None:
        save_file(self.network.state_dict(), folder / "weights.safetensors")
        (folder / "network.json").write_text(json.dumps({"width": self.width}))

    def load(self, folder: Path) -> None:
        with seeded(self.context.seed, self.device):
            self.start(json.loads((folder / "network.json").read_text())["width"])
        self.network.load_state_dict(load_file(folder / "weights.safetensors"))
        self.network.eval()
