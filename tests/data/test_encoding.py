import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import StandardScaler

from harness.data.encoding import Encoder


def frame(**columns):
    table = pd.DataFrame(columns)
    return table.astype({n: np.float32 if table[n].dtype.kind in "fi" else "category" for n in table})


def test_scaling_is_learnt_from_the_training_rows():
    train, test = (frame(x=np.random.default_rng(seed).normal(seed, 3, 50)) for seed in (1, 9))
    encoder = Encoder.fit(train)
    scaled = encoder.convert(encoder.native(test), "scaled")
    assert scaled == pytest.approx(StandardScaler().fit(train).transform(test), abs=1e-5)


def test_categories_are_matched_by_text_and_unseen_ones_share_a_code():
    encoder = Encoder.fit(frame(kind=list("bbbaac")))
    codes = encoder.native(frame(kind=["a", "z", "b", None, "c"]))[:, 0]
    np.testing.assert_array_equal(codes, [1, 2, 0, np.nan, 2])


@pytest.mark.parametrize("form", ["imputed", "scaled", "compressed"])
def test_awkward_columns_become_finite_and_stay_few(form):
    table = frame(
        empty=[np.nan] * 4000,
        constant=[7.0] * 4000,
        wild=[np.inf, -3e38, 1.0, np.nan] * 1000,
        names=[f"n{row // 2}" for row in range(4000)],
    )
    encoder = Encoder.fit(table)
    matrix = encoder.convert(encoder.native(table), form)
    assert np.isfinite(matrix).all()
    assert matrix.shape[1] == len(encoder.sources(form)) == 3 + 1 + 30
