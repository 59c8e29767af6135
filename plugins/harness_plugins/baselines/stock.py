"""scikit-learn's forest, untouched: the reference for the histogram forest's quality and cost."""

from typing import Any

from sklearn.ensemble import RandomForestClassifier

import harness


def forest(context: harness.Context, **parameters: Any) -> RandomForestClassifier:
    return RandomForestClassifier(random_state=context.seed, **parameters)
