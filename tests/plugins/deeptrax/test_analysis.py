import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from harness import InputError
from harness_plugins.deeptrax.analysis import analyse
from harness_plugins.deeptrax.command import main
from harness_plugins.deeptrax.neighbours import nearest

COLUMNS = {"account": "card", "merchant": "shop", "time": "when"}


def run(dataset, out, *more):
    flags = [word for role, column in COLUMNS.items() for word in (f"--{role}", column)]
    return main(["--dataset", str(dataset), "--out", str(out), *flags, *more])


@pytest.mark.parametrize("mode", ["pairs", "walks"])
def test_embeddings_find_the_towns(towns, mode):
    analysis = analyse(towns, **COLUMNS, mode=mode, window="1d")

    for side in (analysis.merchants, analysis.accounts):
        assert (side.neighbours["id"].str[:2] == side.neighbours["neighbour"].str[:2]).mean() > 0.98
        quality = side.link_prediction.set_index(["non_edges", "method"]).loc["degree-matched"]
        assert quality.loc["deeptrax", "auc"] > 0.8
        assert quality.loc["deeptrax", "f1"] > quality.loc["popularity", "f1"] + 0.1


def test_the_seed_decides_the_result_and_the_order_of_rows_does_not(towns):
    first = analyse(towns, **COLUMNS).merchants
    shuffled = analyse(towns.sample(frac=1, random_state=0), **COLUMNS).merchants

    pd.testing.assert_frame_equal(first.embeddings, shuffled.embeddings, check_exact=True)
    assert not np.allclose(first.vectors, analyse(towns, **COLUMNS, seed=1).merchants.vectors)


def test_rare_and_missing_ids_are_left_out(towns):
    table = towns.assign(shop=towns["shop"].mask(towns.index < 50))
    counts = table["shop"].value_counts()

    analysis = analyse(table, **COLUMNS, min_count=20)

    assert analysis.rows_without_ids == 50
    assert dict(analysis.merchants.points.to_numpy()) == counts[counts >= 20].to_dict()


def test_an_id_takes_its_most_common_colour(towns):
    table = towns.assign(town=towns["town"].mask(towns.index % 20 == 0, "stray"))
    points = analyse(table, **COLUMNS, colour="town").merchants.points
    assert (points["colour"] == "town " + points["id"].str[1]).all()


def test_one_account_alone_embeds_its_merchants(towns, tmp_path):
    analyse(towns.assign(card="only"), **COLUMNS, colour="town").save(tmp_path)

    assert len(pd.read_parquet(tmp_path / "merchants.parquet")) == 120
    assert pd.read_parquet(tmp_path / "accounts.parquet").empty


def test_neighbours_equal_a_full_comparison_and_stay_close_when_the_search_is_split():
    vectors = np.random.default_rng(0).normal(size=(400, 3))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = vectors @ vectors.T - 9 * np.eye(400)
    expected = np.argsort(-cosines, axis=1)[:, :10]

    exact, split = (nearest(pd.RangeIndex(400), vectors, size) for size in (400, 100))

    assert (exact["neighbour"] == expected.ravel()).all()
    assert exact["similarity"].to_numpy() == pytest.approx(cosines[exact["id"], exact["neighbour"]], abs=1e-6)
    assert 0.75 < len(split.merge(exact, on=["id", "neighbour"])) / len(exact) < 1


def test_hostile_text_stays_text_on_a_map_that_loads_nothing(towns, tmp_path):
    hostile = '</script><a href="//x">'
    table = towns.assign(shop=towns["shop"] + hostile, town=hostile)
    analysis = analyse(table, **COLUMNS, colour="town")
    analysis.save(tmp_path)
    page = (tmp_path / "map.html").read_text(encoding="utf-8")

    (trace,) = analysis.merchants.figure().data
    assert trace.name == '&lt;/script&gt;&lt;a href="//x"&gt;'
    assert not any("<a" in text for text in trace.hovertext)
    assert hostile not in page
    assert "<script src" not in page
    assert analysis.merchants.points["id"].str.endswith(hostile).all()


def test_the_script_writes_what_python_returns(towns, tmp_path, capsys):
    towns.to_csv(tmp_path / "log.csv", index=False)

    assert run(tmp_path / "log.csv", tmp_path / "out", "--window", "12h", "--dimension", "4") == 0

    expected = analyse(towns, **COLUMNS, window=43_200, dimension=4).accounts
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "out/accounts.parquet"), expected.embeddings)
    assert json.loads((tmp_path / "out/summary.json").read_text())["accounts"] == expected.summary()
    assert "160 of 160 accounts embedded" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (["--merchant", "store"], "store"),
        (["--colour", "city"], "city"),
        (["--merchant", "card"], "--merchant"),
        (["--time", ""], "--time"),
        (["--window", "soon"], "soon"),
        (["--window", "0h"], "0h"),
        (["--date-order", "dym"], "--date-order"),
        (["--mode", "graph"], "pairs or walks"),
        (["--dimension", "1"], "dimension"),
        (["--min-count", "5000"], "--min-count"),
    ],
)
def test_a_wrong_call_gets_one_message_and_writes_nothing(towns, tmp_path, capsys, flags, named):
    towns.to_parquet(tmp_path / "log.parquet")

    assert run(tmp_path / "log.parquet", tmp_path / "out", *flags) == 2

    assert named in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_flag_settles_dates_that_can_be_read_two_ways(tmp_path, capsys):
    (tmp_path / "log.csv").write_text("card,shop,when\nc,a,01/02/2024\nc,b,02/02/2024\n")

    assert run(tmp_path / "log.csv", tmp_path) == 2
    assert "--date-order" in capsys.readouterr().err
    for order, days in {"dmy": 1, "mdy": 31}.items():
        assert run(tmp_path / "log.csv", tmp_path, "--date-order", order) == 0
        assert (
            json.loads((tmp_path / "summary.json").read_text())["merchants"]["window_seconds"] == days * 86400
        )


def test_a_file_in_place_of_the_folder_is_an_input_error(towns, tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(InputError, match="--out"):
        analyse(towns, **COLUMNS).save(tmp_path / "taken")


def test_help_imports_nothing_heavy():
    code = (
        "import sys; from harness_plugins.deeptrax.command import _parser; _parser().format_help(); "
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
