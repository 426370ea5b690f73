"""Synthetic voices that say exactly the kana that they are given."""

import json
import random
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from pyopenjtalk.types import NJDFeature

from harness.audio import Audio
from harness.measure.text.japanese import pyopenjtalk

KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"
KOKORO_RATE = 24_000
# jf_tebukuro and jm_kumo are in no blend, so that they can be measured as unseen voices.
TRAINING_VOICES = ("jf_alpha", "jf_gongitsune", "jf_nezumi")
TIMBRE = slice(0, 128)  # of a Kokoro voice vector; the rest is its prosody


class Kokoro:
    """`folder` holds the voice vectors, such as jf_alpha.bin."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from misaki.cutlet import Cutlet

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            hf_hub_download(KOKORO, "onnx/model.onnx"), options
        )
        tokenizer = Path(hf_hub_download(KOKORO, "tokenizer.json")).read_text("utf-8")
        self._vocabulary = json.loads(tokenizer)["model"]["vocab"]
        self._cutlet = Cutlet()
        self.voices = {
            file.stem: np.fromfile(file, np.float32).reshape(-1, 1, 256)
            for file in sorted(folder.glob("*.bin"))
        }

    def blend(self, rng: random.Random) -> np.ndarray:
        """A new voice: mostly Japanese in its prosody, with much of a foreign voice's timbre."""
        share = rng.random()
        first, second = (self.voices[rng.choice(TRAINING_VOICES)] for _ in range(2))
        japanese = share * first + (1 - share) * second
        sex = rng.choice("fmm")
        foreign = rng.choice([name for name in self.voices if name[0] != "j" and name[1] == sex])
        weights = np.full(256, rng.uniform(0, 0.6), np.float32)
        weights[TIMBRE] = rng.uniform(0, 0.9)
        return (1 - weights) * japanese + weights * self.voices[foreign][: len(japanese)]

    def say(self, nodes: list[NJDFeature], voice: np.ndarray, speed: float = 1.0) -> Audio:
        from jaconv import kata2hira
        from misaki.cutlet import Word

        kana, symbol = 6, 3  # MeCab's character types
        words = [
            Word(node["string"], kata2hira(node["pron"].replace("’", "")), kana)
            if node["mora_size"]
            else Word(node["string"], node["string"], symbol)
            for node in nodes
        ]
        written = "".join(map(str, self._cutlet._romaji_tokens(words))).strip()
        written = written.replace(" ʔ", "ʔ").replace("ʔ ", "ʔ").replace(" ː", "ː")
        ids = [self._vocabulary[symbol] for symbol in written if symbol in self._vocabulary]
        inputs = {
            "input_ids": np.array([[0, *ids, 0]]),
            "style": voice[len(ids) - 1],
            "speed": np.array([speed], np.float32),
        }
        return Audio.from_array(self._session.run(None, inputs)[0].ravel(), KOKORO_RATE)


class OpenJTalk:
    """`voice` is an .htsvoice file."""

    def __init__(self, voice: Path) -> None:
        self._engine = pyopenjtalk.HTSEngine(bytes(voice))

    def say(self, nodes: list[NJDFeature], speed: float = 1.0, half_tone: float = 0.0) -> Audio:
        self._engine.set_speed(speed)
        self._engine.add_half_tone(half_tone)
        samples = self._engine.synthesize(pyopenjtalk.make_label(nodes))
        return Audio.from_array(samples / 65536, self._engine.get_sampling_frequency())
