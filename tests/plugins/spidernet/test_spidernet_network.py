import pytest
import torch

from harness_plugins.spidernet.layers import Dropout
from harness_plugins.spidernet.network import CHANNELS, SpiderNet
from harness_plugins.spidernet.rivals import CNN, DenseNet, FDenseNet
from tests.plugins.spidernet.plain_spidernet import PlainSpiderNet


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize(
    ("width", "kernel", "blocks"), [(1, 5, 6), (2, 3, 6), (29, 5, 6), (32, 7, 6), (13, 1, 6), (131, 5, 8)]
)
def test_outputs_and_gradients_equal_those_of_plain_conv1d(width, kernel, blocks):
    ours = SpiderNet(width, kernel=kernel, blocks=blocks, dropout=0).double()
    for block in ours.blocks:
        block.dropout.share = 0
    plain = PlainSpiderNet(CHANNELS[blocks], kernel=kernel, dropout=False).double().take_weights(ours)
    for block in plain.blocks:
        block[2].momentum = None
    rows, direction = torch.randn(16, width).double().requires_grad_(), torch.randn(16).double()

    def output_and_gradients(network):
        output = network(rows)
        return output, torch.autograd.grad(output @ direction, [rows, *network.parameters()])

    (output, gradients), (expected_output, expected_gradients) = map(output_and_gradients, (ours, plain))

    torch.testing.assert_close(output, expected_output)
    for gradient, expected in zip(gradients, expected_gradients, strict=True):
        if gradient.dim() == 3:
            idle = (kernel - gradient.shape[1]) // 2
            gradient = torch.nn.functional.pad(gradient.mT, (idle, idle))
        torch.testing.assert_close(gradient, expected)
    torch.testing.assert_close(ours.eval()(rows), plain.eval()(rows))


@pytest.mark.parametrize("blocks", [6, 8])
def test_each_block_receives_every_earlier_block_pooled_once_per_step_between_them(blocks):
    network, received, given = SpiderNet(150, blocks=blocks), [], []

    def record(_, inputs, output):
        received.append(inputs[0].permute(2, 1, 0))
        given.append(output.permute(2, 1, 0))

    for block in network.blocks:
        block.register_forward_hook(record)
    network(torch.randn(4, 150))

    assert len(received) == blocks
    for j in range(1, blocks):
        pooled = [torch.nn.functional.max_pool1d(given[i], 2 ** (j - i), ceil_mode=True) for i in range(j)]
        assert torch.equal(received[j], torch.cat(pooled, dim=1))


@pytest.mark.parametrize("share", [0.081, 0.256, 0.9])
def test_dropout_drops_its_share_everywhere_and_keeps_the_mean(share):
    dropout, ones = Dropout(share), torch.ones(50_001, 4)
    kept = dropout(ones)
    assert (kept == 0).float().mean(dim=0).tolist() == pytest.approx([share] * 4, abs=0.008)
    assert kept.mean().item() == pytest.approx(1, abs=0.03)
    assert torch.equal(dropout.eval()(ones), ones)


@pytest.mark.parametrize("rival", [CNN, DenseNet, FDenseNet])
def test_rivals_have_about_as_many_weights_as_spidernet(rival):
    def weights(architecture):
        return sum(weight.numel() for weight in architecture(30, 5, 5, 64, 0.25).parameters())

    assert weights(rival) == pytest.approx(weights(SpiderNet), rel=0.1)
