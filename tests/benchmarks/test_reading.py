"""Reading, with all its checks, beside the plain readers that check nothing."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pytest

from harness.data.column_options import ColumnOptions
from harness.data.loading import load, reload

CREDITCARD = ColumnOptions(label="Class", time="Time", amount="Amount")
LOG = ColumnOptions(label="fraud", time="when", amount="amount", account="card", merchant="shop")


@pytest.mark.benchmark(group="creditcard.csv")
@pytest.mark.parametrize("reader", ["pandas", "pyarrow", "reload", "load"])
def test_reading_creditcard(benchmark, real_file, reader):
    path = real_file("creditcard.csv")
    schema = load(path, CREDITCARD).schema
    # Left to itself, Arrow takes Time for integers and starts again when it meets 1e+05.
    types = pyarrow.csv.ConvertOptions(column_types={"Time": pa.float64()})
    read = {
        "pandas": lambda: pd.read_csv(path),
        "pyarrow": lambda: pyarrow.csv.read_csv(path, convert_options=types).to_pandas(),
        "reload": lambda: reload(path, schema).rows,
        "load": lambda: load(path, CREDITCARD).rows,
    }[reader]
    assert len(benchmark.pedantic(read, rounds=3)) == 284_807


def transaction_log(rows):
    random = np.random.default_rng(0)
    kinds = pd.array([f"kind {number}" for number in range(30)], dtype="str")
    return pd.DataFrame(
        {
            "row": np.arange(rows),
            "when": pd.to_datetime(1_700_000_000 + np.sort(random.integers(0, 30_000_000, rows)), unit="s"),
            "card": random.integers(0, rows // 50, rows),
            "shop": random.integers(0, rows // 200, rows),
            "amount": random.lognormal(3, 1, rows).round(2),
            "kind": kinds.take(random.integers(0, len(kinds), rows)),
            **{f"x{number}": random.standard_normal(rows, np.float32) for number in range(5)},
            "fraud": (random.random(rows) < 0.005).astype(np.int8),
        }
    )


@pytest.mark.benchmark(group="a transaction log")
@pytest.mark.parametrize("rows", [1_000_000, 10_000_000])
@pytest.mark.parametrize("form", ["frame", "parquet"])
def test_loading_a_long_log(benchmark, tmp_path, form, rows):
    source = transaction_log(rows)
    if form == "parquet":
        source.to_parquet(tmp_path / "log.parquet")
        source = tmp_path / "log.parquet"
    assert len(benchmark.pedantic(load, (source, LOG), rounds=2).rows) == rows
