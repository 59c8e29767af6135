"""What the core tells a factory about the fit that it is making."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeVar

if TYPE_CHECKING:
    from numpy import ndarray

Preset = Literal["quick", "standard", "paper"]

# Each is a float32 matrix.
#   native      numbers as they are, NaN where missing, and categories as codes from 0
#   imputed     medians for missing numbers, then flags for missing cells and for common categories
#   scaled      imputed, with numbers at mean 0 and deviation 1
#   compressed  imputed, with numbers as asinh((x - median) / spread), which tames heavy tails
Input = Literal["native", "imputed", "scaled", "compressed"]

Budget = TypeVar("Budget")


def _no_holdout(share: float) -> tuple[ndarray, ndarray]:
    raise RuntimeError("These rows may be resampled. Give the model a `validation_share` attribute instead.")


def _unchanged(rows: ndarray, form: Input) -> ndarray:
    return rows


@dataclass(frozen=True)
class Context:
    seed: int = 0
    preset: Preset = "standard"
    device: str = "auto"
    rows: int = 0
    """Training rows before sampling."""
    frauds: int = 0
    """Real training frauds before sampling. A model sized by this has one budget under every sampler."""
    categorical: tuple[int, ...] = ()
    """Positions of the columns of native input that hold category codes."""
    holdout: Callable[[float], tuple[ndarray, ndarray]] = _no_holdout
    """Splits the training rows by the competition's own rule: positions to fit on and to validate on.

    It serves samplers, and models that do not learn from a sample. It raises NotApplicable where
    either side would lack frauds.
    """
    convert: Callable[[ndarray, Input], ndarray] = _unchanged
    """Turns native rows into another input, for a model whose members differ in what they take."""

    def budget(self, *, quick: Budget, standard: Budget, paper: Budget) -> Budget:
        return {"quick": quick, "standard": standard, "paper": paper}[self.preset]
