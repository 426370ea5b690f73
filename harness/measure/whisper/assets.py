"""openai-whisper's tokenizer and mel filters, without its package, whose import loads numba."""

import runpy
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

_ENGLISH_ONLY_VOCABULARY = 51864
_TOKENS_BESIDE_LANGUAGES = 51765


def tokenizer(vocabulary: int, language: str) -> Any:
    """The tokenizer of a model with this many tokens. An unknown language is a ValueError."""
    multilingual = vocabulary > _ENGLISH_ONLY_VOCABULARY
    if not multilingual and language != "en":
        raise ValueError("it knows English alone")
    languages = vocabulary - _TOKENS_BESIDE_LANGUAGES - multilingual
    made = _tokenizer_module()["get_tokenizer"](
        multilingual, num_languages=languages, language=language
    )
    # Text never stands for a special token here, and their pattern takes 0.2 s to compile.
    made.encoding.encode = made.encoding.encode_ordinary
    return made


@cache
def mel_filters(bands: int) -> np.ndarray:
    with np.load(_package() / "assets" / "mel_filters.npz") as file:
        filters: np.ndarray = file[f"mel_{bands}"]
    return filters


@cache
def _tokenizer_module() -> dict[str, Any]:
    return runpy.run_path(str(_package() / "tokenizer.py"))


def _package() -> Path:
    spec = find_spec("whisper")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("openai-whisper is not installed", name="whisper")
    return Path(spec.origin).parent
