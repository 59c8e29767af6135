"""DeepTrax's skip-gram beside gensim's, on the same pairs and held-out edges, on one thread each."""

from time import process_time

import numpy as np
import pandas as pd
import pytest
from gensim.models import Word2Vec

import harness
from harness_plugins.deeptrax.embedding import embed
from harness_plugins.deeptrax.links import hold_out, judge
from harness_plugins.deeptrax.pairs import Graph, Trail, window_pairs
from harness_plugins.deeptrax.settings import Settings
from harness_plugins.deeptrax.step import DeepTrax

FILES = {
    "handbook.parquet": ("CUSTOMER_ID", "TERMINAL_ID", "TX_DATETIME", "6h"),
    "purchase_cards.csv": ("CARDNUM", "MERCHNUM", "DATE", "7d"),
    "online_retail.parquet": ("CustomerID", "StockCode", "InvoiceDate", "1h"),
}


def read(path):
    """Codes of accounts and merchants, and times, of the rows that have both ids."""
    account, merchant, time, _ = FILES[path.name]
    ids, times = harness.read_columns(
        path, harness.ColumnOptions(), text=[[account], [merchant]], time=[time]
    )
    whole = (ids[0].notna() & ids[1].notna()).to_numpy()
    return *(pd.factorize(column[whole].astype("str"), sort=True)[0] for column in ids), times[whole]


def unit(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


def gensim_vectors(pairs, nodes, seed, corpus):
    """Its own vectors, those vectors finished as ours are, and the CPU time of its fastest path."""
    pd.DataFrame(np.random.default_rng(seed).permutation(pairs)).to_csv(
        corpus, sep=" ", header=False, index=False
    )
    start = process_time()
    model = Word2Vec(
        corpus_file=str(corpus), vector_size=16, window=1, min_count=1, sg=1, workers=1, seed=seed
    )
    seconds = process_time() - start
    own, finished = np.zeros((2, nodes, 16), np.float32)
    places, summed = np.array(model.wv.index_to_key, int), model.wv.vectors + model.syn1neg
    own[places], finished[places] = unit(model.wv.vectors), unit(summed - summed.mean(axis=0))
    return own, finished, seconds


@pytest.mark.parametrize("seed", [0, 1, 2])
@pytest.mark.parametrize("name", FILES)
def test_link_prediction_beside_gensim(benchmark, real_file, tmp_path, name, seed):
    settings = Settings(window=FILES[name][-1], seed=seed)
    trail = Trail.of(*read(real_file(name)))
    nodes = int(trail.item.max()) + 1
    pairs, weights = window_pairs(trail, settings.window_seconds(), seed)
    trial = hold_out(Graph.of(nodes, pairs, weights), seed)
    training = pairs[np.isin(pairs @ [nodes, 1], trial.train.edges @ [nodes, 1])]
    theirs, finished, their_seconds = gensim_vectors(training, nodes, seed, tmp_path / "pairs.txt")

    embed(trial.train, settings, most_steps=100)
    start = process_time()
    ours = benchmark.pedantic(embed, (trial.train, settings), rounds=1)
    seconds = process_time() - start

    figures = {"seconds": seconds, "gensim seconds": their_seconds, "time ratio": seconds / their_seconds}
    for who, vectors in {"ours": ours, "gensim": theirs, "gensim, finished as ours": finished}.items():
        for result in judge(trial, vectors):
            method = who if result["method"] == "deeptrax" else result["method"]
            figures[f"{method}, {result['non_edges']}"] = result["auc"]
    benchmark.extra_info.update(figures)
    assert figures["popularity, degree-matched"] <= 0.55
    assert figures["ours, degree-matched"] >= figures["gensim, degree-matched"] - 0.01


def test_the_step_on_ten_times_the_rows(benchmark, real_file):
    account, merchant, time = read(real_file("handbook.parquet"))
    position = np.arange(len(time))
    log = harness.Rows(
        pd.DataFrame(index=position), position, time=time, account=account + 1, merchant=merchant + 1
    )

    def seconds(count):
        rows, step, start = log.take(position[:count]), DeepTrax(harness.Context()), process_time()
        step.fit(rows, rows)
        step.transform(rows, rows)
        return process_time() - start

    seconds(20_000)
    small, large = seconds(130_000), benchmark.pedantic(seconds, (1_300_000,), rounds=1)
    benchmark.extra_info.update({"130,000 rows": small, "1,300,000 rows": large, "time ratio": large / small})
