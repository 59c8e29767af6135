"""SpiderNet on torch's own layers, written straight from the paper, to compare the product's with."""

import torch
from torch import nn
from torch.nn.functional import max_pool1d, pad


class PlainSpiderNet(nn.Module):
    def __init__(self, multiples=(1, 2, 4, 5, 6, 7), filters=5, kernel=5, hidden=64, dropout=True):
        super().__init__()
        channels = [filters * multiple for multiple in multiples]
        shares = [0] * (len(channels) - 2) + [0.081, 0.256]
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.Dropout(shares[j] * dropout),
                nn.Conv1d(sum(channels[:j]) or 1, channels[j], kernel, padding="same", bias=False),
                nn.BatchNorm1d(channels[j]),
                nn.ReLU(),
            )
            for j in range(len(channels))
        )
        self.head = nn.Sequential(
            *(nn.Linear(channels[-1], hidden), nn.ReLU(), nn.Dropout(0.25 * dropout)),
            *(nn.Linear(hidden, hidden), nn.ReLU(), nn.Dropout(0.25 * dropout)),
            nn.Linear(hidden, 1),
        )

    def forward(self, rows):
        earlier = []
        for block in self.blocks:
            output = block(torch.cat(earlier, dim=1) if earlier else rows.unsqueeze(1))
            if block is self.blocks[-1]:
                return self.head(output.mean(dim=2)).squeeze(1)
            earlier = [max_pool1d(each, 2, ceil_mode=True) for each in [*earlier, output]]

    def take_weights(self, spidernet):
        """Taps that only ever meet padding, which the product leaves out, get a weight that would show."""
        self.head.load_state_dict(spidernet.head.state_dict())
        for (_, convolution, norm, _), block in zip(self.blocks, spidernet.blocks, strict=True):
            norm.load_state_dict(block.norm.state_dict())
            idle = (convolution.kernel_size[0] - block.weight.shape[1]) // 2
            convolution.weight.data = pad(block.weight.data.mT, (idle, idle), value=9.0).contiguous()
        return self
