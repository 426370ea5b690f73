"""Whisper's encoder with cached padding.

Whisper pads every clip to 30 s. Here the padding is encoded once. A clip computes only its own
frames and a margin, and in each layer they attend to the cached keys and values of the remaining
positions, so both encoder and decoder see the 1,500 positions that they were trained on.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from whisper.audio import HOP_LENGTH, N_FFT, N_SAMPLES_PER_TOKEN, mel_filters
from whisper.model import MultiHeadAttention, Whisper

MARGIN_FRAMES = 25
# Whisper floors its log-mel input 8 below the loudest bin. Every clip is brought to one level,
# so that all share the floor that the padding was encoded with.
MEL_PEAK = 1.5
MEL_RANGE = 8.0

KeysValues = tuple[Tensor, Tensor]


@dataclass
class Encoded:
    """What the decoder attends to, one pair of keys and values for each of its layers."""

    own: list[KeysValues]  # clip, head, frame, channel
    padding: list[KeysValues]  # head, frame, channel
    frames: Tensor  # each clip's own frames; the padding supplies the later ones

    def select(self, rows: Sequence[int]) -> "Encoded":
        if list(rows) == list(range(len(self.frames))):
            return self
        frames = self.frames[list(rows)]
        width = int(frames.max())
        own = [(k[list(rows), :, :width], v[list(rows), :, :width]) for k, v in self.own]
        return Encoded(own, self.padding, frames)

    def repeat(self, row: int, count: int, muted: bool = False) -> "Encoded":
        """One clip for `count` texts, without a copy. Muted, it leaves only the padding."""
        width = 1 if muted else int(self.frames[row])
        shape = (count, -1, -1, -1)
        own = [
            (k[row, :, :width].expand(shape), v[row, :, :width].expand(shape)) for k, v in self.own
        ]
        return Encoded(own, self.padding, self.frames.new_full((count,), 0 if muted else width))


def split_heads(x: Tensor, heads: int) -> Tensor:
    return torch.unflatten(x, -1, (heads, -1)).transpose(-2, -3)


def keys_values(attention: MultiHeadAttention, x: Tensor) -> KeysValues:
    heads = attention.n_head
    return split_heads(attention.key(x), heads), split_heads(attention.value(x), heads)


class Encoder:
    def __init__(self, model: Whisper) -> None:
        self.model = model
        self.window: int = model.dims.n_audio_ctx
        self._padding: list[KeysValues] = []
        floor = torch.full((model.dims.n_mels, 2 * self.window), MEL_PEAK - MEL_RANGE)
        states = self._states([floor], [self.window], record=True)
        self._cross_padding = [
            (k.contiguous(), v.contiguous())
            for k, v in (keys_values(block.cross_attn, states) for block in model.decoder.blocks)
        ]

    def frames(self, samples: int, full_window: bool) -> int:
        """The number of positions computed for a clip."""
        own = -(-samples // N_SAMPLES_PER_TOKEN) + MARGIN_FRAMES
        return self.window if full_window else min(own, self.window)

    def __call__(self, clips: Sequence[np.ndarray], full_window: bool = False) -> Encoded:
        """Encodes 16 kHz clips of at most 30 s. No clip's result depends on the others."""
        frames = [self.frames(len(clip), full_window) for clip in clips]
        mels = [self._log_mel(clip, n) for clip, n in zip(clips, frames, strict=True)]
        states = pad_sequence(list(self._states(mels, frames).split(frames)), batch_first=True)
        own = [
            (k.contiguous(), v.contiguous())
            for k, v in (keys_values(b.cross_attn, states) for b in self.model.decoder.blocks)
        ]
        return Encoded(own, self._cross_padding, torch.tensor(frames, device=states.device))

    def _log_mel(self, clip: np.ndarray, frames: int) -> Tensor:
        # Two frames beyond the clip's own keep the convolutions' zero padding out of its states.
        length = min(frames + 2, self.window) * N_SAMPLES_PER_TOKEN
        audio = F.pad(torch.from_numpy(clip).float(), (0, length - len(clip)))
        spectrum = torch.stft(
            audio, N_FFT, HOP_LENGTH, window=torch.hann_window(N_FFT), return_complex=True
        )
        power = mel_filters("cpu", self.model.dims.n_mels) @ spectrum[:, :-1].abs() ** 2
        mel: Tensor = power.clamp(min=1e-30).log10()
        return (mel - mel.max()).clamp(min=-MEL_RANGE) + MEL_PEAK

    def _states(self, mels: list[Tensor], frames: list[int], record: bool = False) -> Tensor:
        """The final states of all clips, end to end: the linear layers never see any filler."""
        encoder = self.model.encoder
        x = torch.cat([self._embed(mel, n) for mel, n in zip(mels, frames, strict=True)])
        for layer, block in enumerate(encoder.blocks):
            normed = block.attn_ln(x)
            q = split_heads(block.attn.query(normed), block.attn.n_head)
            k, v = keys_values(block.attn, normed)
            if record:
                self._padding.append((k.contiguous(), v.contiguous()))
            per_clip = zip(q.split(frames, 1), k.split(frames, 1), v.split(frames, 1), strict=True)
            attended = torch.cat([self._attend(layer, *qkv) for qkv in per_clip])
            x += block.attn.out(attended)
            x += block.mlp(block.mlp_ln(x))
        states: Tensor = encoder.ln_post(x)
        return states

    def _embed(self, mel: Tensor, frames: int) -> Tensor:
        encoder = self.model.encoder
        x = ((mel + 4) / 4).to(encoder.conv1.weight)
        x = F.gelu(encoder.conv2(F.gelu(encoder.conv1(x))))
        positions: Tensor = encoder.positional_embedding
        return x.T[:frames] + positions[:frames]

    def _attend(self, layer: int, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        # Lending the clip the first rows of the cache is cheaper than copying all the others.
        n = q.shape[1]
        keys, values = self._padding[layer]
        kept = keys[:, :n].clone(), values[:, :n].clone()
        try:
            keys[:, :n], values[:, :n] = k, v
            attended = F.scaled_dot_product_attention(q[None], keys[None], values[None])
        finally:
            keys[:, :n], values[:, :n] = kept
        return attended[0].transpose(0, 1).flatten(1)
