"""The autoencoder whose embeddings add up as its rows do, and the two that its paper compares it with."""

import harness

PAPER = "Vatkin, Vorobey, Yakovlev and Krivova, Doklady BGUIR 20(2), 2022"


def _autoencoder(name: str, factory: str, space: str, summary: str) -> harness.Model:
    return harness.Model(
        name,
        f"{__name__}.models:{factory}",
        summary=summary,
        citation=PAPER,
        learns_from="legitimate",
        ranks_only=True,
        space=f"{__name__}.models:{space}",
        cost=1.5,
    )


@harness.hookimpl
def harness_models() -> list[harness.Model]:
    return [
        _autoencoder(
            "semantic-autoencoder",
            "SemanticAutoencoder",
            "semantic_space",
            "Reconstruction error; trained on MSE + MSPE",
        ),
        _autoencoder(
            "autoencoder", "PlainAutoencoder", "plain_space", "Reconstruction error; trained on MSE"
        ),
        _autoencoder(
            "mspe-autoencoder", "MspeAutoencoder", "semantic_space", "Reconstruction error; trained on MSPE"
        ),
    ]


@harness.hookimpl
def harness_features() -> list[harness.Features]:
    return [
        harness.Features(
            "semantic",
            f"{__name__}.features:SemanticFeatures",
            summary="Adds the semantic autoencoder's embedding and reconstruction error",
            citation=PAPER,
            cost=1.5,
        )
    ]
