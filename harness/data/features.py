"""Chooses which columns are features, and says what became of the others."""

from collections.abc import Collection

import numpy as np

from harness.data.dataset import Finding
from harness.data.feature_types import Feature, as_float32, infer_feature
from harness.data.reader import Reader
from harness.data.roles import Roles
from harness.data.times import Time
from harness.data.wording import listed
from harness.errors import InputError

_REMARKS = {
    "ignored": "Left out, as --ignore asks: {}.",
    "id": "Left out as row ids or unique text: {}. --keep uses such a column all the same.",
    "empty": "Left out as empty: {}.",
    "constant": "Left out as constant: {}.",
    "nested": "Left out as neither numbers, dates nor text: {}.",
    "codes": "Read as categories, having leading zeros or very many digits: {}.",
    "part numbers": "Read as categories, although most cells are numbers: {}. --missing names words for no value.",
    "age": "Dates read as days before the row's time: {}.",
}


def choose_features(
    reader: Reader, roles: Roles, taken: Collection[str], time: Time | None, amount: np.ndarray | None
) -> tuple[dict[str, Feature], list[Finding]]:
    """`taken` are the columns that have a role."""
    table, options = reader.table, reader.options
    ignored = set(table.find_all(options.ignore, "--ignore", globs=True))
    kept = set(table.find_all(options.keep, "--keep", globs=True))
    categorical = set(table.find_all(options.categorical, "--categorical", globs=True))
    features: dict[str, Feature] = {}
    remarked: dict[str, list[str]] = {remark: [] for remark in _REMARKS}
    for name in table.names:
        if name in ignored:
            remarked["ignored"].append(name)
        elif amount is not None and name in roles["amount"]:
            features[name] = Feature("number", as_float32(amount))
        elif name not in taken:
            feature = infer_feature(reader, name, time, text=name in categorical, keep=name in kept)
            if isinstance(feature, str):
                remarked[feature].append(name)
                reader.learnt.pop(name, None)
                continue
            features[name] = feature
            if feature.remark:
                remarked[feature.remark].append(name)
            if feature.kind == "date" and time and time.dated:
                remarked["age"].append(name)
    findings = [
        Finding(_REMARKS[remark].format(listed(names))) for remark, names in remarked.items() if names
    ]
    if not features and "label" in roles:
        reasons = " ".join(finding.text for finding in findings)
        raise InputError(
            f"No column is left to learn from; of those with a role, only --amount is a feature. {reasons}".strip()
        )
    return features, findings
