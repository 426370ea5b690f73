"""Attention over a clip's own frames and a summary of the padding that would follow them."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

CLUSTERS = 96
_ROUNDS = 6


class Rows:
    """Sequences laid end to end, so that linear layers see no filler, and their grid by head."""

    def __init__(self, lengths: Sequence[int], heads: int, device: torch.device) -> None:
        self.lengths, self._heads = torch.tensor(lengths, device=device), heads
        self.filled = torch.arange(max(lengths), device=device) < self.lengths[:, None]
        self.row, self.column = self.filled.nonzero(as_tuple=True)

    def by_head(self, x: Tensor) -> Tensor:
        return torch.unflatten(x, -1, (self._heads, -1))

    def grid(self, x: Tensor) -> Tensor:
        """From position, channel to row, head, position, channel."""
        grid = x.new_zeros(*self.filled.shape, x.shape[-1])
        grid[self.row, self.column] = x
        return self.by_head(grid).transpose(1, 2)

    def flat(self, grid: Tensor) -> Tensor:
        return grid[self.row, :, self.column].flatten(1)


@dataclass(frozen=True)
class Memory:
    """What one layer attends to: the padding's clusters, and then each row's own frames."""

    keys: Tensor  # row, head, position, channel
    values: Tensor
    bias: Tensor  # row, head, 1, position: the log of how many frames each stands for

    def attend(self, queries: Tensor) -> Tensor:
        """A memory of one row serves any number of rows, without a copy."""
        shape = (len(queries), -1, -1, -1)
        keys, values, bias = (x.expand(shape) for x in (self.keys, self.values, self.bias))
        return F.scaled_dot_product_attention(queries, keys, values, bias)

    def own_weights(self, queries: Tensor, heads: Tensor) -> Tensor:
        scores: Tensor = queries[:, heads] * queries.shape[-1] ** -0.5 @ self.keys[:, heads].mT
        return (scores + self.bias[:, heads]).float().softmax(-1)[..., CLUSTERS:]

    def row(self, index: int) -> "Memory":
        return Memory(self.keys[index, None], self.values[index, None], self.bias[index, None])


class Padding:
    """One layer's keys and values for a window of silence, which differ by position alone.

    Each head's are merged by k-means. A cluster weighs as much as its members that lie after a
    clip, so a clip that fills the window meets none.
    """

    def __init__(self, keys: Tensor, values: Tensor) -> None:
        """Takes head, position, channel."""
        points = keys.float()
        centres = points[:, torch.linspace(0, points.shape[1] - 1, CLUSTERS).long()]
        for _ in range(_ROUNDS):
            nearness = torch.baddbmm(centres.square().sum(-1)[:, None] / -2, points, centres.mT)
            self._labels = nearness.max(-1).indices
            centres = self._means(points)
        self._keys, self._values = centres.to(keys), self._means(values.float()).to(values)

    def _counts(self, weights: Tensor) -> Tensor:
        """The sum of each row's weights by cluster: row, head, cluster."""
        labels = self._labels.expand(len(weights), -1, -1)
        counts = weights.new_zeros(*labels.shape[:2], CLUSTERS)
        return counts.scatter_add(2, labels, weights[:, None].expand_as(labels))

    def _means(self, x: Tensor) -> Tensor:
        members = x.new_zeros(len(x), CLUSTERS, x.shape[1]).scatter(1, self._labels[:, None], 1)
        return members @ x / members.sum(-1, keepdim=True).clamp(min=1)

    def with_own(self, keys: Tensor, values: Tensor, frames: Tensor) -> Memory:
        """`keys` and `values` are grids whose rows have this many `frames` each."""
        rows, heads, width, _ = keys.shape
        later = torch.arange(self._labels.shape[1], device=keys.device) >= frames[:, None]
        own = ~later[:, None, :width].expand(-1, heads, -1)
        return Memory(
            torch.cat([self._keys.expand(rows, -1, -1, -1), keys], 2),
            torch.cat([self._values.expand(rows, -1, -1, -1), values], 2),
            torch.cat([self._counts(later.float()), own], 2).log().to(keys)[:, :, None],
        )

    def alone(self) -> Memory:
        keys, values = self._keys[None, :, :0], self._values[None, :, :0]
        return self.with_own(keys, values, self._labels.new_zeros(1))
