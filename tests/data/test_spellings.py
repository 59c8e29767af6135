from datetime import UTC, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import InputError
from tests.data.claims import read

NAN = np.nan


def amounts(cells, **options):
    return read(pd.DataFrame({"x": cells}), amount="x", **options).rows.amount


def seconds(options=None, **columns):
    return read(pd.DataFrame(columns), time=list(columns), **(options or {})).rows.time.tolist()


def utc(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1e+05", "-.5", "+3", "inf", "NA", "-", "#DIV/0!"], [1e5, -0.5, 3, NAN, NAN, NAN, NAN]),
        (["1,234.5", "1,234", "12,34,567"], [1234.5, 1234, 1234567]),
        (["1.234,5", "1.234", "7"], [1234.5, 1234, 7]),
        (["1.234.567", "1.234"], [1234567, 1234]),
        (["0,123", "1,234"], [0.123, 1.234]),
        (["1\u202f234,5", "\u22122,5"], [1234.5, -2.5]),
        (["CHF 1'234.50", "CHF -2"], [1234.5, -2]),
        (["$106,89", "-$3,62", "($1,00)", "$2,50-", "4"], [106.89, -3.62, -1, -2.5, 4]),
        (["12.5%", "100 %"], [0.125, 1]),
        (["12 kg", "3.5 kg"], [12, 3.5]),
        ([Decimal("1.234"), None], [1.234, NAN]),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, expected):
    np.testing.assert_array_equal(amounts(cells), expected)


@pytest.mark.parametrize(
    "stray", ["12..5", "1,2,3", "€5.50", "5 approx", "C536379", "--5", "1-2", "5,5", "5k"]
)
def test_a_cell_that_is_no_number_of_its_column_is_refused(stray):
    with pytest.raises(InputError, match=f'row 3 holds "{stray}"'):
        amounts(["$1.50", "$2.25", stray])


@pytest.mark.parametrize(("cell", "point", "comma"), [("1,234", 1234, 1.234), ("1.234", 1.234, 1234)])
def test_a_number_that_reads_two_ways_needs_the_option(cell, point, comma):
    with pytest.raises(InputError, match=r'Column "x".*row 2.*--decimal'):
        amounts(["5", cell])
    assert amounts(["5", cell], decimal="point")[1] == point
    assert amounts(["5", cell], decimal="comma")[1] == comma


def test_another_column_settles_the_decimal_mark():
    assert read(pd.DataFrame({"x": ["1.234"], "y": ["2,5"]}), amount="x").rows.amount[0] == 1234


@pytest.mark.parametrize("cells", [["1", "unknown", "-999"], [1, None, -999]])
def test_the_users_words_for_no_value_are_missing(cells):
    np.testing.assert_array_equal(amounts(cells, missing="Unknown,-999"), [1, NAN, NAN])


@given(st.lists(st.integers(-(10**12), 10**12), min_size=1), st.sampled_from([",.", ".,", " ,", "'."]))
def test_money_survives_any_pair_of_marks(cents, marks):
    cells = [f"{cent / 100:,.2f}".translate(str.maketrans(",.", marks)) for cent in cents]
    assert amounts(cells).tolist() == [cent / 100 for cent in cents]


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-31T14:05:00Z",
        "2024-01-31 14:05:00 UTC",
        "2024-01-31T19:35:00.000+05:30",
        "2024-01-31 13:35:00.000000000 -0030",
        "2024/1/31 14:05",
        "31.01.2024 15:05 CET",
        "1/31/2024 2:05:00 PM",
        "31-Jan-2024 14:05",
        "31JAN2024:14:05:00",
        "January 31st, 2024 2:05 pm",
        "Wed, 31 Jan 2024 09:05:00 -0500",
        "Wed Jan 31 14:05:00 UTC 2024",
        "2024年1月31日 14:05",
        "20240131 14:05",
        20240131140500,
        1706709900,
        "1706709900.0",
    ],
)
def test_a_moment_is_read_in_any_spelling(cell):
    assert seconds(when=[cell]) == [utc(2024, 1, 31, 14, 5)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["12/31/2023 12:30 AM", "1/2/2024 12:30 PM"], [utc(2023, 12, 31, 0, 30), utc(2024, 1, 2, 12, 30)]),
        (["01/02/2024", "13/02/2024 06:00"], [utc(2024, 2, 1), utc(2024, 2, 13, 6)]),
        (["01-FEB-24", "28-FEB-24"], [utc(2024, 2, 1), utc(2024, 2, 28)]),
        ([20240131, 20240201], [utc(2024, 1, 31), utc(2024, 2, 1)]),
        (["2024-03-31 01:00+01:00", "2024-03-31 04:00+02:00"], [utc(2024, 3, 31), utc(2024, 3, 31, 2)]),
        ([0, 7.5], [0, 7.5]),
    ],
)
def test_a_column_is_read_in_one_way_throughout(cells, expected):
    assert seconds(when=cells) == expected


def test_dates_that_read_two_ways_need_the_option():
    cells = ["01/01/2024", "01/02/2024"]
    with pytest.raises(
        InputError, match=r'"when".*row 2 holds "01/02/2024".*--date-order dmy or --date-order mdy'
    ):
        seconds(when=cells)
    assert seconds({"date_order": "dmy"}, when=cells)[1] == utc(2024, 2, 1)
    assert seconds({"date_order": "mdy"}, when=cells)[1] == utc(2024, 1, 2)


def test_dates_in_both_orders_are_refused():
    with pytest.raises(InputError, match='row 3 holds "02/15/2024"'):
        seconds(when=["13/02/2024", "14/02/2024", "02/15/2024"])


@pytest.mark.parametrize(
    ("number", "unit"), [(1706702400000, "ms"), (1706702400 * 10**9, "ns"), (45322.5, "excel")]
)
def test_numbers_that_look_like_dates_in_another_unit_need_the_option(number, unit):
    with pytest.raises(InputError, match=f"--time-unit {unit}"):
        seconds(when=[number])
    assert seconds({"time_unit": unit}, when=[number]) == [utc(2024, 1, 31, 12)]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Year": 2024, "Month": 2, "Day": 29, "Time": "06:21"}, utc(2024, 2, 29, 6, 21)),
        ({"a": 2024, "b": "February", "c": "09", "d": 6}, utc(2024, 2, 9, 6)),
        ({"Day": 9, "Month": 2, "Year": 2024}, utc(2024, 2, 9)),
        ({"Year": 1994, "Month": "Dec", "WeekOfMonth": 2}, utc(1994, 12, 8)),
        ({"date": "2024-01-31T00:00:00+05:30", "clock": "06:00:15"}, utc(2024, 1, 31, 0, 30, 15)),
        ({"date": 20240131, "hour": 6}, utc(2024, 1, 31, 6)),
        ({"day": 40, "hour": 6}, 40 * 86_400 + 6 * 3600),
        ({"Year": 1994}, utc(1994, 1, 1)),
    ],
)
def test_a_time_may_come_in_parts(columns, expected):
    assert seconds(**{name: [cell] for name, cell in columns.items()}) == [expected]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"Year": 2023, "Month": 2, "Day": 29}, "29, which is no day of its month"),
        ({"date": "2024-01-31", "Time": 1430}, "1430, which is no hour"),
        ({"Month": 2, "Day": 3}, "do not make one time"),
        ({"Time": "06:21"}, "without a date"),
    ],
)
def test_parts_that_make_no_time_are_refused(columns, message):
    with pytest.raises(InputError, match=message):
        seconds(**{name: [cell] for name, cell in columns.items()})
