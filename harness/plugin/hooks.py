"""The five hooks. Each returns a list of descriptions and imports nothing heavy."""

from typing import Protocol

import pluggy

from harness.plugin.descriptions import Dataset, Features, Metric, Model, Sampler

PROJECT = "harness"
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


class Hooks(Protocol):
    @hookspec
    def harness_datasets(self) -> list[Dataset]:
        """Tables to compete on."""

    @hookspec
    def harness_features(self) -> list[Features]:
        """Steps that turn a table of features into another."""

    @hookspec
    def harness_samplers(self) -> list[Sampler]:
        """Ways to add or drop training rows."""

    @hookspec
    def harness_models(self) -> list[Model]:
        """Ways to score rows."""

    @hookspec
    def harness_metrics(self) -> list[Metric]:
        """Ways to judge scores."""
