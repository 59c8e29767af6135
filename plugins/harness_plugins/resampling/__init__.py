"""The samplers of imbalanced-learn, made safe for rare classes and fast on large tables."""

import harness

_RANDOM = "harness_plugins.resampling.random_rows"
_SYNTHETIC = "harness_plugins.resampling.synthetic"


def no_sampling(context: harness.Context) -> None:
    return None


@harness.hookimpl
def harness_samplers() -> list[harness.Sampler]:
    return [
        harness.Sampler("none", no_sampling, summary="The training rows as they are", cost=0),
        harness.Sampler(
            "undersample",
            f"{_RANDOM}:Undersample",
            summary="Keeps 20 random legitimate rows per fraud",
            cost=0.02,
        ),
        harness.Sampler(
            "oversample", f"{_RANDOM}:Oversample", summary="Adds five random repeats per fraud", cost=0.02
        ),
        harness.Sampler(
            "smote",
            f"{_SYNTHETIC}:Smote",
            summary="New frauds on the lines between neighbouring frauds",
            citation="Chawla et al., 2002",
            cost=0.03,
        ),
        harness.Sampler(
            "borderline-smote",
            f"{_SYNTHETIC}:BorderlineSmote",
            summary="SMOTE from the frauds whose neighbours are mostly legitimate",
            citation="Han, Wang and Mao, 2005",
            cost=0.3,
        ),
        harness.Sampler(
            "svm-smote",
            f"{_SYNTHETIC}:SvmSmote",
            summary="SMOTE from the frauds that are an SVM's support vectors",
            citation="Nguyen, Cooper and Kamei, 2011",
            cost=0.4,
        ),
        harness.Sampler(
            "kmeans-smote",
            f"{_SYNTHETIC}:KMeansSmote",
            summary="SMOTE within the clusters that are rich in fraud",
            citation="Douzas, Bacao and Last, 2018",
            cost=0.1,
        ),
        harness.Sampler(
            "adasyn",
            f"{_SYNTHETIC}:Adasyn",
            summary="SMOTE, more of it around frauds with more legitimate neighbours",
            citation="He et al., 2008",
            cost=0.3,
        ),
    ]
