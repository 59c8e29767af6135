import gzip
import re
import unicodedata

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

from harness import InputError, compete
from harness.data import limits
from tests.data.claims import ROLES, assert_same_rows, claims, read, told

CLEAN = claims()
TEXT = CLEAN.to_csv(index=False)
LINES = TEXT.splitlines(keepends=True)


def spelt(**spellings):
    return CLEAN.assign(**{name: CLEAN[name].map(spell) for name, spell in spellings.items()})


def german(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


TEXT_FORMS = {
    "plain": TEXT,
    "semicolons": CLEAN.to_csv(index=False, sep=";"),
    "tabs": CLEAN.to_csv(index=False, sep="\t"),
    "pipes": CLEAN.to_csv(index=False, sep="|"),
    "all quoted": CLEAN.to_csv(index=False, quoting=1),
    "space after each comma": re.sub(r",(?! Texas)", ", ", TEXT),
    "windows line ends": TEXT.replace("\n", "\r\n"),
    "old mac line ends": TEXT.replace("\n", "\r"),
    "title": "Claims, first quarter\n\n" + TEXT,
    "padded title": "Claims,,,,,,,,\n,,,,,,,,\n" + TEXT,
    "title of two lines in one cell": '"Claims\nof 2024"\r\n' + TEXT,
    "title and decimal commas": "Claims, 2024\n" + CLEAN.to_csv(index=False, sep=";", decimal=","),
    "empty rows": "\n" + "".join(LINES[:5]) + "\n,,,,,,,,\n  \n" + "".join(LINES[5:]) + ",,,\n\n",
    "row numbers": CLEAN.to_csv(),
    "decimal commas": CLEAN.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": CLEAN.to_csv(index=False, decimal=","),
    "euros": spelt(amount=lambda x: german(x) + "\u00a0€", balance=german).to_csv(index=False, sep=";"),
    "dollars": spelt(
        amount="${:,.2f}".format,
        balance=lambda x: f"(${-x:,.2f})" if x < 0 else f"${x:,.2f}",
        visits="{:,.0f}".format,
    ).to_csv(index=False),
    "question marks": CLEAN.to_csv(index=False, na_rep="?"),
    "n/a": CLEAN.to_csv(index=False, na_rep="n/a"),
    "day first": CLEAN.to_csv(index=False, date_format="%d/%m/%Y %H:%M"),
    "month first": CLEAN.to_csv(index=False, date_format="%m/%d/%y %I:%M:%S %p"),
    "epoch seconds": spelt(filed=lambda stamp: int(stamp.timestamp())).to_csv(index=False),
    "time zone": spelt(filed=lambda stamp: stamp.tz_localize("UTC").tz_convert("Asia/Kolkata")).to_csv(
        index=False
    ),
    "yes and no": spelt(fraud={0: "No", 1: "YES"}).to_csv(index=False),
    "minus one": spelt(fraud={0: "'-1'", 1: "'1'"}).to_csv(index=False),
    "separate accents": unicodedata.normalize("NFD", TEXT),
    "loose role names": TEXT.replace("fraud", " FRAUD ").replace("filed", "Filed"),
}


@pytest.fixture(scope="module")
def expected():
    return read(CLEAN, **ROLES).rows


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "claims [1]*.csv"
    path.write_bytes(text.encode(encoding))
    return path


def test_a_clean_frame_keeps_its_values(expected):
    assert list(expected.features) == ["amount", "balance", "visits", "online", "city"]
    numbers = ["amount", "balance", "visits", "online"]
    np.testing.assert_array_equal(expected.features[numbers], CLEAN[numbers].astype(np.float32))
    assert expected.features["city"].astype("str").equals(CLEAN["city"])
    np.testing.assert_array_equal(expected.time, 1_704_067_200 + 41_220 * np.arange(len(CLEAN)))
    np.testing.assert_array_equal(expected.label, CLEAN["fraud"])
    np.testing.assert_array_equal(pd.factorize(expected.account)[0], pd.factorize(CLEAN["card"])[0])


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_every_spelling_gives_the_rows_of_the_clean_table(form, tmp_path, expected):
    assert_same_rows(read(saved(tmp_path, TEXT_FORMS[form]), **ROLES).rows, expected)


def test_an_awkward_export_gets_the_scores_of_the_clean_table(tmp_path, monkeypatch):
    def scores(dataset, name):
        monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / name))
        path = tmp_path / f"{name}.parquet"
        compete(
            dataset=dataset,
            entrants="raw/none/lightgbm",
            preset="quick",
            folds=2,
            jobs=0,
            scores=path,
            **roles,
        )
        return pd.read_parquet(path)

    roles = {"label": "fraud", "time": "filed", "amount": "amount", "ignore": "card"}
    export = spelt(amount=lambda x: german(x) + " €", balance=german, fraud={0: "nein", 1: "ja"})
    text = export.to_csv(
        index=False, sep=";", na_rep="?", date_format="%d.%m.%Y %H:%M", lineterminator="\r\n"
    )
    clean = scores(CLEAN, "clean")
    assert clean["raw/none/random-forest"].nunique() > 10
    pd.testing.assert_frame_equal(
        scores(saved(tmp_path, "Schäden\r\n" + text, "cp1252"), "export"), clean, check_exact=True
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_every_encoding_gives_the_same_rows(encoding, tmp_path, expected):
    assert_same_rows(read(saved(tmp_path, TEXT, encoding), **ROLES).rows, expected)


@pytest.mark.parametrize("suffix", ["csv.gz", "csv.bz2", "csv.xz", "csv.zst", "zip", "parquet", "xlsx"])
def test_every_container_gives_the_same_rows(suffix, tmp_path, expected):
    path = tmp_path / f"claims.{suffix}"
    if suffix == "parquet":
        CLEAN.set_axis(CLEAN.index[::-1].tolist()).to_parquet(path)
    elif suffix == "xlsx":
        with pd.ExcelWriter(path) as book:
            pd.DataFrame({"about": ["claims"]}).to_excel(book, sheet_name="Cover")
            spelt(card=str).to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
            book.sheets["Data"]["B1"] = "Claims"
    elif suffix == "csv.zst":
        path.write_bytes(pa.compress(TEXT.encode(), "zstd", asbytes=True))
    else:
        CLEAN.to_csv(path, index=False)
    assert_same_rows(read(path, **ROLES).rows, expected)


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
        lambda frame: frame.astype(object),
        lambda frame: frame.astype("str"),
        lambda frame: frame.set_index("filed"),
        lambda frame: frame.set_axis([7] * len(frame)),
        lambda frame: frame.astype(dict.fromkeys(["city", "fraud", "card", "filed"], "category")),
        lambda frame: frame.assign(
            filed=frame["filed"].dt.tz_localize("UTC").dt.tz_convert("Japan").dt.as_unit("ns")
        ),
        lambda frame: frame.assign(visits=frame["visits"].astype(object).fillna("?")),
    ],
)
def test_a_frame_of_any_types_gives_the_same_rows(change, expected):
    assert_same_rows(read(change(CLEAN), **ROLES).rows, expected)


