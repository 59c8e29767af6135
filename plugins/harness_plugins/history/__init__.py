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
    ]
