"""Feature steps that describe a row by what its account and merchant did before."""

import harness


@harness.hookimpl
def harness_features() -> list[harness.Features]:
    return [
        harness.Features(
            "history",
            "harness_plugins.history.step:History",
            summary="recent activity, usual amounts, novelty and known frauds per account and merchant",
            needs=("time", "account|merchant"),
            default=True,
        ),
        harness.Features(
            "bw-tests",
            "harness_plugins.history.bw_tests:BWTests",
            summary="B-tests and W-tests: how far an entity's recent values lie from everyone's",
            citation="Afanasiev, Smirnova and Kotereva, Doklady Mathematics, 2023 (arXiv 2105.08120)",
            needs=("account|merchant",),
        ),
    ]
