"""Whisper's layers, loaded onto a device at one precision."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor

from harness.measure.whisper.arithmetic import CHUNK_ROWS, Arithmetic, Linear
from harness.measure.whisper.checkpoint import Checkpoint
from harness.measure.whisper.source import unusable, weight_files
from harness.measure.whisper.workers import in_parallel, is_out_of_memory
from harness.support.devices import Precision


@dataclass(frozen=True)
class _Part:
    """Makes layers from one part of a checkpoint."""

    tensors: dict[str, Tensor]
    arithmetic: Arithmetic

    def linear(self, *names: str) -> Linear:
        """Several layers with one input become one, with their outputs side by side."""
        weights = [self.tensors[f"{name}.weight"].flatten(1) for name in names]
        biases = [
            self.tensors.get(f"{name}.bias", weight.new_zeros(len(weight)))
            for name, weight in zip(names, weights, strict=True)
        ]
        weight = torch.cat(weights) if len(weights) > 1 else weights[0]
        return self.arithmetic.linear(weight, torch.cat(biases))

    def norm(self, name: str) -> Linear:
        weight, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        return lambda x: F.layer_norm(x, weight.shape, weight, bias)

    def tensor(self, name: str) -> Tensor:
        return self.arithmetic.tensor(self.tensors[name])


class Block:
    """Self-attention's projections and the feed-forward layers."""

    def __init__(self, part: _Part, exact_attention: bool = False) -> None:
        attention = replace(part, arithmetic=part.arithmetic.unrounded) if exact_attention else part
        self.attn_ln = part.norm("attn_ln")
        self.query_key_value = attention.linear("attn.query", "attn.key", "attn.value")
        self.out = attention.linear("attn.out")
        self.attention_dtype = attention.arithmetic.encoder_attention_dtype
        self._mlp_ln = part.norm("mlp_ln")
        self._expand, self._contract = part.linear("mlp.0"), part.linear("mlp.2")

    def add_feed_forward(self, x: Tensor) -> None:
        for rows in [x] if x.is_cuda else x.split(CHUNK_ROWS):
            rows += self._contract(F.gelu(self._expand(self._mlp_ln(rows))))


class DecoderBlock(Block):
    def __init__(self, part: _Part) -> None:
        super().__init__(part)
        self.cross_ln = part.norm("cross_attn_ln")
        self.cross_query = part.linear("cross_attn.query")
        self.cross_key_value = part.linear("cross_attn.key", "cross_attn.value")
        self.cross_out = part.linear("cross_attn.out")


class AudioLayers:
    """The encoder's layers before and after its blocks."""

    def __init__(self, part: _Part) -> None:
        self.conv1 = part.tensor("conv1.weight").flatten(1), part.tensor("conv1.bias")
        self.conv2 = part.linear("conv2")
        self.positions = part.tensor("positional_embedding")
        self.ln_post = part.norm("ln_post")


class TextLayers:
    """The decoder's layers before and after its blocks."""

    def __init__(self, part: _Part) -> None:
        embedding, arithmetic = part.tensors["token_embedding.weight"], part.arithmetic
        rounded = arithmetic.precision == "int8"
        stored = torch.float16 if rounded else arithmetic.dtype
        self.embedding = embedding.to(arithmetic.device, stored, copy=True)
        # Most of each token's vector is common to all, which softmax ignores but rounding does not.
        centred = self.embedding - embedding.mean(0).to(stored) if rounded else embedding
        self.logits = arithmetic.linear(centred)
        self.positions = part.tensor("positional_embedding")
        self.ln = part.norm("ln")


class Whisper:
    def __init__(self, checkpoint: Checkpoint, arithmetic: Arithmetic) -> None:
        self.dims, self.arithmetic, self.device = checkpoint.dims, arithmetic, arithmetic.device
        self.alignment_heads = checkpoint.alignment_heads()

        def load(layers: Callable[[_Part], object], prefix: str) -> object:
            return layers(_Part(checkpoint.read(prefix), arithmetic))

        parts: list[tuple[Callable[[_Part], object], str]] = [
            (TextLayers, "decoder."),
            (AudioLayers, "encoder."),
            # In int8, the first block's attention alone would double the encoder's error.
            (partial(Block, exact_attention=True), "encoder.blocks.0."),
            *((Block, f"encoder.blocks.{i}.") for i in range(1, self.dims.n_audio_layer)),
            *((DecoderBlock, f"decoder.blocks.{i}.") for i in range(self.dims.n_text_layer)),
        ]
        loaded = in_parallel([partial(load, *part) for part in parts], self.device)
        (self.text,) = (part for part in loaded if type(part) is TextLayers)
        (self.audio,) = (part for part in loaded if type(part) is AudioLayers)
        self.decoder_blocks = [part for part in loaded if type(part) is DecoderBlock]
        self.encoder_blocks = [part for part in loaded if type(part) is Block]


def load_whisper(source: str, device: str = "cpu", precision: Precision = "auto") -> Whisper:
    arithmetic, files = Arithmetic.choose(device, precision), weight_files(source)
    try:
        return Whisper(Checkpoint(files), arithmetic)
    except Exception as error:
        if is_out_of_memory(error):
            raise
        raise unusable(source, f"{type(error).__name__}: {error}") from error
