import json
import shlex

import numpy as np
import pandas as pd
import pytest

from harness import InputError
from harness.data.column_options import ColumnOptions
from harness.data.dataset import HISTORY, TEST, TRAIN
from harness.data.loading import load, read_columns, reload
from tests.data.claims import ROLES, assert_same_rows, claims, read, told

NAN = np.nan
CLEAN = claims()


def labelled(cells, **options):
    return read(pd.DataFrame({"x": np.arange(len(cells)) % 2, "y": cells}), label="y", **options)


def with_column(cells, name="extra", **options):
    return read(CLEAN.assign(**{name: np.resize(cells, len(CLEAN))}), **ROLES, **options)


def schema_of(source, **options):
    return json.loads(json.dumps(read(source, **options).schema, sort_keys=True))


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["ok", "bad", "OK ", None], {}, [0, 1, 0, NAN]),
        ([1, 0, 1, 1], {}, [0, 1, 0, 0]),
        ([1, 0, 1, 1], {"positive": 1}, [1, 0, 1, 1]),
        ([True, False], {}, [1, 0]),
        ([True, False, True], {"positive": True}, [1, 0, 1]),
        (["a", "b", "b", "open"], {"unlabelled": "open"}, [1, 0, 0, NAN]),
        (["a", "b", "c", "c"], {"positive": "a,b"}, [1, 1, 0, 0]),
        (["a", "b", "c", "c"], {"negative": "b,c"}, [1, 0, 0, 0]),
        (["x", None, None], {"negative": "blank"}, [1, 0, 0]),
    ],
)
def test_label_values_get_their_meanings(cells, options, expected):
    np.testing.assert_array_equal(labelled(cells, **options).rows.label, expected)


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (["a", "b", "open"], {}, r'"open" \(1 row\).*--unlabelled'),
        (["a", "b", "open"], {"positive": "a"}, "--unlabelled"),
        ([0, 0], {}, "only one class"),
        (["x", None], {}, "only one class.*--negative blank"),
        (["a", "b"], {}, "neither is the rarer"),
        ([0, 1], {"positive": "fraud"}, '--positive names "fraud"'),
        (list(range(60)), {}, "60 values"),
    ],
)
def test_a_label_that_leaves_doubt_is_refused(cells, options, message):
    with pytest.raises(InputError, match=message):
        labelled(cells, **options)


def test_the_fraud_value_is_told_and_a_surprising_one_is_a_headline():
    usual, surprising = (labelled(cells).findings[0] for cells in ([0, 0, 0, 1], [1, 1, 1, 0]))
    assert usual.text.startswith('Fraud is "1" in "y": 1 of 4') and not usual.headline
    assert surprising.text.startswith('Fraud is "0"') and surprising.headline


def test_a_mostly_unlabelled_table_describes_reviewed_cases():
    headlines = [finding.text for finding in labelled([0, 0, 1, *[None] * 4]).findings if finding.headline]
    assert len(headlines) == 1 and "reviewed cases" in headlines[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "--label"),
        ({"label": "fruad"}, 'no column "fruad" for --label. Near names: "fraud"'),
        ({"label": "fraud", "ignore": "chargeback*"}, "for --ignore"),
        ({"label": "fraud", "amount": "fraud"}, "--label and --amount both name"),
        ({"label": "fraud", "amount": "city"}, 'Column "city" should hold numbers'),
        ({"label": "fraud", "ignore": "*"}, "No column is left"),
    ],
)
def test_a_wrong_call_names_its_cause(options, message):
    with pytest.raises(InputError, match=message):
        load(CLEAN, ColumnOptions(**options))


def test_names_may_hold_commas_and_brackets_or_repeat():
    frame = CLEAN[["amount", "balance", "visits", "city", "online", "fraud"]]
    frame.columns = ["Sum, EUR", "x[1]", "x1", "twin", "twin", "Is Fraud"]
    data = read(frame, label="is_fraud", ignore="sum, eur,x[1]")
    assert list(data.rows.features) == ["x1", "twin", "twin (5)"]
    assert '"twin (5)"' in told(data)


def test_hostile_names_stay_text_in_messages():
    name = "$(x) '\x1b[31m\n;"
    with pytest.raises(InputError) as error:
        with_column(CLEAN["fraud"], name)
    message = str(error.value)
    assert message.isprintable()
    assert shlex.split(message.partition("--ignore ")[2])[0].startswith("$(x) '")


