"""Leaderboards made from the value classes, with invented figures."""

import random

from harness.ranking.leaderboard import (
    DatasetFacts,
    FoldFacts,
    Leaderboard,
    Measure,
    MetricFacts,
    ReviewFacts,
    SplitFacts,
    Standing,
)

LIGHTGBM, FOREST, INCUMBENT = "raw/none/lightgbm", "raw/none/random-forest", "raw/none/incumbent"
MARGIN = 0.02
PL_PER_PR_AUC = 50_000
SAMPLERS = ["none", "undersample", "oversample", "smote", "borderline-smote", "svm-smote", "kmeans-smote"]
SAMPLERS += ["adasyn", "gan", "ga-mix"]
MODELS = ["lightgbm", "random-forest", "logistic", "dnn", "spidernet", "cnn", "densenet", "f-densenet"]
OTHER_METRICS = {"roc_auc": "ROC-AUC", "max_f1": "Max F1", "macro_f1": "Macro F1", "at_k": "Precision at k"}


def board(results, *, few_frauds=False, controls=(), extras=None, **fields):
    """`results` gives each entrant's PR-AUC, or its status and reason; `extras`, more fields by entrant."""
    values = {name: value for name, value in results.items() if isinstance(value, float)}
    baselines = [name for name in results if name in (LIGHTGBM, FOREST, INCUMBENT)]
    stronger = max((name for name in baselines if name in values), key=values.get, default=None)

    def measure(name, scale):
        value, found = values[name], {"verdict": "no verdict"}
        if name in baselines or name in controls:
            found = {"verdict": "baseline" if name in baselines else "control"}
        elif stronger:
            gain = value - values[stronger]
            found |= {"difference": gain * scale, "margin": MARGIN * scale}
            if not few_frauds:
                clear = "better" if gain > 0 else "worse"
                found["verdict"] = clear if abs(gain) > MARGIN else "no clear difference"
        return Measure(value=value * scale, low=(value - 0.03) * scale, high=(value + 0.025) * scale, **found)

    def standing(name):
        known = dict(zip(("features", "sampler", "model"), name.split("/", 2), strict=True))
        known |= {"id": name, "baseline": name in baselines, **(extras or {}).get(name, {})}
        if name not in values:
            return Standing(**known, status=results[name][0], reason=results[name][1])
        metrics = {"pr_auc": measure(name, 1)}
        metrics |= dict.fromkeys(("pl", "pl_by_value"), measure(name, PL_PER_PR_AUC))
        metrics |= dict.fromkeys(OTHER_METRICS, Measure(value=values[name]))
        if control := known.pop("control", None):
            metrics["pr_auc"] = metrics["pr_auc"].model_copy(update={"control": control})
        return Standing(**known, status="ok", metrics=metrics)

    def facts(title, in_loss=False, **more):
        summary = f"What {title} measures"
        return MetricFacts(
            title=title, summary=summary, higher_is_better=True, in_loss=in_loss, baseline=stronger, **more
        )

    fold = FoldFacts(repeat=0, fold=0, train_rows=80_000, train_frauds=400, test_rows=20_000, test_frauds=100)
    defaults = {
        "name": "cards",
        "competition": "c0",
        "preset": "standard",
        "seed": 0,
        "repeats": 1,
        "dataset": dataset(),
        "split": SplitFacts(
            kind="stratified", summary="5 folds", checksum="f0", folds=[fold], fraud_units={"row": 500}
        ),
        "review": ReviewFacts(unit="row", reviews=500, cases=100_000, in_money=True),
        "metrics": {
            "pr_auc": facts("PR-AUC"),
            "pl": facts("PL", True, references={"perfect queue": 60_000, "random queue": 300}),
            "pl_by_value": facts("PL by value", True),
            **{name: facts(title) for name, title in OTHER_METRICS.items()},
        },
        "warnings": [],
        "findings": [],
        "versions": {"fraud-harness": "0.1.0"},
        "entrants": [standing(name) for name in sorted(results, key=lambda name: -values.get(name, -1))],
    }
    return Leaderboard(**defaults | fields)


def dataset(**fields):
    defaults = {"name": "cards.csv", "rows": 100_000, "positives": 500, "checksum": "d0"}
    return DatasetFacts(**defaults | {"columns": ["amount"], "roles": {"label": ["fraud"]}} | fields)


def curves(value):
    recalls = [step / 100 for step in range(1, 101)]
    reviews = [50, 125, 250, 500, 1000, 2000]
    return {
        "pr_auc": {"Recall": recalls, "Precision": [1 - each ** (value / (1 - value)) for each in recalls]},
        "pl": {"Reviews": reviews, "PL": [value * 60_000 * each / (each + 100) for each in reviews]},
    }


def large_board(seed=0):
    """80 entrants in a grid and five beside it, with all that a run attaches to them."""
    chance = random.Random(seed)
    results = {
        f"raw/{sampler}/{model}": round(0.86 - 0.012 * place - chance.expovariate(50), 6)
        for sampler in SAMPLERS
        for place, model in enumerate(MODELS)
    }
    results |= {LIGHTGBM: 0.846, FOREST: 0.83, "raw/none/auto": 0.871, "raw/none/stock-lightgbm": 0.17}
    results |= {"semantic/none/lightgbm": 0.85, "raw/gan/cnn": ("timeout", "stopped at the limit of 60 s")}
    results |= {f"history/none/{model}": ("skipped", "history needs --account") for model in MODELS[:2]}
    ranked = sorted((name for name in results if isinstance(results[name], float)), key=results.get)[::-1]
    notes = {
        "model": {"steps": 500, "loss": [0.3 / step**0.5 for step in range(1, 41)]},
        "importance": {f"V{place}": 0.3 / place for place in range(1, 16)},
    }
    mix = {"mix, in %": {f"smote:k={k}": 3 * k for k in range(22)}, "best fitness": [0.7, 0.74, 0.75, 0.75]}
    extras = {
        name: {
            "seconds": 10 ** chance.uniform(0, 2.3),
            "rows": {"legitimate": [79_600], "fraud": [2400], "new": [2000]},
            "notes": notes | ({"sampler": mix} if "ga-mix" in name else {}),
            "curves": curves(results[name]) if place < 5 or name in (LIGHTGBM, FOREST) else {},
        }
        for place, name in enumerate(ranked)
    }
    return board(results, extras=extras)


def board_saying(text):
    """`text` in every place that a user's data, options or plugins can fill."""
    entrant = f"raw/smote/a{text}"
    notes = {
        "model": {text: text, f"{text} curve": [1, 2], f"{text} bars": {text: 1}},
        f"step {text}": {text: 1},
        "importance": {text: 1.0},
    }
    drawn = {"pr_auc": {f"x {text}": [0, 1], f"y {text}": [1, 0]}}
    results = {entrant: 0.9, LIGHTGBM: 0.8, FOREST: 0.7, "raw/smote/lightgbm": 0.6}
    return board(
        results | {"raw/none/broken": ("failed", text), "raw/none/idle": ("skipped", text)},
        extras={entrant: {"notes": notes, "curves": drawn, "seconds": 1.0}},
        description=text,
        dataset=dataset(name=text, columns=[text], roles={"label": [text]}, citation=text),
        warnings=[text],
        findings=[text],
        summaries={text: [entrant, LIGHTGBM]},
        published={text: {text: text}},
        versions={text: text},
    )
