"""Speaks with a Style-Bert-VITS2 model for the `command` engine's `keep_alive` mode.

Run it with the Python of Style-Bert-VITS2's own environment: WORKER WEIGHTS DEVICE
"""

import json
import sys
import wave
from pathlib import Path

import torch
from style_bert_vits2.constants import Languages
from style_bert_vits2.nlp import bert_models
from style_bert_vits2.tts_model import TTSModel

BERT = "ku-nlp/deberta-v2-large-japanese-char-wwm"

weights, device = Path(sys.argv[1]), sys.argv[2]
bert_models.load_model(Languages.JP, BERT)
bert_models.load_tokenizer(Languages.JP, BERT)
model = TTSModel(
    weights, weights.with_name("config.json"), weights.with_name("style_vectors.npy"), device
)

for line in sys.stdin:
    request = json.loads(line)
    if request["seed"] is not None:
        torch.manual_seed(request["seed"])
    try:
        rate, samples = model.infer(text=request["text"], style=request["style"])
    except Exception as error:
        print(json.dumps({"ok": False, "error": repr(error)}), flush=True)
        continue
    with wave.open(request["output"], "wb") as file:
        file.setparams((1, 2, rate, len(samples), "NONE", ""))
        file.writeframes(samples.tobytes())
    print(json.dumps({"ok": True}), flush=True)
