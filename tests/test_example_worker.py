"""The example worker, against a checkout with Style-Bert-VITS2's interface and no model."""

import json
from pathlib import Path

import numpy as np
import pytest

from conftest import speak

WORKER = Path(__file__).parent.parent / "examples/style_bert_vits2_worker.py"
CHECKOUT = {
    "torch.py": "from random import seed as manual_seed",
    "style_bert_vits2/constants.py": "Languages = str",
    "style_bert_vits2/nlp/japanese/user_dict.py": "compiled = []\n"
    "def update_dict(compiled_dict_path): compiled.append(compiled_dict_path)",
    "style_bert_vits2/tts_model.py": """
import array, json, random
from style_bert_vits2.nlp.japanese import user_dict

class TTSModel:
    spk2id, style2id, loaded = {"mei": 0, "ken": 1}, {"Neutral": 0}, False

    def __init__(self, model_path, config_path, style_vec_path, device):
        assert user_dict.compiled

    def infer(self, text, language, style, use_assist_text, speaker_id=0, length=1.0):
        self.loaded = self.loaded or random.random()
        print("a log line with no end", end="")
        with open("asked.json", "w") as file:
            json.dump([language, style, speaker_id, length], file)
        return 44100, array.array("h", random.randbytes(2000))
""",
}


@pytest.fixture
def voice(tmp_path):
    for name, text in CHECKOUT.items():
        (path := tmp_path / "checkout" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    command = ["python", str(WORKER), "checkout", "a.safetensors", "cpu"]
    return {"engine": "command", "keep_alive": True, "command": command, "timeout": 20}


def test_the_language_speaker_and_params_reach_the_model(tmp_path, voice):
    speak(tmp_path, language="en", params={"speaker": "ken", "length": 1.5}, **voice)
    assert json.loads((tmp_path / "asked.json").read_text()) == ["EN", "Neutral", 1, 1.5]
    assert "lenght" in speak(tmp_path, params={"lenght": 1.5}, **voice)[0]


def test_a_take_follows_its_seed_even_if_it_loads_the_model(tmp_path, voice):
    first, second = (answer.audio.samples for answer in speak(tmp_path, count=2, **voice))
    assert not np.array_equal(first, second)
    assert np.array_equal(second, speak(tmp_path, first=2, **voice)[0].audio.samples)
