"""The second stage: what a sampler did to the training rows, recorded as kept rows plus new rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from harness.fitting.training import Training, build, notes_of
from harness.plugin.choice import Choice
from harness.plugin.descriptions import Sampler


@dataclass(frozen=True)
class Sample:
    copies: np.ndarray
    """How many times each training row appears."""
    new_features: np.ndarray
    new_labels: np.ndarray
    notes: dict[str, Any]

    def apply(self, training: Training) -> tuple[np.ndarray, np.ndarray]:
        features, labels = training.features, training.labels
        if (self.copies != 1).any():
            features, labels = features.repeat(self.copies, axis=0), labels.repeat(self.copies)
        if len(self.new_labels):
            features, labels = np.vstack([features, self.new_features]), np.append(labels, self.new_labels)
        return features, labels


def sample(training: Training, choice: Choice[Sampler]) -> Sample:
    labels, sampler = training.labels, build(choice, training.context)
    if sampler is None:
        return Sample(np.ones(len(labels), np.uint8), training.features[:0], labels[:0], {})
    scaled = training.encoder.convert(training.features, "scaled")
    rows, classes = (np.asarray(part) for part in sampler.fit_resample(scaled, labels.astype(int)))
    if rows.shape != (len(classes), scaled.shape[1]) or set(np.unique(classes)) != {0, 1}:
        raise ValueError("fit_resample must return rows of the same width, and both labels 0 and 1 for them")
    origin = _origins(sampler, scaled, labels, rows, classes)
    new, new_labels = rows[origin < 0].astype(np.float32), classes[origin < 0].astype(labels.dtype)
    if not np.isfinite(new).all():
        raise ValueError("the sampler made rows that hold NaN or infinity")
    copies = np.bincount(origin[origin >= 0], minlength=len(labels))
    native = training.encoder.unscale(new, _nearest_real(training, scaled, new, new_labels))
    return Sample(copies.astype(np.min_scalar_type(copies.max())), native, new_labels, notes_of(sampler))


def _origins(
    sampler: object, scaled: np.ndarray, labels: np.ndarray, rows: np.ndarray, classes: np.ndarray
) -> np.ndarray:
    """For each row that the sampler returned, the training row that it is, or -1 for a new one."""
    count = len(labels)
    indices = getattr(sampler, "sample_indices_", None)
    # RandomOverSampler with shrinkage has indices too, but moves the rows.
    if indices is not None and np.array_equal(scaled[indices], rows):
        return np.asarray(indices)
    if np.array_equal(rows[:count], scaled) and np.array_equal(classes[:count], labels):
        return np.append(np.arange(count), np.full(len(rows) - count, -1))
    known, first = np.unique(_hashes(scaled, labels), return_index=True)
    place = pd.Index(known).get_indexer(_hashes(rows, classes))
    return np.where(place < 0, -1, first[place])


def _hashes(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    table = pd.DataFrame(np.column_stack([rows, labels]).astype(np.float32))
    return pd.util.hash_pandas_object(table, index=False).to_numpy()


def _nearest_real(training: Training, scaled: np.ndarray, new: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each new row, the nearest real row of its class, which lends it categories and missing cells."""
    like = np.zeros((len(new), training.features.shape[1]), np.float32)
    for label in np.unique(labels):
        real = np.flatnonzero(training.labels == label)
        if training.encoder.categorical or np.isnan(training.features[real]).any():
            from sklearn.metrics import pairwise_distances_argmin

            nearest = pairwise_distances_argmin(new[labels == label], scaled[real])
            like[labels == label] = training.features[real[nearest]]
    return like
