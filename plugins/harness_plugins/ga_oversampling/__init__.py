"""Oversampling ratios chosen by a genetic algorithm (Shin, Cho and Kim, 2021)."""

import harness

CITATION = (
    "Shin, Cho and Kim, 2021. "
    "Optimal Ratio of Data Oversampling Based on a Genetic Algorithm for Overcoming Data Imbalance"
)


@harness.hookimpl
def harness_samplers() -> list[harness.Sampler]:
    return [
        harness.Sampler(
            "gan",
            "harness_plugins.ga_oversampling.gan:Gan",
            summary="New frauds from a generative adversarial network",
            citation=CITATION,
            cost=0.4,
        ),
        harness.Sampler(
            "ga-mix",
            "harness_plugins.ga_oversampling.mix:GaMix",
            summary="The mix of 25 oversamplers that a genetic algorithm finds best",
            citation=CITATION,
            cost=5,
            uses={"model": "dnn"},
        ),
    ]


@harness.hookimpl
def harness_models() -> list[harness.Model]:
    return [
        harness.Model(
            "dnn",
            "harness_plugins.shared.dense:DenseClassifier",
            summary="A dense network with hidden layers of 80 and 41 units",
            citation=CITATION,
            input="compressed",
            space="harness_plugins.shared.dense:space",
            cost=0.5,
        )
    ]
