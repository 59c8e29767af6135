"""The credit card data of Worldline and the ULB Machine Learning Group."""

from pathlib import Path

import numpy as np
import pandas as pd

import harness

SOURCES = (
    "https://storage.googleapis.com/download.tensorflow.org/data/creditcard.csv",
    "https://zenodo.org/records/7395559/files/creditcard.csv",
)
SHA256 = "76274b691b16a6c49d3f159c883398e03ccd6d1ee12d9d8ee38f4b4b98551a89"


def load(legitimate_share: float | None = None) -> Path | pd.DataFrame:
    """The file, or with `legitimate_share` its rows and the SPLIT column of the autoencoder paper."""
    path = harness.download("creditcard.csv", SOURCES, SHA256)
    if legitimate_share is None:
        return path
    table = pd.read_csv(path, engine="pyarrow")
    return table.assign(SPLIT=train_on_legitimate(table["Class"].to_numpy(), legitimate_share))


def train_on_legitimate(labels: np.ndarray, share: float) -> pd.Categorical:
    """Marks `share` of the row count, all legitimate, as train, and the rest, with every fraud, as test."""
    legitimate = np.flatnonzero(labels == 0)
    if not isinstance(share, float) or not 1 <= share * len(labels) <= len(legitimate) - 1:
        raise harness.InputError(
            f"legitimate_share is {share!r}. Give one that leaves legitimate rows on both sides, like 0.8."
        )
    in_training = np.zeros(len(labels), np.int8)
    in_training[np.random.default_rng(0).choice(legitimate, round(share * len(labels)), replace=False)] = 1
    return pd.Categorical.from_codes(in_training, ["test", "train"])
