"""The networks that the SpiderNet paper compares with. At 30 columns each has about as many weights as it."""

import torch
from torch import Tensor, nn

from harness_plugins.spidernet.layers import Block, Dropout, as_sequence, halved, head, max_pool

JOIN_DROPOUT = 0.05


class CNN(nn.Module):
    """Four blocks in a chain, with pooling between them."""

    def __init__(self, width: int, filters: int, kernel: int, hidden: int, dropout: float) -> None:
        super().__init__()
        channels = [1, filters, 2 * filters, 4 * filters, 8 * filters]
        self.blocks = nn.ModuleList(
            Block(channels[j], channels[j + 1], kernel, halved(width, j)) for j in range(4)
        )
        self.head = head(channels[-1] * halved(width, 3), hidden, dropout)

    def forward(self, rows: Tensor) -> Tensor:
        first, *later = self.blocks
        sequence = first(as_sequence(rows))
        for block in later:
            sequence = block(max_pool(sequence))
        return self.head(sequence.flatten(0, 1).T)


class DenseBlock(nn.Module):
    """Two layers, each of which adds `growth` channels to all that came before; then pooling."""

    def __init__(self, inputs: int, growth: int, kernel: int, length: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            [Block(inputs, growth, kernel, length), Block(inputs + growth, growth, kernel, length)]
        )
        self.dropout = Dropout(dropout)
        self.outputs = inputs + 2 * growth

    def forward(self, sequence: Tensor) -> Tensor:
        first, second = self.layers
        sequence = torch.cat([sequence, first(sequence)], dim=1)
        return self.dropout(max_pool(torch.cat([sequence, second(self.dropout(sequence))], dim=1)))


class DenseNet(nn.Module):
    """A first convolution, then two dense blocks with a narrowing transition between them."""

    def __init__(self, width: int, filters: int, kernel: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.stem = Block(1, 2 * filters, kernel, width)
        first = DenseBlock(2 * filters, filters, kernel, halved(width))
        transition = Block(first.outputs, 3 * filters, 1, halved(width, 2))
        second = DenseBlock(3 * filters, 3 * filters, kernel, halved(width, 2))
        self.body = nn.Sequential(first, transition, second)
        self.head = head(second.outputs * halved(width, 3), hidden, dropout)

    def forward(self, rows: Tensor) -> Tensor:
        return self.head(self.body(max_pool(self.stem(as_sequence(rows)))).flatten(0, 1).T)


class FDenseNet(nn.Module):
    """Two dense blocks and no transition, with dropout after each concatenation."""

    def __init__(self, width: int, filters: int, kernel: int, hidden: int, dropout: float) -> None:
        super().__init__()
        first = DenseBlock(1, filters, kernel, width, JOIN_DROPOUT)
        second = DenseBlock(first.outputs, 2 * filters, kernel, halved(width), JOIN_DROPOUT)
        self.body = nn.Sequential(first, second)
        self.head = head(second.outputs * halved(width, 2), hidden, dropout)

    def forward(self, rows: Tensor) -> Tensor:
        return self.head(self.body(as_sequence(rows)).flatten(0, 1).T)
