"""Reads a Hugging Face or openai-whisper checkpoint a part at a time, under OpenAI's names."""

import json
import re
from dataclasses import dataclass

import torch
from safetensors import safe_open
from torch import Tensor

from harness.measure.whisper.source import WeightFiles

_RENAMES = [
    (r"^model\.", ""),
    (r"\.layers\.", ".blocks."),
    (r"\.self_attn_layer_norm\.", ".attn_ln."),
    (r"\.encoder_attn_layer_norm\.", ".cross_attn_ln."),
    (r"\.final_layer_norm\.", ".mlp_ln."),
    (r"\.self_attn\.", ".attn."),
    (r"\.encoder_attn\.", ".cross_attn."),
    (r"\.q_proj\.", ".query."),
    (r"\.k_proj\.", ".key."),
    (r"\.v_proj\.", ".value."),
    (r"\.out_proj\.", ".out."),
    (r"\.fc1\.", ".mlp.0."),
    (r"\.fc2\.", ".mlp.2."),
    (r"^encoder\.layer_norm\.", "encoder.ln_post."),
    (r"^decoder\.layer_norm\.", "decoder.ln."),
    (r"\.embed_tokens\.", ".token_embedding."),
    (r"\.embed_positions\.weight", ".positional_embedding"),
]
# The alignment heads that openai-whisper gives its released models, as layer x heads + head. They
# are looked up by width, decoder layers and vocabulary, for a checkpoint that names none.
RELEASED_HEADS = {
    (384, 4, 51865): ("tiny", "14 18 20 21 22 23"),
    (512, 6, 51865): ("base", "25 34 35 39 41 42 44 46"),
    (768, 12, 51865): ("small", "63 69 96 100 103 104 108 115 117 125"),
    (1024, 24, 51865): ("medium", "223 244 255 257 320 372"),
    (1280, 32, 51865): (
        "large-v2",
        "212 277 331 332 333 355 356 364 371 379 391 422 423 443 449 452 465 467 473 505 521 532 "
        "555",
    ),
    (1280, 32, 51866): ("large-v3", "140 217 258 272 321 354 391 424 481 506"),
    (1280, 4, 51866): ("large-v3-turbo", "44 51 63 66 71 74"),
    (384, 4, 51864): ("tiny.en", "6 12 17 18 19 20 21 22"),
    (512, 6, 51864): ("base.en", "27 39 41 45 47"),
    (768, 12, 51864): (
        "small.en",
        "78 84 87 92 98 101 103 108 112 116 118 120 121 122 123 126 131 134 136",
    ),
    (1024, 24, 51864): (
        "medium.en",
        "180 225 236 238 244 256 260 265 284 286 295 298 303 320 323 329 334 348",
    ),
}


@dataclass(frozen=True)
class Dimensions:
    """As openai-whisper names them."""

    n_mels: int
    n_audio_ctx: int
    n_audio_state: int
    n_audio_head: int
    n_audio_layer: int
    n_vocab: int
    n_text_ctx: int
    n_text_state: int
    n_text_head: int
    n_text_layer: int


class Checkpoint:
    def __init__(self, files: WeightFiles) -> None:
        self._files = files
        self._state: dict[str, Tensor] = {}
        self._stored_names: list[dict[str, str]] = []
        if files.config is None:
            saved = torch.load(files.weights[0], map_location="cpu", weights_only=True)
            self.dims, self._state = Dimensions(**saved["dims"]), saved["model_state_dict"]
            return
        self.dims = _dimensions(json.loads(files.config.read_bytes()))
        for path in files.weights:
            with safe_open(path, "pt") as file:
                self._stored_names.append({_openai_name(name): name for name in file.keys()})  # noqa: SIM118

    def read(self, prefix: str) -> dict[str, Tensor]:
        """The tensors whose names begin with `prefix`, by the rest of their names.

        Each call maps the file anew, so its pages leave memory once those tensors are dropped.
        """
        found = {name: tensor for name, tensor in self._state.items() if name.startswith(prefix)}
        for path, names in zip(self._files.weights, self._stored_names, strict=False):
            with safe_open(path, "pt") as file:
                found |= {n: file.get_tensor(names[n]) for n in names if n.startswith(prefix)}
        return {name.removeprefix(prefix): tensor for name, tensor in found.items()}

    def alignment_heads(self) -> list[list[int]]:
        """The cross-attention heads that follow the audio, for each layer of the decoder."""
        layers, heads = self.dims.n_text_layer, self.dims.n_text_head
        path = self._files.generation_config
        named = json.loads(path.read_bytes()).get("alignment_heads") if path else None
        # A distilled model may still carry the heads of the deeper model that it came from.
        if named and all(0 <= layer < layers and 0 <= head < heads for layer, head in named):
            chosen = {layer * heads + head for layer, head in named}
        elif released := RELEASED_HEADS.get((self.dims.n_text_state, layers, self.dims.n_vocab)):
            chosen = set(map(int, released[1].split()))
        else:
            chosen = set(range(layers // 2 * heads, layers * heads))
        return [[h for h in range(heads) if layer * heads + h in chosen] for layer in range(layers)]


def _dimensions(config: dict[str, int]) -> Dimensions:
    return Dimensions(
        n_mels=config["num_mel_bins"],
        n_audio_ctx=config["max_source_positions"],
        n_audio_state=config["d_model"],
        n_audio_head=config["encoder_attention_heads"],
        n_audio_layer=config["encoder_layers"],
        n_vocab=config["vocab_size"],
        n_text_ctx=config["max_target_positions"],
        n_text_state=config["d_model"],
        n_text_head=config["decoder_attention_heads"],
        n_text_layer=config["decoder_layers"],
    )


def _openai_name(name: str) -> str:
    for pattern, replacement in _RENAMES:
        name = re.sub(pattern, replacement, name)
    return name