def test_of_the_roles_only_the_amount_is_a_feature():
    frame = CLEAN.assign(part=np.resize(["Train", "test", "gap"], len(CLEAN)))
    options = ColumnOptions(**ROLES, loss="balance", incumbent="visits", merchant="city")
    data = load(frame, options, split_column="part")
    assert list(data.rows.features) == ["amount", "online"]
    np.testing.assert_array_equal(data.loss, CLEAN["balance"])
    np.testing.assert_array_equal(data.incumbent, CLEAN["visits"].fillna(0))
    assert data.marks[:3].tolist() == [TRAIN, TEST, HISTORY]
    assert data.ids["claim"].tolist() == CLEAN["claim"].astype(str).tolist()
    np.testing.assert_array_equal(data.rows.merchant == 0, CLEAN["city"].isna())


def test_an_ignored_amount_keeps_its_role():
    rows = read(CLEAN, **ROLES, ignore="amount").rows
    assert "amount" not in rows.features
    np.testing.assert_array_equal(rows.amount, CLEAN["amount"])


def test_a_label_is_known_no_earlier_than_its_row():
    frame = pd.DataFrame({"t": [10] * 4, "known": [5, 20, 20, None], "y": [0, 1, None, 0], "x": [1, 2, 3, 4]})
    known_at = read(frame, label="y", time="t", label_time="known").rows.known_at
    np.testing.assert_array_equal(known_at, [10, 20, np.inf, NAN])


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["00123", "123", "94110"], "text"),
        ([4_000_000_000_000_000_001, 4_000_000_000_000_000_002], "text"),
        (["1", "2", "3", "4 or more"], "text"),
        ([*map(str, range(100, 160)), *(f"C{code}" for code in range(6))], "text"),
        (["10.1.12", "9.3.11", "1.2.3"], "text"),
        (["1 year", "2 years", "3 to 4"], "text"),
        (["2020-05-01", "2021-06-02", None], "date"),
        (["06:30", "18:00"], "clock"),
        (np.random.default_rng(0).choice(10**6, 150, replace=False), "number"),
        (np.arange(24), "number"),
        ([1.0, None], "number"),
    ],
)
def test_features_get_their_types(cells, kind):
    assert with_column(cells).schema["features"][-1] == {"name": "extra", "type": kind}


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("extra", np.arange(150), "row ids"),
        ("extra", np.arange(70), "row ids"),
        ("extra", np.random.default_rng(0).permutation(150), "row ids"),
        ("PolicyNumber", np.random.default_rng(0).choice(10**6, 150), "row ids"),
        ("extra", [f"ref-{number}" for number in range(150)], "row ids"),
        ("extra", ["same"], "constant"),
        ("extra", [None], "empty"),
    ],
)
def test_columns_that_teach_nothing_are_left_out_with_a_line(name, cells, reason):
    data = with_column(cells, name)
    assert name not in data.rows.features
    assert any(reason in finding.text and name in finding.text for finding in data.findings)
    assert (name in with_column(cells, name, keep=name).rows.features) == (reason == "row ids")


def test_a_date_beside_the_time_becomes_an_age():
    data = with_column(CLEAN["filed"] - pd.to_timedelta(CLEAN.index % 7, unit="D"))
    np.testing.assert_array_equal(data.rows.features["extra"], CLEAN.index % 7)
    assert "days before" in told(data)


def test_numbers_can_be_declared_categories():
    assert with_column([7, 8], categorical="ex*").rows.features["extra"][:2].tolist() == ["7", "8"]


def test_an_id_hashes_alike_however_it_is_stored(tmp_path):
    (tmp_path / "a.csv").write_text("card,x\n1e+05,1\n123.0,2\n,3\n")
    frames = [
        pd.DataFrame({"card": cells})
        for cells in (["100000", " 123", None], [100000.0, 123.0, NAN], pd.array([100000, 123, None]))
    ]
    hashes = {tuple(read(source, account="card").rows.account) for source in [tmp_path / "a.csv", *frames]}
    assert hashes == {(*pd.util.hash_array(np.array(["100000", "123"], object)).view(np.int64), 0)}


def test_different_ids_stay_apart(tmp_path):
    (tmp_path / "a.csv").write_text("a,b\n00123,1.1\n123,1.10\n1|2,3.5\n1,2.5\n")
    for account in ("a", "b"):
        assert len(set(read(tmp_path / "a.csv", account=account).rows.account)) == 4
    pairs = pd.DataFrame({"a": ["1|2", "1"], "b": ["3", "2|3"]})
    assert len(set(read(pairs, account="a,b").rows.account)) == 2


@pytest.mark.parametrize("cell", [4.000000000000000001e18, "4.36859E+15"])
def test_ids_that_lost_digits_are_refused(cell):
    with pytest.raises(InputError, match="lost their last digits"):
        read(pd.DataFrame({"card": [cell]}), account="card")


