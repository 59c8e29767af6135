"""The paper's 25 oversamplers, and the rows that each has made for chromosomes to take from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

import harness
from harness_plugins.ga_oversampling.compression import flag_columns
from harness_plugins.ga_oversampling.gan import Gan
from harness_plugins.ga_oversampling.genetics import MOST, apportion
from harness_plugins.resampling.neighbours import nearest
from harness_plugins.resampling.oversampler import Oversampler
from harness_plugins.resampling.surroundings import Surroundings
from harness_plugins.resampling.synthetic import (
    KERNELS,
    Adasyn,
    BorderlineSmote,
    KMeansSmote,
    Smote,
    SvmSmote,
)


@dataclass(frozen=True)
class Variant:
    sampler: str
    factory: Callable[..., Oversampler]
    parameters: Mapping[str, Any]

    @property
    def name(self) -> str:
        """As it is written on the command line."""
        return ":".join([self.sampler, *(f"{key}={value}" for key, value in self.parameters.items())])


VARIANTS = (
    *(Variant("smote", Smote, {"k": k}) for k in (3, 5, 7)),
    *(
        Variant("borderline-smote", BorderlineSmote, {"k": k, "kind": kind})
        for k in (5, 7)
        for kind in (1, 2)
    ),
    *(Variant("svm-smote", SvmSmote, {"k": k, "kernel": kernel}) for k in (5, 7) for kernel in KERNELS),
    *(Variant("kmeans-smote", KMeansSmote, {"k": k}) for k in (3, 5, 7)),
    *(Variant("adasyn", Adasyn, {"k": k}) for k in (3, 5, 7)),
    *(
        Variant("gan", Gan, {"latent": latent, "layers": layers})
        for latent in (100, 120)
        for layers in (2, 4)
    ),
)


@dataclass(frozen=True)
class Pools:
    names: list[str]
    rows: np.ndarray
    """Pool by row by column."""
    refusals: dict[str, str]
    """Why each of the other variants could not run. These have no gene."""

    @classmethod
    def generate(cls, table: Surroundings, frauds: int, context: harness.Context) -> Self:
        """Pools deep enough to add 500% of `frauds`."""
        rows = np.empty((len(VARIANTS), frauds * MOST // 100, table.features.shape[1]), np.float32)
        names: list[str] = []
        refusals = {}
        is_flag = flag_columns(table.features)
        for place, variant in enumerate(VARIANTS):
            # With one seed, similar variants would draw the same rows, and a mix would repeat them.
            own = replace(context, seed=(context.seed * len(VARIANTS) + place) % 2**32)
            try:
                made = variant.factory(own, **variant.parameters).generate(table, rows.shape[1])
            except harness.NotApplicable as reason:
                refusals[variant.name] = str(reason)
            else:
                rows[len(names)] = _with_real_flags(made, table.features[table.frauds], is_flag)
                names.append(variant.name)
        if not names:
            raise harness.NotApplicable(f"None of the 25 variants can run. {refusals[VARIANTS[0].name]}")
        return cls(names, rows[: len(names)], refusals)

    def take(self, chromosome: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """The first rows of each pool."""
        taken = zip(
            self.rows, row_counts(chromosome, int(np.count_nonzero(labels)), len(labels)), strict=True
        )
        return np.concatenate([pool[:count] for pool, count in taken])


def _with_real_flags(made: np.ndarray, frauds: np.ndarray, is_flag: np.ndarray) -> np.ndarray:
    """The competition gives a new row the categories of the nearest fraud, so fitness must see those too."""
    return np.where(is_flag, frauds[nearest(frauds, made, 1)[:, 0]], made) if is_flag.any() else made


def row_counts(chromosome: np.ndarray, frauds: int, rows: int) -> np.ndarray:
    """A gene is a percentage of the frauds. As with every oversampler, the sum stops at parity."""
    return apportion(chromosome, max(1, min(round(chromosome.sum() * frauds / 100), rows - 2 * frauds)))
