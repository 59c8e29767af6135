import numpy as np
import pandas as pd
import pytest

import harness
from harness_plugins.spidernet.redundant import DropRedundant


def rows_of(**columns):
    frame = pd.DataFrame(columns)
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("number"), np.float32))
    return harness.Rows(frame, np.arange(len(frame)))


def test_empty_and_constant_columns_go_but_telling_gaps_stay(tmp_path):
    train = rows_of(
        empty=[np.nan] * 4,
        constant=[7.0] * 4,
        gaps=[7.0, np.nan, 7, 7],
        one_word=pd.Categorical(list("aaaa")),
        words=pd.Categorical(list("abab")),
    )
    DropRedundant(harness.Context()).fit(train, train).save(tmp_path)
    loaded = DropRedundant(harness.Context())
    loaded.load(tmp_path)
    assert list(loaded.transform(train, train)) == ["gaps", "words"]


def test_a_column_goes_only_for_its_correlation_with_one_that_stays():
    a, b = np.random.default_rng(0).normal(size=(2, 2000))
    train = rows_of(first=a, opposite=-a - 0.35 * b, further=a + 0.75 * b, other=b)
    close = train.features.corr().abs() > 0.9
    assert close["opposite"].tolist() == [True, True, True, False]
    assert not close["first"]["further"]

    step = DropRedundant(harness.Context()).fit(train, train)

    assert list(step.transform(train, train)) == ["first", "further", "other"]
    assert step.notes == {"empty columns": 0, "correlated columns": 1}


def test_a_table_without_numbers_passes_through():
    train = rows_of(words=pd.Categorical(list("abab")))
    assert list(DropRedundant(harness.Context()).fit(train, train).transform(train, train)) == ["words"]


def test_it_is_skipped_where_nothing_would_be_left():
    train = rows_of(constant=[1.0, 1.0])
    with pytest.raises(harness.NotApplicable, match="single value"):
        DropRedundant(harness.Context()).fit(train, train)
