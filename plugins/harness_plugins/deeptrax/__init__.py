"""DeepTrax: embeddings of merchants and accounts from who paid where, and when."""

import harness


@harness.hookimpl
def harness_features() -> list[harness.Features]:
    return [
        harness.Features(
            "deeptrax",
            "harness_plugins.deeptrax.step:DeepTrax",
            summary="merchant and account embeddings from pairs of transactions close in time",
            citation="Bruss et al., DeepTrax: Embedding Graphs of Financial Transactions, arXiv 1907.07225",
            needs=("time", "account", "merchant"),
        )
    ]
