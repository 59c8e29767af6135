"""The models that every method must beat, and a linear sanity line."""

import harness

HERE = "harness_plugins.baselines"


@harness.hookimpl
def harness_models() -> list[harness.Model]:
    return [
        harness.Model(
            "random-forest",
            f"{HERE}.forest:Forest",
            summary="Random Forest on histograms (LightGBM's forest mode)",
            citation="Breiman, Machine Learning 45, 2001",
            input="native",
            space=f"{HERE}.forest:space",
            cost=2.5,
        ),
        harness.Model(
            "lightgbm",
            f"{HERE}.boosting:Boosting",
            summary="Gradient-boosted trees, sized to the number of frauds",
            citation="Ke et al., NeurIPS 2017",
            input="native",
            space=f"{HERE}.boosting:space",
        ),
        harness.Model(
            "logistic",
            f"{HERE}.logistic:Logistic",
            summary="Logistic regression, as a sanity line",
            input="compressed",
            space=f"{HERE}.logistic:space",
            cost=0.4,
        ),
        harness.Model(
            "sklearn-forest",
            f"{HERE}.stock:StockForest",
            summary="scikit-learn's stock Random Forest",
            input="imputed",
            default=False,
            cost=150,
        ),
    ]
