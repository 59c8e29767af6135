"""SpiderNet, the networks that its paper compares it with, and the paper's removal of columns."""

import harness

PAPER = "Afanasiev, Smirnova and Kotereva, Doklady Mathematics, 2023; arXiv 2105.08120"


def _network(
    name: str, factory: str, summary: str, cost: float, also_on: tuple[str, ...] = ()
) -> harness.Model:
    models = f"{__name__}.models"
    return harness.Model(
        name,
        f"{models}:{factory}",
        summary=summary,
        citation=PAPER,
        input="compressed",
        space=f"{models}:space",
        cost=cost,
        also_on=also_on,
    )


@harness.hookimpl
def harness_models() -> list[harness.Model]:
    return [
        _network(
            "spidernet",
            "SpiderNetClassifier",
            "Convolutional blocks, each fed by all earlier ones",
            2.5,
            ("bw-tests",),
        ),
        _network("cnn", "CNNClassifier", "A plain one-dimensional convolutional network", 1.5),
        _network("densenet", "DenseNetClassifier", "A one-dimensional DenseNet", 1.5),
        _network("f-densenet", "FDenseNetClassifier", "Two dense blocks with dropout at each join", 1.5),
    ]


@harness.hookimpl
def harness_features() -> list[harness.Features]:
    return [
        harness.Features(
            "drop-redundant",
            f"{__name__}.redundant:DropRedundant",
            summary="Drops empty columns, and one of each pair correlated above 0.9",
            citation=PAPER,
            enters_alone=False,
            cost=0.1,
        )
    ]