@pytest.mark.parametrize("style", [{}, {"sep": ";", "decimal": ","}])
def test_columns_without_a_header_are_named_by_position(style, tmp_path, expected):
    path = saved(tmp_path, CLEAN.to_csv(index=False, header=False, **style))
    rows = read(path, label=9, id=1, time=2, account=3, amount=4).rows
    assert list(rows.features) == ["4", "5", "6", "7", "8"]
    rows.features.columns = expected.features.columns
    assert_same_rows(rows, expected)


def test_a_sparse_first_row_is_no_title(tmp_path):
    assert len(read(saved(tmp_path, "1.5,,,,\n" + "2.5,1,2,3,4\n" * 5)).rows) == 6


def test_a_cell_is_not_taken_for_the_column_that_was_asked_for(tmp_path):
    with pytest.raises(InputError, match=r'no column "fraud".*"status"'):
        read(saved(tmp_path, "amount,status\n1,ok\n2,fraud\n3,ok\n4,fraud\n5,ok\n"), label="fraud")


@pytest.mark.parametrize(
    ("shop", "encoding"),
    [("Ñ ✅", "utf-8"), ("£ shop", "cp1252"), ("Магазин в Москве", "cp1251"), ("東京の店です", "cp932")],
)
def test_text_of_any_script_is_decoded(shop, encoding, tmp_path):
    data = read(saved(tmp_path, "shop,fraud\n" + f"{shop},1\nother,0\n" * 20, encoding))
    assert data.rows.features["shop"][0] == shop


