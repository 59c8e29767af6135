"""SpiderNet (Afanasiev, Smirnova and Kotereva): convolutional blocks, each wired to every other."""

import torch
from torch import Tensor, nn

from harness_plugins.spidernet.layers import Block, as_sequence, halved, head, max_pool

# By the number of blocks: each one's channels as a multiple of the filters, and its dropout.
CHANNELS = {6: (1, 2, 4, 5, 6, 7), 8: (1, 2, 4, 5, 6, 7, 8, 9)}
DROPOUT = {6: (0, 0, 0, 0, 0.081, 0.256), 8: (0, 0, 0, 0, 0, 0, 0.081, 0.256)}


class SpiderNet(nn.Module):
    """Block j takes every earlier block i's output, max-pooled j - i times, joined along the channels."""

    def __init__(
        self,
        width: int,
        filters: int = 5,
        kernel: int = 5,
        hidden: int = 64,
        dropout: float = 0.25,
        blocks: int = 6,
    ) -> None:
        super().__init__()
        channels = [filters * multiple for multiple in CHANNELS[blocks]]
        self.blocks = nn.ModuleList(
            Block(sum(channels[:j]) or 1, channels[j], kernel, halved(width, j), DROPOUT[blocks][j])
            for j in range(blocks)
        )
        self.head = head(channels[-1], hidden, dropout)

    def forward(self, rows: Tensor) -> Tensor:
        first, *middle, last = self.blocks
        # Pooling all that came before once more per block gives each output its j - i poolings.
        earlier = max_pool(first(as_sequence(rows)))
        for block in middle:
            earlier = max_pool(torch.cat([earlier, block(earlier)], dim=1))
        return self.head(last(earlier).mean(dim=0).T)
