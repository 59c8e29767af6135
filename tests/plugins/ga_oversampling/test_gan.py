import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist

import harness
from harness_plugins.ga_oversampling.gan import Gan


def table(frauds=200):
    """Frauds have two columns that move together, an amount that is never negative, and a constant."""
    random = np.random.default_rng(0)
    common, noise, amount = random.normal(size=(3, 2000))
    labels = (np.arange(2000) < frauds).astype(int)
    columns = [common + 4 * labels, 3 * common + noise, np.abs(amount), np.ones(2000)]
    return np.column_stack(columns).astype(np.float32), labels


def invent(seed=0, frauds=200, preset="standard", **parameters):
    return Gan(harness.Context(seed, preset), **parameters).fit_resample(*table(frauds))[0][2000:]


@pytest.mark.parametrize(("latent", "layers"), [(100, 2), (100, 4), (120, 2), (120, 4)])
def test_rows_resemble_frauds_but_are_neither_copies_nor_one_point(latent, layers):
    frauds, made = table()[0][:200], invent(latent=latent, layers=layers)
    assert len(made) == 1000
    # Rows are clipped to the frauds' range, so a few can meet in a corner of it.
    assert len(np.unique(made, axis=0)) >= 990
    gap_between_frauds = np.median(np.sort(cdist(frauds, frauds))[:, 1])
    assert np.median(cdist(made, frauds).min(axis=1)) > gap_between_frauds / 2
    assert made.std(axis=0) == pytest.approx(frauds.std(axis=0), rel=0.3)
    assert made.mean(axis=0) == pytest.approx(frauds.mean(axis=0), abs=0.6)
    assert made[:, 2].min() >= 0
    # Only the discriminator can teach how columns move together.
    assert np.corrcoef(made[:, 0], made[:, 1])[0, 1] > 0.75


def test_the_seed_alone_decides_the_rows():
    state = torch.get_rng_state()
    first, again, other = (invent(seed, preset="quick") for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert torch.equal(state, torch.get_rng_state())


def test_too_few_frauds_is_a_reason_to_skip():
    with pytest.raises(harness.NotApplicable, match="needs 5 frauds"):
        invent(frauds=4)
