"""Loads openai-whisper's model from a Hugging Face name, a Hugging Face folder or a `.pt` file."""

import json
import re
from pathlib import Path
from typing import Any

import torch
import whisper
from safetensors import safe_open
from torch.overrides import TorchFunctionMode
from whisper.model import ModelDimensions, Whisper

from harness.measure.whisper.source import unusable, weight_files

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
# A `.pt` file does not say which heads follow the audio, so its shape names the released model.
_RELEASED = {
    (384, 4, 51865): "tiny",
    (512, 6, 51865): "base",
    (768, 12, 51865): "small",
    (1024, 24, 51865): "medium",
    (1280, 32, 51865): "large-v2",
    (1280, 32, 51866): "large-v3",
    (1280, 4, 51866): "large-v3-turbo",
    (384, 4, 51864): "tiny.en",
    (512, 6, 51864): "base.en",
    (768, 12, 51864): "small.en",
    (1024, 24, 51864): "medium.en",
}


def load_whisper(source: str, device: str = "cpu") -> Whisper:
    """Returns the model on `device`: fp16 on CUDA, fp32 elsewhere."""
    dtype = torch.float16 if device.startswith("cuda") else torch.float32
    files = weight_files(source)
    try:
        if len(files) == 1:
            checkpoint = torch.load(files[0], map_location="cpu", weights_only=True)
            dims, state = ModelDimensions(**checkpoint["dims"]), checkpoint["model_state_dict"]
        else:
            dims, state = _read_hugging_face(*files)
        model = _empty_model(dims)
        model.load_state_dict({k: v.to(device, dtype) for k, v in state.items()}, assign=True)
    except Exception as error:
        raise unusable(source, f"{type(error).__name__}: {error}") from error
    for module in model.modules():
        if isinstance(module, torch.nn.LayerNorm):
            module.float()  # openai-whisper normalises in fp32 whatever the model's precision
    return model.to(device).eval().requires_grad_(False)


class _Uninitialised(TorchFunctionMode):
    """Spares drawing random weights only to overwrite them."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(func, "__module__", None) == "torch.nn.init":
            return None
        return func(*args, **kwargs or {})


def _empty_model(dims: ModelDimensions) -> Whisper:
    with _Uninitialised():
        model = Whisper(dims)
    if name := _RELEASED.get((dims.n_text_state, dims.n_text_layer, dims.n_vocab)):
        model.set_alignment_heads(whisper._ALIGNMENT_HEADS[name])
    return model


def _read_hugging_face(
    config_file: Path, weights_file: Path
) -> tuple[ModelDimensions, dict[str, torch.Tensor]]:
    config = json.loads(config_file.read_text("utf-8"))
    dims = ModelDimensions(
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
    with safe_open(weights_file, "pt") as weights:
        keys = set(weights.keys()) - {"proj_out.weight"}  # tied to the token embedding
        return dims, {_openai_key(key): weights.get_tensor(key) for key in keys}


def _openai_key(key: str) -> str:
    for pattern, replacement in _RENAMES:
        key = re.sub(pattern, replacement, key)
    return key
