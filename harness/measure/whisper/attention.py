"""Attention for sequences that are packed end to end."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.attention import SDPBackend

# cuDNN's kernel is left out. It plans each new shape, and nearly every batch has one.
KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
_CACHED_SCORES = 2**19  # about as many as stay in a core's cache


def to_device(values: np.ndarray, device: torch.device) -> Tensor:
    """The host does not wait for the GPU's queue."""
    return torch.from_numpy(values).to(device, non_blocking=True)


class Rows:
    """Sequences laid end to end, so that linear layers see no filler."""

    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        self.lengths, self.width, self.device = list(lengths), max(lengths), device
        self.filled = np.arange(self.width) < np.array(lengths)[:, None]

    @property
    def one_by_one(self) -> bool:
        """A CPU attends row by row, which needs no filler. A GPU needs one kernel for all rows."""
        return self.device.type == "cpu"

    @cached_property
    def places(self) -> tuple[Tensor, Tensor]:
        """The row and the column of each packed position."""
        row, column = to_device(np.stack(self.filled.nonzero()), self.device)
        return row, column

    def grid(self, x: Tensor) -> Tensor:
        """From position, head, channel to row, head, position, channel."""
        grid = x.new_zeros(*self.filled.shape, *x.shape[1:])
        grid[self.places] = x
        return grid.transpose(1, 2)


@dataclass(frozen=True)
class Memory:
    """What each row attends to in one layer."""

    keys: Tensor  # row, head, position, channel
    values: Tensor
    bias: Tensor  # row, head or 1, query or 1, position: added to the scores
    lengths: Sequence[int]  # each row's positions, after which the bias is -inf

    def attend(self, queries: Tensor, rows: Rows) -> Tensor:
        """Takes and returns packed position, channel."""
        queries = queries.unflatten(1, (self.keys.shape[1], -1))
        if not rows.one_by_one:
            grid = F.scaled_dot_product_attention(
                rows.grid(queries), self.keys, self.values, self.bias
            )
            return grid.transpose(1, 2)[rows.places].flatten(1)
        kernel = _in_bf16 if self.keys.dtype == torch.bfloat16 else F.scaled_dot_product_attention
        attended = [
            kernel(
                own.transpose(0, 1)[None],
                self.keys[row, None, :, :length],
                self.values[row, None, :, :length],
                self.bias[row, None, :, : len(own), :length],
            )[0].transpose(0, 1)
            for row, (own, length) in enumerate(
                zip(queries.split(rows.lengths), self.lengths, strict=True)
            )
            if len(own)
        ]
        return torch.cat(attended).flatten(1)

    def weights(self, queries: Tensor, rows: Rows, heads: Tensor) -> Tensor:
        """The attention weights of some heads: row, head, query, position."""
        grid = rows.grid(queries.unflatten(1, (self.keys.shape[1], -1))[:, heads])
        scores: Tensor = grid * grid.shape[-1] ** -0.5 @ self.keys[:, heads].mT
        return (scores + self.bias[:, heads]).float().softmax(-1)


def _in_bf16(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    """One row's attention on a CPU, where plain products are twice as fast as the fused kernel."""
    queries = (queries * queries.shape[-1] ** -0.5).to(keys)
    heads = max(1, _CACHED_SCORES // (queries.shape[2] * keys.shape[2]))
    groups = zip(
        *(x[0].contiguous().split(heads) for x in (queries, keys, values, bias)), strict=True
    )
    attended = [torch.bmm(q, k.mT).add_(b).softmax(-1) @ v for q, k, v, b in groups]
    return torch.cat(attended)[None]
