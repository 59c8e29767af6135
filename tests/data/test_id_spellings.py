import pandas as pd
import pytest

from harness.bundle.log import joined_ids
from harness.data.column_options import ColumnOptions
from harness.data.loading import load


def accounts(ids):
    table = pd.DataFrame({"card": ids, "price": 1.5})
    return load(table, ColumnOptions(account="card"), labelled=False).rows.account.tolist()


@pytest.mark.parametrize("mark", [",", ".", " ", "\u00a0"])
def test_an_id_is_the_same_with_thousands_marks(mark):
    spelt = [f"{number:,}".replace(",", mark) for number in (7, 1139, 20_400_500)]
    assert accounts(spelt) == accounts([7, 1139, 20_400_500])


def test_other_marks_in_an_id_still_count():
    assert len(set(accounts(["1139", "11,39", "01,139", "A1,139"]))) == 4


def test_a_bundle_knows_a_transaction_however_its_id_is_spelt():
    assert joined_ids(pd.DataFrame({"txn": ["1,171", "1171.0", "0171"]})).tolist() == ["1171", "1171", "0171"]
