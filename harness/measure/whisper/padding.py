"""A summary of the silence with which Whisper pads a clip to 30 s."""

from dataclasses import dataclass

import torch
from torch import Tensor

from harness.measure.whisper.attention import Memory, Rows, to_device

CLUSTERS = 96
_ROUNDS = 6


@dataclass(frozen=True)
class Padding:
    """One layer's keys and values for a window of silence, which differ by position alone.

    Each head's are merged by k-means. A cluster weighs as much as its members that lie after a
    clip, so a clip that fills the window meets none.
    """

    centres: Tensor  # cluster, 2 (key and value), head, channel
    labels: Tensor  # head, position: its cluster

    @classmethod
    def of(cls, keys_values: Tensor) -> "Padding":
        """Takes position, 2, head, channel."""
        keys, values = keys_values.float().permute(1, 2, 0, 3).contiguous()
        centres = keys[:, torch.linspace(0, keys.shape[1] - 1, CLUSTERS).long()]
        for _ in range(_ROUNDS):
            nearness = torch.baddbmm(centres.square().sum(-1)[:, None] / -2, keys, centres.mT)
            labels = nearness.max(-1).indices
            centres = _means(keys, labels)
        both = torch.stack([centres, _means(values, labels)]).permute(2, 0, 1, 3)
        return cls(both.to(keys_values).contiguous(), labels)

    def memory(self, keys_values: Tensor, rows: Rows) -> Memory:
        """The clusters and then each row's own frames, from packed position, 2, head, channel."""
        count, (heads, window) = len(rows.lengths), self.labels.shape
        grid = keys_values.new_zeros(count, CLUSTERS + rows.width, *keys_values.shape[1:])
        grid[:, :CLUSTERS] = self.centres
        row, column = rows.places
        grid.flatten(0, 1).index_copy_(0, row * grid.shape[1] + CLUSTERS + column, keys_values)
        own = to_device(rows.filled, rows.device).float()[:, None].expand(-1, heads, -1)
        later = 1 - torch.nn.functional.pad(own, (0, window - rows.width))
        members = own.new_zeros(count, heads, CLUSTERS)
        members.scatter_add_(2, self.labels.expand(count, -1, -1), later)
        bias = torch.cat([members, own], 2).log().to(grid)[:, :, None]
        keys, values = grid.permute(2, 0, 3, 1, 4)
        return Memory(keys, values, bias, [CLUSTERS + length for length in rows.lengths])

    def alone(self, count: int) -> Memory:
        """`count` rows without any clip, which share their tensors."""
        one = self.memory(self.centres[:0], Rows([0], self.centres.device))
        keys, values, bias = (x.expand(count, -1, -1, -1) for x in (one.keys, one.values, one.bias))
        return Memory(keys, values, bias, [CLUSTERS] * count)


def _means(x: Tensor, labels: Tensor) -> Tensor:
    """As a product, since a GPU would add scattered values in another order each time."""
    members = x.new_zeros(len(x), CLUSTERS, x.shape[1]).scatter_(1, labels[:, None], 1)
    return members @ x / members.sum(-1, keepdim=True).clamp(min=1)
