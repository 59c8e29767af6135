import itertools

import numpy as np
import pytest
import torch
from torch import nn

from harness_plugins.shared.batches import levelled_batches, levelled_share, shuffled_batches
from harness_plugins.shared.training import Schedule, by_epochs, one_cycle, train


def endless_losses(network, rows):
    while True:
        yield (network(rows) - 1).square().mean()


def test_training_follows_adam_as_published():
    network = nn.Linear(3, 1, bias=False).double()
    rows = np.random.default_rng(0).normal(size=(8, 3))
    weight, mean, square = network.weight.detach().numpy()[0].copy(), 0, 0
    for step in range(1, 7):
        gradient = 2 * rows.T @ (rows @ weight - 1) / 8 + 0.1 * weight
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        weight -= 0.01 * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)

    notes = train(
        network, endless_losses(network, torch.tensor(rows)), Schedule(8, 2, 3, lambda _: 0.01), l2=0.1
    )

    assert network.weight.detach().numpy()[0] == pytest.approx(weight)
    assert notes["steps"] == 6
    assert notes["loss"][1] < notes["loss"][0]


@pytest.mark.parametrize(("steps", "rate"), [(200, 0.01), (600, 0.001)])
def test_weight_decay_shrinks_as_much_whatever_the_steps_and_rate(steps, rate):
    network = nn.Linear(1, 1, bias=False)
    before = network.weight.item()
    train(network, endless_losses(network, torch.zeros(1, 1)), one_cycle(steps, 1, rate, shrink=0.8))
    assert network.weight.item() / before == pytest.approx(np.exp(-0.8), rel=0.02)


def test_early_stopping_waits_for_its_patience_and_restores_the_best_weights():
    network, seen = nn.Linear(2, 1), []
    validation_losses = iter([3, 1, 2, 2, 2, 0])

    def validation_loss():
        seen.append(network.weight.clone())
        return next(validation_losses)

    schedule = by_epochs(50, rows=10, batch=5, rate=0.1, patience=3)
    notes = train(
        network, endless_losses(network, torch.ones(4, 2)), schedule, validation_loss=validation_loss
    )

    assert (notes["steps"], notes["best epoch"]) == (10, 2)
    assert torch.equal(network.weight, seen[1])
    assert not torch.equal(network.weight, seen[-1])


def test_the_rate_falls_to_a_tenth_every_twenty_epochs():
    schedule = by_epochs(150, rows=1000, batch=512, rate=0.005, tenth_every=20)
    assert [schedule.rate_at(step) for step in (0, 39, 40, 80)] == pytest.approx([5e-3, 5e-3, 5e-4, 5e-5])


def test_levelling_lifts_the_real_rate_and_leaves_the_samplers_effect():
    assert levelled_share(0.002, real_rate=0.002, levelling=0.05) == pytest.approx(0.05)
    assert levelled_share(0.012, real_rate=0.002, levelling=0.05) == pytest.approx(0.0595, abs=1e-4)
    assert levelled_share(0.012, real_rate=0.002, levelling=0) == 0.012
    assert levelled_share(0.2, real_rate=0.2, levelling=0.05) == 0.2


def test_every_row_is_used_before_any_is_used_again():
    batches = shuffled_batches(np.arange(10), 4, np.random.default_rng(0))
    drawn = np.concatenate(list(itertools.islice(batches, 5)))
    assert sorted(drawn[:10]) == sorted(drawn[10:]) == list(range(10))


def test_batches_estimate_the_weighted_loss_at_the_levelled_share():
    labels, weights = np.repeat([1, 0], [4, 12]), np.concatenate([np.ones(4), np.arange(1.0, 13)])
    losses = np.random.default_rng(0).random(16)
    batches = levelled_batches(
        labels, weights, size=8, share=0.05, drawn=0.25, random=np.random.default_rng(1)
    )
    estimates = [losses[rows] @ in_loss for rows, in_loss in itertools.islice(batches, 2)]
    expected = 0.05 * losses[:4].mean() + 0.95 * np.average(losses[4:], weights=weights[4:])
    assert np.mean(estimates) == pytest.approx(expected)
