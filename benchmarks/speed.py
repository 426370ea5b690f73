"""Our per-clip checks beside other recognizers: the same clips and model, in one run.

    python -m benchmarks.speed [MANIFEST] [--clips N] [--seconds LOW HIGH] [--faster-whisper]

Every contender is loaded and warmed before its clock starts. Ours runs with no cache.
"""

import argparse
import random
import resource
import tempfile
import time
from pathlib import Path

import torch

from benchmarks.common import Item, print_table, read_items
from benchmarks.synthesize import language_of, probes, say
from harness.checks import judge
from harness.limits import Limits
from harness.measure import Job, Measurer
from harness.recognition.encoder import Encoder
from harness.recognition.source import weight_files
from harness.script import Script
from harness.text import language_rules


def own_clips(count):
    voices = ["openjtalk", "en_US-ljspeech-medium", "openjtalk", "en_US-john-medium"]
    for i in range(count):
        voice = voices[i % 4]
        text = probes(language_of(voice))[i // 4 % 12]
        yield Item(str(i), say(voice, text, seed=i), Script.of(text, language_of(voice)))


def timed(transcribe, items):
    transcribe(items[:1])
    start = time.perf_counter()
    return transcribe(items), (time.perf_counter() - start) / len(items)


def ours(measurer):
    def transcribe(items):
        texts = []
        for start in range(0, len(items), 64):
            jobs = [Job(item.audio, item.script, Limits()) for item in items[start : start + 64]]
            for measured in measurer.measure(jobs):
                judge(measured, Limits())
                texts.append(measured.hearing.text)
        return texts

    return transcribe


def openai_whisper(model):
    options = {
        "temperature": 0.0,
        "condition_on_previous_text": False,
        "fp16": model.device.type == "cuda",
    }
    return lambda items: [
        model.transcribe(item.audio.for_analysis(), language=item.script.language, **options)[
            "text"
        ]
        for item in items
    ]


def faster_whisper(name, device):
    from ctranslate2.converters import TransformersConverter
    from faster_whisper import WhisperModel

    repository = weight_files(name)[0].parts[-4].removeprefix("models--").replace("--", "/")
    with tempfile.TemporaryDirectory() as folder:
        converter = TransformersConverter(
            repository, copy_files=["tokenizer.json", "preprocessor_config.json"]
        )
        converter.convert(folder, quantization="int8", force=True)
        model = WhisperModel(
            folder, device, compute_type="int8", cpu_threads=torch.get_num_threads()
        )
    options = {
        "beam_size": 1,
        "temperature": 0,
        "without_timestamps": True,
        "condition_on_previous_text": False,
    }
    return lambda items: [
        "".join(
            s.text
            for s in model.transcribe(item.audio.for_analysis(), item.script.language, **options)[0]
        )
        for item in items
    ]


def arithmetic_bound(model, encoder: Encoder, items):
    """Seconds a clip if the encoder's multiplications, and nothing else, ran at the matmul rate."""
    d, layers = model.dims.n_audio_state, model.dims.n_audio_layer
    per_frame = layers * (24 * d * d + 4 * encoder.window * d) + model.dims.n_text_layer * 4 * d * d
    frames = sum(encoder.frames(len(item.audio.for_analysis()), False) for item in items) / len(
        items
    )
    weight = model.encoder.blocks[0].mlp[0].weight
    x, start = weight.new_ones(1500, d), time.perf_counter()
    for _ in range(20):
        float((x @ weight.T)[0, 0])
    return frames * per_frame / (20 * 2 * 1500 * weight.numel() / (time.perf_counter() - start))


def same_reading(item, a, b):
    rules = language_rules(item.script.language)
    return not rules.readings(a).isdisjoint(rules.readings(b))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", nargs="?", type=Path, help="default: the checkout's voices")
    parser.add_argument("--clips", type=int, default=200)
    parser.add_argument("--seconds", type=float, nargs=2, default=(0, 4))
    parser.add_argument("--model", default="small")
    parser.add_argument("--faster-whisper", action="store_true")
    arguments = parser.parse_args()
    items = read_items(arguments.manifest) if arguments.manifest else own_clips(arguments.clips)
    items = [
        item for item in items if arguments.seconds[0] <= item.audio.seconds <= arguments.seconds[1]
    ]
    items = random.Random(0).sample(items, min(len(items), arguments.clips))
    print(
        f"{len(items)} clips of {sum(i.audio.seconds for i in items) / len(items):.1f} s on average"
    )

    measurer = Measurer(arguments.model, cache=False)
    heard, seconds = timed(ours(measurer), items)
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")
    model = measurer.recognizer.model
    bound = arithmetic_bound(model, measurer.recognizer.encoder, items)
    rows = [
        ["pytest-voices, all checks", f"{seconds:.2f}", "1", "-"],
        ["our encoder's arithmetic alone", f"{bound:.2f}", f"{bound / seconds:.2f}", "-"],
    ]
    contenders = {"openai-whisper loop": openai_whisper(model)}
    if arguments.faster_whisper:
        contenders["faster-whisper int8"] = faster_whisper(arguments.model, model.device.type)
    for name, transcribe in contenders.items():
        theirs, slower = timed(transcribe, items)
        differing = [t for t in zip(items, heard, theirs, strict=True) if not same_reading(*t)]
        for item, a, b in differing:
            print(f"{item.script.text}: ours {a!r}, {name} {b!r}", flush=True)
        rows.append(
            [
                name,
                f"{slower:.2f}",
                f"{slower / seconds:.1f}",
                f"{len(items) - len(differing)}/{len(items)}",
            ]
        )
    print_table(["Recognizer", "Seconds a clip", "Times ours", "Same reading as ours"], rows)


if __name__ == "__main__":
    main()
