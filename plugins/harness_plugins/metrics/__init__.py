"""The built-in metrics."""

import harness

CURVES = "harness_plugins.metrics.curves"
QUEUES = "harness_plugins.metrics.queues"
SPIDERNET = "Afanasiev, Smirnova and Kotereva, Doklady Mathematics, 2023"


@harness.hookimpl
def harness_metrics() -> list[harness.Metric]:
    return [
        harness.Metric(
            "pr_auc",
            f"{CURVES}:average_precision",
            title="PR-AUC",
            summary="Average precision",
            interval=True,
            batched=True,
            curve=f"{CURVES}:precision_by_recall",
        ),
        harness.Metric(
            "pl",
            f"{QUEUES}:prevented_loss",
            title="PL",
            summary="Prevented loss, with the queue ordered by score",
            citation=SPIDERNET,
            per_fold=False,
            in_loss=True,
            interval=True,
            batched=True,
            references=f"{QUEUES}:reference_queues",
            curve=f"{QUEUES}:loss_by_capacity",
        ),
        harness.Metric(
            "pl_by_value",
            f"{QUEUES}:prevented_loss_by_value",
            title="PL by value",
            summary="Prevented loss, with the queue ordered by probability x amount",
            needs=("amount",),
            needs_probability=True,
            per_fold=False,
            in_loss=True,
            interval=True,
            batched=True,
        ),
        harness.Metric("roc_auc", f"{CURVES}:roc_auc", title="ROC-AUC", summary="Area under the ROC curve"),
        harness.Metric(
            "max_f1",
            f"{CURVES}:max_f1",
            title="Max F1",
            summary="F1 at the threshold that is best on the test rows, and so optimistic",
        ),
        harness.Metric(
            "macro_f1",
            f"{CURVES}:macro_f1",
            title="Macro F1",
            summary="Mean F1 of both classes, flagging from a probability of `threshold` (0.5 unless given)",
            needs_probability=True,
        ),
        harness.Metric(
            "precision_at_k",
            f"{QUEUES}:precision_at_k",
            title="Precision at k",
            summary="The share of the reviewed cases that are fraud",
            per_fold=False,
        ),
        harness.Metric(
            "card_precision_at_k",
            f"{QUEUES}:card_precision_at_k",
            title="Card precision at k",
            summary="The share of the reviewed accounts that had a fraud; a caught account is not reviewed again",
            citation="Le Borgne et al., Fraud Detection Handbook, 2022",
            needs=("account",),
            per_fold=False,
        ),
        harness.Metric(
            "recall_at_fpr",
            f"{CURVES}:recall_at_fpr",
            title="Recall at FPR",
            summary="Recall while flagging at most `rate` of the legitimate rows (0.01 unless given)",
        ),
    ]