def test_each_single_row_is_read_as_it_was_in_training(tmp_path):
    frame = claims(40).assign(zip=np.resize(["01234", "94110"], 40), rate=np.resize([1.234, 0.5], 40))
    frame["since"] = pd.Timestamp("2020-01-02") + pd.to_timedelta(frame.index % 20, unit="D")
    style = {"index": False, "sep": ";", "decimal": ",", "date_format": "%d/%m/%Y %H:%M"}
    frame.to_csv(tmp_path / "all.csv", **style)
    expected, schema = read(tmp_path / "all.csv", **ROLES).rows, schema_of(tmp_path / "all.csv", **ROLES)
    for row in range(6):
        batch = frame.iloc[[row], ::-1].drop(columns="fraud").rename(columns=str.upper)
        batch.to_csv(tmp_path / "alike.csv", **style)
        batch.to_csv(tmp_path / "plain.csv", index=False)
        for source in (tmp_path / "alike.csv", tmp_path / "plain.csv", batch.astype({"ZIP": int})):
            rows = reload(source, schema).rows
            assert rows.features.iloc[0].equals(expected.features.iloc[row])
            assert (rows.time[0], rows.account[0]) == (expected.time[row], expected.account[row])
            assert rows.label is None


def test_new_files_are_read_with_the_encoding_and_separator_that_had_to_be_named(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("city^x\nŁódź^1\nKraków^2\n", "cp1250")
    schema = schema_of(path, encoding="cp1250", separator="^")
    for text, encoding in (("city^x\nŁódź^1\n", "cp1250"), ("city,x\nŁódź,1\n", "utf-8")):
        path.write_text(text, encoding)
        assert reload(path, schema).rows.features["city"][0] == "Łódź"


def test_infinities_are_missing():
    np.testing.assert_array_equal(
        with_column([np.inf, 1, 1e300, 2]).rows.features["extra"][:4], [NAN, 1, NAN, 2]
    )


def test_reloading_with_labels_gives_the_same_rows():
    assert_same_rows(
        reload(CLEAN, schema_of(CLEAN, **ROLES), with_labels=True).rows, read(CLEAN, **ROLES).rows
    )


def test_later_labels_may_be_blank_but_not_strange():
    schema = schema_of(CLEAN, **ROLES)
    later = reload(CLEAN[:3].assign(fraud=[True, None, False]), schema, with_labels=True)
    np.testing.assert_array_equal(later.rows.label, [1, NAN, 0])
    with pytest.raises(InputError, match='row 1 holds "maybe"'):
        reload(CLEAN.assign(fraud="maybe"), schema, with_labels=True)


def test_new_rows_may_be_empty_in_any_feature():
    batch = CLEAN[:2].assign(balance=None, city=NAN, online="")
    features = reload(batch, schema_of(CLEAN, **ROLES)).rows.features
    assert features[["balance", "city", "online"]].isna().all(axis=None)
    assert features.dtypes.map(str).tolist() == [*["float32"] * 4, "category"]


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        (CLEAN.drop(columns="balance"), 'no column "balance"'),
        (CLEAN.drop(columns=["city", "card"]), 'needs the columns "city" and "card"'),
        (CLEAN.assign(balance="high"), '"balance" should hold numbers'),
        (CLEAN.assign(filed=5), '"filed" should be dates'),
    ],
)
def test_new_rows_that_do_not_fit_are_refused(batch, message):
    with pytest.raises(InputError, match=message):
        reload(batch, schema_of(CLEAN, **ROLES))


def test_columns_known_by_position_cannot_shift(tmp_path):
    frame = CLEAN[["amount", "fraud", "balance", "visits"]]
    frame.to_csv(tmp_path / "a.csv", header=False, index=False)
    schema = schema_of(tmp_path / "a.csv", label="2")
    features = reload(pd.read_csv(tmp_path / "a.csv", header=None), schema).rows.features
    np.testing.assert_array_equal(features["3"], frame["balance"].astype(np.float32))
    with pytest.raises(InputError, match="4 columns without a header"):
        reload(pd.DataFrame(frame.drop(columns="fraud").to_numpy()), schema)


def test_groups_of_columns_are_joined_as_text():
    frame = pd.DataFrame({"User": [1, 1, 2], "Card": [0.0, 1.0, NAN], "day": ["1970-01-02"] * 3})
    (cards, users), time = read_columns(
        frame, ColumnOptions(), text=[["user", "card"], ["User"]], time=["day"]
    )
    assert cards.astype(object).fillna("missing").tolist() == ["1|0", "1|1", "missing"]
    assert users.cat.categories.tolist() == ["1", "2"]
    assert time.tolist() == [86_400] * 3
