"""One training step of SpiderNet, beside the same network on `nn.Conv1d`. Both use the same fused Adam."""

import time

import pytest
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from harness_plugins.shared.training import adam_descent
from harness_plugins.spidernet.network import SpiderNet
from tests.plugins.spidernet.plain_spidernet import PlainSpiderNet


@pytest.mark.benchmark(timer=time.process_time, warmup=True, warmup_iterations=5, max_time=0.5)
@pytest.mark.parametrize("layers", ["ours", "conv1d"])
@pytest.mark.parametrize(("batch", "width"), [(128, 29), (512, 29), (128, 136), (128, 500)])
def test_training_step(benchmark, layers, batch, width):
    benchmark.group = f"SpiderNet step, {batch} rows of {width} columns"
    torch.set_num_threads(1)
    torch.manual_seed(0)
    network = SpiderNet(width)
    if layers == "conv1d":
        network = PlainSpiderNet().take_weights(network)
    rows, labels = torch.randn(batch, width), (torch.rand(batch) < 0.05).float()
    descend = adam_descent(list(network.parameters()), l2=0, decay=0)

    benchmark(lambda: descend(binary_cross_entropy_with_logits(network(rows), labels), 1e-4))
