"""The harness's own entrant: an average over a small, diverse portfolio."""

import harness


@harness.hookimpl
def harness_models() -> list[harness.Model]:
    return [
        harness.Model(
            "auto",
            "harness_plugins.auto.average:Auto",
            summary="The mean probability of two LightGBMs, a forest and two dense networks",
            input="native",
            learns_from="all",
            space="harness_plugins.auto.portfolio:space",
            cost=6,
        )
    ]
