"""What a leaderboard declares about its data, its folds and its reviews."""

from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np

from harness.competition.setting import Setting, array_hash
from harness.data.dataset import TRAIN, Finding
from harness.plugin.fingerprint import digest
from harness.ranking.leaderboard import DatasetFacts, FoldFacts, ReviewFacts, SplitFacts
from harness.ranking.verdicts import FEWEST_FRAUD_UNITS

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def dataset_facts(setting: Setting) -> DatasetFacts:
    description, data = setting.description, setting.data
    return DatasetFacts(
        name=setting.name,
        rows=len(data.rows),
        positives=int(setting.splitter.labels.sum()),
        simulated=bool(description and description.simulated),
        citation=(description.citation or None) if description else None,
        checksum=digest(setting.checksum, array_hash(data.loss))[:16],
        columns=list(data.rows.features.columns),
        roles=data.roles,
    )


def split_facts(setting: Setting, fraud_units: dict[str, int]) -> SplitFacts:
    return SplitFacts(
        kind=setting.split,
        summary=split_summary(setting),
        checksum=digest([(array_hash(fold.train), array_hash(fold.test)) for fold in setting.folds])[:16],
        folds=fold_facts(setting),
        fraud_units=fraud_units,
    )


def split_summary(setting: Setting) -> str:
    options, roles = setting.options, setting.data.roles
    count = f"one hold-out of {options.test_share:.0%}" if options.test_share else f"{options.folds} folds"
    summary = {
        "stratified": f"{count}, stratified, with equal rows kept together",
        "group": f"{count}, grouped by {setting.splitter.grouped_by}",
        "time": f"{count}, forward in time",
    }.get(setting.split, f"the rows marked train and test in {setting.split.removeprefix('column:')}")
    if not setting.forward:
        return summary
    if "label_time" in roles:
        return f"{summary}, with each label known from its label time"
    return f"{summary}, assuming a label delay of {options.label_delay}"


def fold_facts(setting: Setting) -> list[FoldFacts]:
    labels, time = setting.splitter.labels, setting.data.rows.time

    def moment(seconds: float) -> str:
        return (
            f"{EPOCH + timedelta(seconds=seconds):%Y-%m-%d %H:%M}"
            if setting.data.dated
            else f"{seconds:,.0f} s"
        )

    return [
        FoldFacts(
            repeat=fold.repeat,
            fold=fold.number,
            train_rows=len(fold.train),
            train_frauds=int(labels[fold.train].sum()),
            test_rows=len(fold.test),
            test_frauds=int(labels[fold.test].sum()),
            span=None if time is None else (moment(time[fold.test].min()), moment(time[fold.test].max())),
        )
        for fold in setting.folds
    ]


def review_facts(setting: Setting, reference: dict[str, Any]) -> ReviewFacts:
    options = setting.options
    return ReviewFacts(
        k=options.k,
        every=options.review_every,
        unit=options.review_unit,
        reviews=round(reference["reviews"], 1),
        cases=reference["cases"],
        in_money=setting.data.loss is not None,
    )


def data_findings(setting: Setting) -> list[Finding]:
    data, labels = setting.data, setting.splitter.labels
    found = list(data.findings)
    if not {"account", "merchant"} & set(data.roles) and (
        repeated := len(labels) - len(np.unique(setting.equal))
    ):
        found.append(Finding(f"{repeated:,} rows have the same features as an earlier row."))
    if role := setting.splitter.grouped_by:
        found.append(
            Finding(
                f"Folds are grouped by {role}, so no test row's {role} has a past, and feature steps are not given "
                f"that role. If new rows will come from known {role}s, use --time or --split stratified."
            )
        )
    if data.loss is None:
        found.append(Finding("With no amount or loss column, PL counts cases rather than money."))
    elif lossless := np.count_nonzero((labels == 1) & ~(np.isfinite(data.loss) & (data.loss >= 0))):
        found.append(Finding(f"{lossless:,} frauds have a negative or missing loss, which counts as zero."))
    if data.marks is not None:
        labelled = np.count_nonzero((data.marks == TRAIN) & ~np.isnan(np.asarray(data.rows.label)))
        if late := labelled - len(setting.folds[0].train):
            text = f"{late:,} rows marked train are left out: their labels are not known when the test rows start."
            found.append(Finding(f"{text} See --label-delay.", headline=True))
    if data.rows.time is not None and not setting.forward:
        text = "Test rows do not follow training rows in time here, which usually flatters every entrant."
        found.append(
            Finding(text, headline="stratified" not in getattr(setting.description, "options", {}).values())
        )
    return found


def review_findings(review: ReviewFacts, fraud_units: dict[str, int]) -> list[Finding]:
    found = []
    if review.reviews >= review.cases / 2:
        share = review.reviews / review.cases
        text = f"The reviews cover {share:.0%} of the cases, so PL says little about any model. Give a smaller --k."
        found.append(Finding(text, headline=True))
    unit = min(fraud_units, key=fraud_units.__getitem__)
    if fraud_units[unit] < FEWEST_FRAUD_UNITS:
        text = f"Counted by {unit}, only {fraud_units[unit]} tested frauds are independent"
        found.append(Finding(f"{text}; a verdict needs {FEWEST_FRAUD_UNITS}.", headline=True))
    return found
