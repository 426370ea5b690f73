"""Kokoro-82M as a `python` engine: neural Japanese and English voices for the benchmarks."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download

REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"


@cache
def _model():
    tokenizer = Path(hf_hub_download(REPOSITORY, "tokenizer.json")).read_text("utf-8")
    session = onnxruntime.InferenceSession(hf_hub_download(REPOSITORY, "onnx/model.onnx"))
    return session, json.loads(tokenizer)["model"]["vocab"]


class Kokoro:
    """`vectors` is a voice file such as jf_alpha.bin, whose first letter is its language."""

    def __init__(self, vectors):
        self.vectors = np.fromfile(vectors, np.float32).reshape(-1, 1, 256)
        if Path(vectors).name.startswith("j"):
            from misaki.ja import JAG2P

            g2p = JAG2P()
            self.phonemes = lambda text: g2p(text)[0]
        else:
            from piper.phonemize_espeak import EspeakPhonemizer

            espeak = EspeakPhonemizer()
            self.phonemes = lambda text: " ".join(map("".join, espeak.phonemize("en-us", text)))

    def __call__(self, text, speed=1.0):
        session, vocabulary = _model()
        ids = [vocabulary[phoneme] for phoneme in self.phonemes(text) if phoneme in vocabulary]
        inputs = {
            "input_ids": np.array([[0, *ids, 0]]),
            "style": self.vectors[len(ids) - 1],
            "speed": np.array([speed], np.float32),
        }
        return session.run(None, inputs)[0].ravel(), 24000
