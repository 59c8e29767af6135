"""What the objects that factories return must do.

Any of them may also have:

- `notes`, a dict of JSON values that reports show: a number or text as it is, a list of numbers as
  a curve, and a dict of numbers as bars. Notes hold no timing and no id.
- `save(folder)` and `load(folder)` (see `Storable`), without which a bundle needs pickle.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Protocol, runtime_checkable

if TYPE_CHECKING:
    from numpy import ndarray
    from pandas import DataFrame

    from harness.data.rows import Rows


class Step(Protocol):
    """`past` is the transaction log, in no particular order, with the dataset's own feature columns.

    Where test rows follow training rows in time, it runs up to the last row concerned and holds those
    rows too. A row at time t may then read only entries with `time < t` and labels with `known_at < t`.
    Under any other split it is the training rows, and its `label` and `known_at` are None.
    """

    def fit(self, train: Rows, past: Rows) -> object: ...

    def transform(self, rows: Rows, past: Rows) -> DataFrame:
        """All the feature columns to go on with, old and new, in the order of `rows`, which has no label."""


class Resampler(Protocol):
    """Any imbalanced-learn sampler. It sees scaled input, and labels of 0 and 1."""

    def fit_resample(self, features: ndarray, labels: ndarray, /) -> tuple[ndarray, ndarray]: ...


class Estimator(Protocol):
    """Any scikit-learn classifier. One that only ranks has `decision_function` instead of `predict_proba`.

    It may also have:

    - `validation_share`: above 0, the core sets that share of the training rows aside before sampling
      and calls `fit(features, labels, validation=(features, labels))`.
    - `feature_importances_`, and `contributions(features)` with one value per row and input column.
    """

    def fit(self, features: ndarray, labels: ndarray, /) -> object: ...

    def predict_proba(self, features: ndarray, /) -> ndarray:
        """Two columns, the second being the chance of fraud at the fraud rate of the rows given to `fit`."""


@runtime_checkable
class Storable(Protocol):
    def save(self, folder: Path) -> None:
        """Write the fitted state into an empty folder, in formats that hold no code."""

    def load(self, folder: Path) -> None:
        """Restore it into an object fresh from the factory, made with the same context and parameters."""
