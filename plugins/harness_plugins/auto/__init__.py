"""The harness's own entrant: an average over a small, diverse portfolio."""

import harness


@harness.hookimpl
def harness_models() -> list[harness.Model]:
    return []
