"""Speaks with one Style-Bert-VITS2 checkpoint, for the `command` engine's `keep_alive` mode.

Run it with the Python of Style-Bert-VITS2's own environment. A voice's `params` may hold `speaker`
and any argument of `TTSModel.infer`, such as `length` or `style_weight`.
"""

import argparse
import json
import sys
import wave
from pathlib import Path

LANGUAGES = {"ja": "JP", "en": "EN", "zh": "ZH"}
# The keys that every request has. Any other key comes from `params`.
REQUEST_KEYS = "voice style probe text language take seed caption reference output".split()  # noqa: SIM905

warmed_up = set()  # the languages that have been spoken


def load_model(checkout: Path, weights: Path, device: str):
    sys.path.insert(0, str(checkout.resolve()))  # its installer does not install the package
    from style_bert_vits2.nlp.japanese.user_dict import update_dict
    from style_bert_vits2.tts_model import TTSModel

    # The server applies the user's dictionary too. The worker compiles it to a file of its own,
    # since Windows cannot replace the one that a running server or editor has open.
    update_dict(compiled_dict_path=checkout.resolve() / "dict_data" / f"{weights.parent.name}.dic")
    config, vectors = weights.with_name("config.json"), weights.with_name("style_vectors.npy")
    return TTSModel(weights, config, vectors, device)


def speak(model, request: dict) -> None:
    import torch
    from style_bert_vits2.constants import Languages

    params = {key: value for key, value in request.items() if key not in REQUEST_KEYS}
    if "speaker" in params:
        params["speaker_id"] = model.spk2id[params.pop("speaker")]
    styles = {name.lower(): name for name in model.style2id}
    style = request["style"]
    arguments = {
        "text": request["text"],
        "language": Languages(LANGUAGES[request["language"]]),
        "style": style if style in model.style2id else styles[style.lower()],
        "use_assist_text": "assist_text" in params,
    }
    # Networks load on first use and draw random numbers, which must not follow the seeding.
    if arguments["language"] not in warmed_up:
        model.infer(**arguments | params)
        warmed_up.add(arguments["language"])
    if request["seed"] is not None:
        torch.manual_seed(request["seed"])
    rate, samples = model.infer(**arguments | params)
    with wave.open(request["output"], "wb") as file:
        file.setparams((1, 2, rate, len(samples), "NONE", ""))
        file.writeframes(samples.tobytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="Style-Bert-VITS2's folder")
    parser.add_argument(
        "weights", type=Path, help="with config.json and style_vectors.npy beside it"
    )
    parser.add_argument("device", help="cpu or cuda:N")
    model = load_model(**vars(parser.parse_args()))
    for line in sys.stdin:
        try:
            speak(model, json.loads(line))
            reply = {"ok": True}
        except Exception as error:
            reply = {"ok": False, "error": repr(error)}
        print("\n" + json.dumps(reply), flush=True)  # on a line of its own, whatever was logged


if __name__ == "__main__":
    main()
