import numpy as np
import pandas as pd
import pytest

from harness import InputError
from harness.data import leaks
from tests.data.claims import read, told

ROWS = 6000
RANDOM = np.random.default_rng(0)
FRAUD = RANDOM.random(ROWS) < 0.05
BLOCK = FRAUD & (RANDOM.random(ROWS) < 0.25)
NOISE, UNIFORM = RANDOM.normal(size=ROWS), RANDOM.random(ROWS)
SHOPS = RANDOM.integers(0, 200, ROWS).astype(str).astype(object) + " shop"
FIRST_LEGITIMATE = np.arange(ROWS) == FRAUD.argmin()

PLANTED = {
    "a copy": FRAUD,
    "a copy in words": np.where(FRAUD, "denied", "paid"),
    "a copy with a few errors": FRAUD ^ (UNIFORM < 0.002),
    "a noisy copy": FRAUD + NOISE / 10,
    "a copy turned over": NOISE / 10 - FRAUD,
    "one word for a block": np.where(BLOCK | FIRST_LEGITIMATE, "chargeback", SHOPS),
    "several words for a block": np.where(
        BLOCK, (UNIFORM * 8).astype(int).astype(str), np.where(NOISE > 0, "a", "b")
    ),
    "a number amid the others": np.where(BLOCK, 0.25, NOISE),
    "the top of the order": NOISE + 20 * BLOCK,
    "the top of an honest predictor": NOISE + 2 * FRAUD + 20 * BLOCK,
    "a block in another unit": np.exp(NOISE) * (1 + 999 * BLOCK),
    "a sentinel below the counts": np.where(BLOCK, -1, RANDOM.poisson(3, ROWS)),
    "the bottom of the order, with no gap": UNIFORM - FRAUD / 2,
    "missing numbers": np.where(BLOCK, np.nan, NOISE),
    "missing text": np.where(BLOCK, None, SHOPS),
    "a refund of either sign": np.where(BLOCK, NOISE, 0),
    "a date that only frauds have": np.where(BLOCK, "2024-01-31", None),
    "a note that only frauds have": np.where(
        FRAUD, np.arange(ROWS).astype(str).astype(object) + " seen!", None
    ),
}


def table(label=FRAUD, **columns):
    return pd.DataFrame({"noise": np.resize(NOISE[::-1], len(label)), **columns, "fraud": label})


@pytest.mark.parametrize("leak", PLANTED)
def test_a_planted_leak_stops_the_run_until_it_is_named(leak):
    frame = table(suspect=PLANTED[leak])
    with pytest.raises(InputError, match=r'Column "suspect" gives the label away.*--ignore suspect.*--keep'):
        read(frame, label="fraud")
    assert list(read(frame, label="fraud", ignore="suspect").rows.features) == ["noise"]
    kept = read(frame, label="fraud", keep="sus*")
    assert "suspect" in kept.rows.features
    assert any(finding.headline and "gives the label away" in finding.text for finding in kept.findings)


def test_leaks_are_found_in_a_sample_of_a_long_table(monkeypatch):
    monkeypatch.setattr(leaks, "MOST_LEGITIMATE", 2000)
    with pytest.raises(InputError, match=rf"is missing hold \d+% of the frauds \({BLOCK.sum()}\)"):
        read(table(suspect=PLANTED["missing numbers"]), label="fraud")


def test_a_copy_is_found_among_few_frauds():
    label = np.arange(100) % 20 == 3
    with pytest.raises(InputError, match="gives the label away"):
        read(table(label, copy=label), label="fraud")


def test_columns_that_share_a_pattern_are_reported_once():
    frame = table(a=PLANTED["missing numbers"], b=PLANTED["missing text"], c=FRAUD)
    findings = read(frame, label="fraud", keep="a,b,c").findings
    suspects = [finding.text for finding in findings if "the label away" in finding.text]
    assert len(suspects) == 2 and '"a" and "b"' in suspects[0] and '"c"' in suspects[1]


@pytest.mark.parametrize(
    ("rows", "rate"), [(60, 0.2), (400, 0.5), (1000, 0.05), (20_000, 0.005), (20_000, 0.2)]
)
def test_strong_honest_predictors_pass(rows, rate):
    random = np.random.default_rng(1)
    label = random.random(rows) < rate
    columns = {f"shift {shift}": random.normal(size=rows) + shift * label for shift in (0, 1, 2, 2.5, -2.5)}
    columns |= {
        "spread": random.normal(size=rows) * (1 + 2 * label),
        "amount": random.lognormal(3 + 1.5 * label, 1),
        "count": random.poisson(1 + 4 * label),
        "rule": random.random(rows) < np.where(label, 0.6, rate / 5),
        "note": np.where(random.random(rows) < 0.6, "none", random.random(rows).astype(str) + "!?"),
        "shop": random.integers(0, rows // 4, rows).astype(str).astype(object) + " shop!",
    }
    assert len(read(table(label, **columns), label="fraud", positive=True).rows.features.columns) == 12


def test_the_largest_amounts_may_all_be_fraud():
    assert "gives the label away" not in told(read(table(x=NOISE + 20 * BLOCK), label="fraud", amount="x"))


@pytest.mark.parametrize(
    ("columns", "option"),
    [
        ({"made": pd.date_range("2024-01-01", periods=ROWS, freq="h"), "dob": "1980-01-31"}, "--time made"),
        ({"unix": 1_700_000_000 + np.arange(ROWS) * 77}, "--time unix"),
        (
            {
                "Day": np.arange(ROWS) % 28 + 1,
                "Month": np.resize(["Jan", "May"], ROWS),
                "Year": 2020 + (NOISE > 0),
            },
            "--time Year,Month,Day",
        ),
    ],
)
def test_time_without_a_role_is_a_headline_with_the_option_to_use(columns, option):
    frame = table(**columns)
    headlines = [finding.text for finding in read(frame, label="fraud").findings if finding.headline]
    assert len(headlines) == 1 and option + "." in headlines[0]
    assert not any(
        finding.headline for finding in read(frame, label="fraud", time=option.split()[1]).findings
    )


def test_frauds_bunched_in_row_order_are_a_headline():
    assert "bunched" not in told(read(table(), label="fraud"))
    assert "bunched" in told(read(table(FRAUD | (UNIFORM < 0.2) & (np.arange(ROWS) < 600)), label="fraud"))


@pytest.mark.parametrize(
    ("name", "label", "rows", "frauds", "finding"),
    [
        ("creditcard.csv", "Class", 284_807, 492, "--time Time"),
        ("handbook.parquet", "TX_FRAUD", 1_754_155, 14_681, "--time TX_DATETIME"),
        ("card_transactions.csv", "is_fraud", 13_622, 514, "bunched"),
        ("vehicle_claims.csv", "FraudFound_P", 15_420, 923, "--time Year,Month"),
        ("mammography.csv", "7", 11_183, 260, 'Fraud is "1"'),
    ],
)
def test_public_data_passes(name, label, rows, frauds, finding, real_file):
    data = read(real_file(name), label=label)
    assert (len(data.rows), data.rows.label.sum()) == (rows, frauds)
    assert finding in told(data)
