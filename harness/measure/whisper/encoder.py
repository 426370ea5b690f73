"""Whisper's encoder with cached padding.

Whisper pads every clip to 30 s. Here the padding is encoded once. A clip computes only its own
frames and a margin, and in each layer they also attend to what is kept of the remaining positions,
so both encoder and decoder see the 1,500 positions that they were trained on.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from harness.measure.whisper.assets import mel_filters
from harness.measure.whisper.attention import Memory, Rows
from harness.measure.whisper.padding import Padding
from harness.measure.whisper.weights import Whisper

FFT_SAMPLES = 400
HOP_SAMPLES = 160
FRAME_SAMPLES = 2 * HOP_SAMPLES
MARGIN_FRAMES = 25
# Whisper floors its log-mel input 8 below the loudest bin. Every clip is brought to one level,
# so that all share the floor that the padding was encoded with.
MEL_PEAK = 1.5
MEL_RANGE = 8.0


@dataclass(frozen=True)
class ClipStates:
    """What the encoder computed for one clip, each as frame, channel."""

    final: Tensor
    tapped: dict[int, Tensor]  # the outputs of some blocks, by the block's index from 0


@dataclass(frozen=True)
class Encoded:
    """A batch of clips, as the decoder attends to them in each of its layers."""

    layers: list[Memory]
    padding: list[Padding]
    frames: list[int]  # each clip's own, with the margin
    clips: Sequence[ClipStates] = ()

    @property
    def states(self) -> dict[int, list[Tensor]]:
        """Each tapped block's output for each clip."""
        return {
            block: [clip.tapped[block] for clip in self.clips] for block in self.clips[0].tapped
        }

    def muted(self) -> "Encoded":
        """As many rows of silence."""
        count = len(self.frames)
        return Encoded([layer.alone(count) for layer in self.padding], self.padding, [0] * count)


class Encoder:
    def __init__(self, model: Whisper, padding: Sequence[Padding] = ()) -> None:
        """`padding` is that of an earlier encoder of this model, and spares computing it."""
        self.model = model
        self.window = model.dims.n_audio_ctx
        self.padding = list(padding)  # of the encoder's layers, and then of the decoder's
        if not self.padding:
            floor = torch.full((model.dims.n_mels, 2 * self.window), MEL_PEAK - MEL_RANGE)
            # The first pass leaves each layer's padding.
            self.for_decoder(self._encode([floor], [self.window], ()))

    def frames(self, samples: int, full_window: bool) -> int:
        """The number of positions computed for a clip."""
        own = -(-samples // FRAME_SAMPLES) + MARGIN_FRAMES
        return self.window if full_window else min(own, self.window)

    def __call__(
        self, clips: Sequence[np.ndarray], full_window: bool = False, taps: Collection[int] = ()
    ) -> Encoded:
        return self.for_decoder(self.states(clips, full_window, taps))

    def states(
        self, clips: Sequence[np.ndarray], full_window: bool = False, taps: Collection[int] = ()
    ) -> list[ClipStates]:
        """Encodes 16 kHz clips of at most 30 s. No clip's result depends on the others.

        The outputs of the blocks in `taps` are kept too.
        """
        frames = [self.frames(len(clip), full_window) for clip in clips]
        mels = [self._log_mel(clip, n) for clip, n in zip(clips, frames, strict=True)]
        return self._encode(mels, frames, taps) if clips else []

    def for_decoder(self, clips: Sequence[ClipStates]) -> Encoded:
        """Adds the keys and values of cross-attention, which are far larger than the states."""
        model, first = self.model, len(self.model.encoder_blocks)
        rows = Rows([len(clip.final) for clip in clips], model.device)
        x = torch.cat([clip.final for clip in clips])
        layers = [
            self._memory(layer, block.cross_key_value(x), model.dims.n_text_head, rows)
            for layer, block in enumerate(model.decoder_blocks, first)
        ]
        return Encoded(layers, self.padding[first:], rows.lengths, clips)

    def _log_mel(self, clip: np.ndarray, frames: int) -> Tensor:
        # Two frames beyond the clip's own keep the convolutions' zero padding out of its states.
        length = min(frames + 2, self.window) * FRAME_SAMPLES
        audio = F.pad(torch.from_numpy(clip).float(), (0, length - len(clip)))
        window = torch.hann_window(FFT_SAMPLES)
        spectrum = torch.stft(audio, FFT_SAMPLES, HOP_SAMPLES, window=window, return_complex=True)
        power = spectrum.real.square() + spectrum.imag.square()
        mel = torch.from_numpy(mel_filters(self.model.dims.n_mels)) @ power[:, :-1]
        mel = mel.clamp(min=1e-30).log10()
        return (mel - mel.max()).clamp(min=-MEL_RANGE) + MEL_PEAK

    def _encode(
        self, mels: list[Tensor], frames: list[int], taps: Collection[int]
    ) -> list[ClipStates]:
        model, rows = self.model, Rows(frames, self.model.device)
        x = torch.cat([self._embed(mel, n) for mel, n in zip(mels, frames, strict=True)])
        x = F.gelu(model.audio.conv2(x)) + model.audio.positions[rows.places[1]]
        width, states = x.shape[1], {}
        for layer, block in enumerate(model.encoder_blocks):
            projected = block.query_key_value(block.attn_ln(x))
            keys_values = projected[:, width:].to(block.attention_dtype)
            memory = self._memory(layer, keys_values, model.dims.n_audio_head, rows)
            x += block.out(memory.attend(projected[:, :width], rows))
            block.add_feed_forward(x)
            if layer in taps:
                states[layer] = x.clone().split(frames)
        return [
            ClipStates(final, {layer: tapped[row] for layer, tapped in states.items()})
            for row, final in enumerate(model.audio.ln_post(x).split(frames))
        ]

    def _memory(self, layer: int, keys_values: Tensor, heads: int, rows: Rows) -> Memory:
        keys_values = keys_values.unflatten(1, (2, heads, -1))
        if layer == len(self.padding):
            self.padding.append(Padding.of(keys_values))
        return self.padding[layer].memory(keys_values, rows)

    def _embed(self, mel: Tensor, frames: int) -> Tensor:
        """The first convolution, arranged as the input of the second."""
        weight, bias = self.model.audio.conv1
        x = ((mel.T + 4) / 4).to(weight, non_blocking=True)
        return _windows(F.gelu(F.linear(_windows(x, 1), weight, bias)), 2)[:frames]


def _windows(x: Tensor, stride: int) -> Tensor:
    """Each position with its two neighbours, which makes a convolution a linear layer."""
    return F.pad(x, (0, 0, 1, 1)).unfold(0, 3, stride).flatten(1)
