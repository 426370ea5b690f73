"""Computes encoder states with the encoder that ships, at its default precision."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor

from harness.measure.phonemes.head import BLOCKS
from harness.measure.phonemes.states import head_encoder, head_input
from harness.support.devices import Precision

BATCH_CLIPS = 4

_encoder = cache(head_encoder)


@torch.no_grad()
def encoder_states(clips: Sequence[np.ndarray], precision: Precision = "auto") -> list[Tensor]:
    """The head's input for each clip of at most 30 s, in half the memory."""
    order = sorted(range(len(clips)), key=lambda index: len(clips[index]))
    states: dict[int, Tensor] = {}
    for start in range(0, len(order), BATCH_CLIPS):
        indices = order[start : start + BATCH_CLIPS]
        batch = [clips[index] for index in indices]
        inputs = map(head_input, _encoder("cpu", precision).states(batch, taps=BLOCKS), batch)
        states.update(zip(indices, (one.bfloat16() for one in inputs), strict=True))
    return [states[index] for index in range(len(clips))]
