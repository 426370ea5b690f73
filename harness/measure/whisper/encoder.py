"""Whisper's encoder with cached padding.

Whisper pads every clip to 30 s. Here the padding is encoded once. A clip computes only its own
frames and a margin, and in each layer they also attend to what is kept of the remaining positions,
so both encoder and decoder see the 1,500 positions that they were trained on.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from whisper.audio import HOP_LENGTH, N_FFT, N_SAMPLES_PER_TOKEN, mel_filters
from whisper.model import MultiHeadAttention, Whisper

from harness.measure.whisper.attention import Memory, Padding, Rows

MARGIN_FRAMES = 25
# Whisper floors its log-mel input 8 below the loudest bin. Every clip is brought to one level,
# so that all share the floor that the padding was encoded with.
MEL_PEAK = 1.5
MEL_RANGE = 8.0


@dataclass(frozen=True)
class Encoded:
    """What the decoder attends to in each of its layers."""

    layers: list[Memory]
    silence: list[Memory]  # the same with no clip at all
    frames: list[int]  # each clip's own

    def clip(self, row: int) -> "Encoded":
        return Encoded([m.row(row) for m in self.layers], self.silence, [self.frames[row]])

    def muted(self) -> "Encoded":
        return Encoded(self.silence, self.silence, [0])


class Encoder:
    def __init__(self, model: Whisper) -> None:
        self.model = model
        self.window: int = model.dims.n_audio_ctx
        self._padding: dict[MultiHeadAttention, Padding] = {}
        floor = torch.full((model.dims.n_mels, 2 * self.window), MEL_PEAK - MEL_RANGE)
        self._encode([floor], [self.window])  # the first pass leaves each layer's padding
        self._silence = [self._padding[block.cross_attn].alone() for block in model.decoder.blocks]

    def frames(self, samples: int, full_window: bool) -> int:
        """The number of positions computed for a clip."""
        own = -(-samples // N_SAMPLES_PER_TOKEN) + MARGIN_FRAMES
        return self.window if full_window else min(own, self.window)

    def __call__(self, clips: Sequence[np.ndarray], full_window: bool = False) -> Encoded:
        """Encodes 16 kHz clips of at most 30 s. No clip's result depends on the others."""
        frames = [self.frames(len(clip), full_window) for clip in clips]
        mels = [self._log_mel(clip, n) for clip, n in zip(clips, frames, strict=True)]
        return Encoded(self._encode(mels, frames), self._silence, frames)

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

    def _encode(self, mels: list[Tensor], frames: list[int]) -> list[Memory]:
        encoder = self.model.encoder
        x = torch.cat([self._embed(mel, n) for mel, n in zip(mels, frames, strict=True)])
        rows = Rows(frames, self.model.dims.n_audio_head, x.device)
        for block in encoder.blocks:
            normed = block.attn_ln(x)
            queries = rows.grid(block.attn.query(normed))
            x += block.attn.out(rows.flat(self._memory(block.attn, normed, rows).attend(queries)))
            x += block.mlp(block.mlp_ln(x))
        states = encoder.ln_post(x)
        return [self._memory(block.cross_attn, states, rows) for block in self.model.decoder.blocks]

    def _memory(self, attention: MultiHeadAttention, x: Tensor, rows: Rows) -> Memory:
        keys, values = rows.grid(attention.key(x)), rows.grid(attention.value(x))
        if attention not in self._padding:
            self._padding[attention] = Padding(keys[0], values[0])
        return self._padding[attention].with_own(keys, values, rows.lengths)

    def _embed(self, mel: Tensor, frames: int) -> Tensor:
        encoder = self.model.encoder
        x = ((mel + 4) / 4).to(encoder.conv1.weight)
        x = F.gelu(encoder.conv2(F.gelu(encoder.conv1(x))))
        positions: Tensor = encoder.positional_embedding
        return x.T[:frames] + positions[:frames]