def test_an_accent_far_down_the_file_is_decoded(tmp_path):
    filler = ("x" * 1000 + ",0\n") * 4500
    data = read(saved(tmp_path, f"shop,fraud\n{filler}Café Müller,1\n", "cp1252"), label="fraud")
    assert data.rows.features["shop"].iloc[-1] == "Café Müller"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1,2,3\n", "Line 123 has 3 fields where the table has 9"),
        (LINES[1].replace("\n", ",1\n"), "Line 123 has 10 fields"),
        (
            "1,2024-01-01,7,12..5,1,1,True,Rome,0\n",
            'Column "amount" is 99% numbers, but line 123 holds "12..5"',
        ),
        ("1,2024-01-01,7,1,lots,1,True,Rome,0\n", 'Column "balance" .* line 123 holds "lots"'),
        ("1,2024-01-01,7,1,1,two,True,Rome,0\n", 'Column "visits" .* line 123 holds "two"'),
        ("1,2024-02-31,7,1,1,1,True,Rome,0\n", 'Column "filed" .* line 123 holds "2024-02-31"'),
        ("1,,7,1,1,1,True,Rome,0\n", '"filed" is missing on 1 row, first on line 123'),
        ('1,2024-01-01,7,1,1,1,True,Rome,"0\n', "quote opened on line 123"),
    ],
)
def test_a_faulty_line_is_named(line, message, tmp_path):
    text = "Title\n" + "".join(LINES[:50]) + "\n" + "".join(LINES[50:120]) + line + "".join(LINES[120:])
    with pytest.raises(InputError, match=message):
        read(saved(tmp_path, text.replace('"Paris, Texas"', "Paris")), **ROLES)


def test_a_short_line_is_named_in_a_small_file_with_semicolons(tmp_path):
    with pytest.raises(InputError, match="Line 4 has 2 fields where the table has 3"):
        read(saved(tmp_path, "a;b;fraud\n1,5;2;0\n2,5;3;1\n4,5;0\n5,5;6;0\n"), label="fraud")


def test_a_row_of_totals_is_refused(tmp_path):
    with pytest.raises(InputError, match="totals, on line 152"):
        read(saved(tmp_path, TEXT + "Total,,,123,,,,,\n"), label="fraud")


def test_a_faulty_cell_of_a_workbook_is_named_by_its_row(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Title"], [], ["amount", "fraud"], [1.5, 0], [], ["oops", 1], [2.5, 0]]:
        book.active.append(row)
    book.save(tmp_path / "claims.xlsx")
    with pytest.raises(InputError, match='row 6 holds "oops"'):
        read(tmp_path / "claims.xlsx", label="fraud", amount="amount")


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.csv.xz", "a.zip", "a.parquet", "a.xlsx"])
@pytest.mark.parametrize("content", [b"", b"a,fraud\n", np.random.default_rng(0).bytes(3000)])
def test_a_file_that_is_no_table_gets_a_message(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError):
        read(tmp_path / name, label="fraud")


def test_a_file_that_unpacks_without_end_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "HARMLESS_BYTES", 1 << 20)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"0,0\n" * (1 << 19)) * 500)
    with pytest.raises(InputError, match="unpacks to more than 200 times its size"):
        read(tmp_path / "a.csv.gz", label="2")


def test_too_many_columns_are_refused():
    with pytest.raises(InputError, match="10,001 columns, and the limit is 10,000"):
        read(pd.DataFrame(np.zeros((2, 10_001))), label="0")


def test_the_lines_above_the_table_are_mentioned(tmp_path):
    assert "starts on line 3" in told(read(saved(tmp_path, TEXT_FORMS["title"]), **ROLES))
