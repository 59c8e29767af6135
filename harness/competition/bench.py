"""Lays out the tested rows for the metrics: their losses, their review queues and the bootstrap draws."""

import numpy as np

from harness.competition.options import SECONDS, seconds
from harness.competition.setting import Setting, array_hash
from harness.data.dataset import HISTORY
from harness.data.folds import Fold, entities, numbered
from harness.errors import InputError
from harness.plugin.fingerprint import digest
from harness.ranking.cases import Cases
from harness.ranking.draws import Draws, draw
from harness.ranking.measuring import Bench

MOST_PERIODS = 10_000


def bench_key(setting: Setting) -> str:
    options = setting.options
    folds = [(array_hash(fold.train), array_hash(fold.test)) for fold in setting.folds]
    review = (options.k, options.review_every, options.review_unit, setting.data.dated)
    return digest(setting.checksum, array_hash(setting.data.loss), folds, review, options.seed)


def lay_out(setting: Setting) -> Bench:
    periods, units = _periods(setting), _review_units(setting)
    draws = _draws(setting)
    repeats = [[fold for fold in setting.folds if fold.repeat == n] for n in range(setting.options.repeats)]
    return Bench(
        [_cases(setting, folds, periods, units) for folds in repeats],
        [[each.take(np.concatenate([fold.test for fold in folds])) for each in draws] for folds in repeats],
    )


def _periods(setting: Setting) -> np.ndarray:
    rows, every = setting.data.rows, setting.options.review_every
    if every is None:
        return np.zeros(len(rows), np.int64)
    if rows.time is None:
        raise InputError("--review-every needs a time column. Name it with --time.")
    start = rows.time.min()
    if setting.data.dated:
        start -= start % SECONDS["d"]
    periods = numbered(((rows.time - start) // seconds(every)).astype(np.int64) + 1)
    if periods.max() >= MOST_PERIODS:
        raise InputError(f"--review-every {every} makes over {MOST_PERIODS:,} periods. Give a longer one.")
    return periods


def _review_units(setting: Setting) -> np.ndarray | None:
    unit = setting.options.review_unit
    if unit == "row":
        return None
    if (ids := getattr(setting.data.rows, unit)) is None:
        raise InputError(f"--review-unit {unit} needs its column. Name it with --{unit}.")
    return numbered(ids)


def _cases(setting: Setting, folds: list[Fold], periods: np.ndarray, units: np.ndarray | None) -> Cases:
    data, labels, k = setting.data, setting.splitter.labels, setting.options.k
    tested = np.concatenate([fold.test for fold in folds])
    fold = np.repeat(np.arange(len(folds)), [len(fold.test) for fold in folds])
    places, queue, lengths = np.unique(
        periods[tested] * len(folds) + fold, return_inverse=True, return_counts=True
    )
    waiting = lengths
    if units is not None:
        waiting = np.bincount(np.unique(queue * len(units) + units[tested]) // len(units))
    if k is None:
        # With no fraud to train on there is no training rate, and the tested rows' own stands in.
        rates = np.array([labels[each.train].mean() or labels[each.test].mean() for each in folds])
        capacity = rates[places % len(folds)] * waiting
    elif k.endswith("%"):
        capacity = float(k[:-1]) / 100 * waiting
    else:
        reviewable = ~np.isnan(np.asarray(data.rows.label)) & (data.marks is None or data.marks != HISTORY)
        capacity = float(k) * lengths / np.bincount(periods, reviewable)[places // len(folds)]
    roles = {"unit": units} | {
        name: getattr(data.rows, name) for name in ("amount", "time", "account", "merchant")
    }
    loss = (
        np.ones(len(tested)) if data.loss is None else np.nan_to_num(data.loss[tested], posinf=0).clip(min=0)
    )
    return Cases(
        scores=np.zeros(len(tested)),
        labels=labels[tested],
        weights=np.ones(len(tested)),
        loss=loss,
        fold=fold,
        queue=queue,
        capacity=np.minimum(capacity, waiting),
        draws=None,
        **{name: values[tested] for name, values in roles.items() if values is not None},
    )


def _draws(setting: Setting) -> list[Draws]:
    rows = setting.data.rows
    frauds = np.zeros(len(rows), np.int8)
    for fold in setting.folds:
        frauds[fold.test] = setting.splitter.labels[fold.test]
    named = {"account": rows.account, "merchant": rows.merchant}
    units = {name: entities(ids) for name, ids in named.items() if ids is not None}
    units = units or {"group of equal rows": setting.equal}
    return [draw(name, ids, frauds, setting.options.seed) for name, ids in units.items()]
