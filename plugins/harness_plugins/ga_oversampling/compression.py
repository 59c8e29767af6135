"""A sampler is given scaled rows, but `dnn` takes compressed ones: asinh((x - median) / spread)."""

import numpy as np

SAMPLE_ROWS = 20_000


def flag_columns(scaled: np.ndarray) -> np.ndarray:
    """Which columns mark a category or a missing cell. A scaled number is never just 0 and 1."""
    sample = scaled[:: 1 + len(scaled) // SAMPLE_ROWS]
    return np.asarray(((sample == 0) | (sample == 1)).all(axis=0))


class Compression:
    def __init__(self, scaled: np.ndarray, training: np.ndarray) -> None:
        sample = scaled[training[:: 1 + len(training) // SAMPLE_ROWS]]
        self.is_number = ~flag_columns(sample)
        median = np.median(sample, axis=0)
        spread = np.abs(sample - median).mean(axis=0)
        self.centre = np.where(self.is_number, median, 0)
        self.unit = np.where(self.is_number & (spread > 1e-6), spread, 1)

    def take(self, rows: np.ndarray, positions: np.ndarray | tuple[np.ndarray, ...]) -> np.ndarray:
        """`rows[positions]`, compressed in that one copy. Flags stay as they are."""
        taken = rows[positions]
        taken -= self.centre
        taken /= self.unit
        return np.arcsinh(taken, out=taken, where=True if self.is_number.all() else self.is_number)
