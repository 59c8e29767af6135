import numpy as np
import pytest

import harness
from harness_plugins.datasets.creditcard import load, train_on_legitimate

LABELS = (np.arange(1000) % 50 == 0).astype(int)


def test_the_published_file_passes_its_checksum(real_file):
    assert real_file("creditcard.csv") == load()


def test_training_takes_a_share_of_all_rows_from_the_legitimate_ones():
    split = train_on_legitimate(LABELS, 0.8)
    assert split.value_counts().to_dict() == {"train": 800, "test": 200}
    assert set(split[LABELS == 1]) == {"test"}
    assert split.equals(train_on_legitimate(LABELS, 0.8))


@pytest.mark.parametrize("share", [0.0, 0.99, 80, "most"])
def test_a_share_that_leaves_a_side_without_legitimate_rows_is_refused(share):
    with pytest.raises(harness.InputError, match="legitimate_share"):
        train_on_legitimate(LABELS, share)
