"""Many copies of a dense network, trained side by side in batched products."""

import torch
from torch import Tensor, nn


class Stack(nn.Module):
    """Takes copy by row by column, and gives copy by row. The original is linear layers with ReLU between."""

    def __init__(self, original: nn.Module, copies: int) -> None:
        super().__init__()
        layers = [layer for layer in original.modules() if isinstance(layer, nn.Linear)]
        self.weights = nn.ParameterList(layer.weight.detach().T.repeat(copies, 1, 1) for layer in layers)
        self.biases = nn.ParameterList(layer.bias.detach().repeat(copies, 1, 1) for layer in layers)
        # Indexing a ParameterList on every step would cost as much as a small product.
        *self.hidden, self.last = zip(self.weights, self.biases, strict=True)

    def forward(self, rows: Tensor) -> Tensor:
        for weight, bias in self.hidden:
            rows = torch.baddbmm(bias, rows, weight).relu_()
        weight, bias = self.last
        return torch.baddbmm(bias, rows, weight).squeeze(2)
