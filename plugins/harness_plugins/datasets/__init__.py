"""The built-in datasets."""

import harness


@harness.hookimpl
def harness_datasets() -> list[harness.Dataset]:
    return [
        harness.Dataset(
            "creditcard",
            "harness_plugins.datasets.creditcard:load",
            summary="284,807 real card transactions over two days, with 492 frauds",
            citation="Worldline and the Machine Learning Group of the Université Libre de Bruxelles (ODbL)",
            default=False,
            options={
                "label": "Class",
                "time": "Time",
                "amount": "Amount",
                "split": "stratified",
                "label_delay": "0",
            },
        ),
        harness.Dataset(
            "simulated",
            "harness_plugins.datasets.simulated:generate",
            summary="simulated card transactions, with stolen cards and compromised and colluding merchants",
            simulated=True,
            options={
                "label": "fraud",
                "time": "time",
                "amount": "amount",
                "account": "account",
                "merchant": "merchant",
            },
        ),
        harness.Dataset(
            "partners",
            "harness_plugins.datasets.partners:generate",
            summary="simulated loans made through point-of-sale partners, a few of which turn fraudulent",
            default=False,
            simulated=True,
            options={
                "label": "fraud",
                "time": "time",
                "amount": "amount",
                "merchant": "partner",
                "loss": "preventable_loss",
                "label_delay": "90d",
                "k": "40",
                "review_every": "1w",
                "review_unit": "merchant",
            },
        ),
    ]
