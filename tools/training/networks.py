"""The kernel's networks, in PyTorch."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn import functional

from bura_coach.engine.kernel.network import MOST_HEADS
from bura_coach.engine.networks.weights import Layers
from tools.training.examples import Examples


def _sum_rows(table: Tensor, rows: Any, offsets: Any) -> Tensor:
    rows, offsets = torch.from_numpy(rows), torch.from_numpy(offsets)
    return functional.embedding_bag(rows, table, offsets, mode="sum", include_last_offset=True)


class _SparseProduct(torch.autograd.Function):
    """`embedding_bag`, whose own backward pass is ten times slower on a CPU than its transpose."""

    @staticmethod
    def forward(context: Any, table: Tensor, examples: Examples) -> Tensor:
        ones = np.ones(len(examples.features), np.int8)
        shape = len(examples.targets), len(table)
        context.by_feature = csr_array((ones, examples.features, examples.offsets), shape).tocsc()
        return _sum_rows(table.detach(), examples.features, examples.offsets)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        by_feature = context.by_feature
        return _sum_rows(gradient.contiguous(), by_feature.indices, by_feature.indptr), None


class Network(torch.nn.Module):
    def __init__(self, layers: Layers, units: tuple[float, ...] = (1,) * MOST_HEADS) -> None:
        """A head learns in its own `units`, so that small outputs still shape the hidden layers."""
        super().__init__()
        self._units = np.array(units, np.float32)
        layers = layers._replace(
            heads=layers.heads / self._units, head_biases=layers.head_biases / self._units
        )
        self.first, self.second, self.second_biases, self.heads, self.head_biases = (
            torch.nn.Parameter(torch.tensor(values)) for values in layers
        )

    def first_layer(self, examples: Examples) -> Tensor:
        product: Callable[[Tensor, Examples], Tensor] = _SparseProduct.apply
        return product(self.first, examples)

    def forward(self, first_layer: Tensor) -> Tensor:
        """Each head, in its units."""
        second = torch.addmm(self.second_biases, first_layer.relu(), self.second).relu_()
        return torch.addmm(self.head_biases, second, self.heads)

    def layers(self) -> Layers:
        first, second, biases, heads, head_biases = (p.detach().numpy() for p in self.parameters())
        return Layers(first, second, biases, heads * self._units, head_biases * self._units)


def widened(layers: Layers, name: str, width: int, rng: np.random.Generator) -> Layers:
    """The same function, with units added up to `width`. Units that were unused start afresh."""
    wide, old_width = Layers.zeros(name, max(width, len(layers.second))), len(layers.second)
    wide.first[:, :old_width], wide.second[:old_width] = layers.first, layers.second
    wide = wide._replace(second_biases=layers.second_biases, heads=layers.heads)
    new_first, new_second = ~wide.second.any(axis=1), ~wide.heads.any(axis=1)
    wide.first[:, new_first] = rng.normal(0, 0.05, wide.first[:, new_first].shape)
    wide.second[:, new_second] = rng.normal(0, width**-0.5, wide.second[:, new_second].shape)
    return wide._replace(head_biases=layers.head_biases)
