"""Our per-clip checks beside other recognizers: the same clips and model, in one run.

    python -m benchmarks.speed [MANIFEST] [--cases CASE ...] [--clips N]

Every contender is loaded and warmed before its clock starts. Ours runs with no cache. The probes
come from MANIFEST, or else from the checkout's voices, which also speak the long sentences.
"""

import argparse
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import torch
from ctranslate2.converters import TransformersConverter
from faster_whisper import WhisperModel

from benchmarks.common import Item, print_table, read_items
from benchmarks.synthesize import language_of, probes, say, sentences
from harness.checks import judge
from harness.checks.limits import Limits
from harness.measure.measurer import Measurer
from harness.measure.text import language_rules
from harness.measure.whisper.attention import CLUSTERS
from harness.model.script import Script
from harness.takes.judging import Job, measure_jobs

# model, whether the clips are long, and their number
CASES = {
    "small-probes": ("small", False, 200),
    "small-long": ("small", True, 20),
    "turbo-probes": ("large-v3-turbo", False, 8),
    "turbo-long": ("large-v3-turbo", True, 4),
}


def own_clips(count, long):
    voices, rng = (
        ["openjtalk", "en_GB-cori-high", "openjtalk", "en_US-john-medium"],
        random.Random(0),
    )
    for i in range(count):
        language = language_of(voice := voices[i % 4])
        text = probes(language)[i // 4 % 12]
        if long:
            chosen = rng.sample(sentences(language, "report"), 4)
            text = language_rules(language).space.join(chosen)
        yield Item(str(i), say(voice, text, seed=i), Script.of(text, language))


def choose(manifest, long, count):
    if long or not manifest:
        return list(own_clips(count, long))
    short = [item for item in read_items(manifest) if item.audio.seconds <= 4]
    return random.Random(0).sample(short, min(len(short), count))


def timed(transcribe, items):
    transcribe(items[:1])
    start = time.perf_counter()
    return transcribe(items), (time.perf_counter() - start) / len(items)


def ours(measurer):
    def transcribe(items):
        texts = []
        for start in range(0, len(items), 64):
            jobs = [Job(item.audio, item.script, Limits()) for item in items[start : start + 64]]
            for measured in measure_jobs(measurer, jobs):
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


def faster_whisper(folder, device, workers):
    """Greedy and without timestamps, with the threads divided among `workers` clips at a time."""
    threads = max(1, torch.get_num_threads() // workers)
    model = WhisperModel(
        folder, device, compute_type="int8", cpu_threads=threads, num_workers=workers
    )
    options = {
        "beam_size": 1,
        "temperature": 0,
        "without_timestamps": True,
        "condition_on_previous_text": False,
    }

    def one(item):
        segments, _ = model.transcribe(item.audio.for_analysis(), item.script.language, **options)
        return "".join(segment.text for segment in segments)

    def transcribe(items):
        with ThreadPoolExecutor(workers) as pool:
            return list(pool.map(one, items))

    return transcribe


def best_faster_whisper(name, device, items):
    threads = torch.get_num_threads()
    with tempfile.TemporaryDirectory() as folder:
        files = ["tokenizer.json", "preprocessor_config.json"]
        converter = TransformersConverter(f"openai/whisper-{name}", copy_files=files)
        converter.convert(folder, quantization="int8", force=True)
        settings = {n: faster_whisper(folder, device, n) for n in (1, threads)}
    torch.set_num_threads(threads)  # CTranslate2 sets the OpenMP count that PyTorch shares
    best = min(settings, key=lambda n: timed(settings[n], items[: max(settings)])[1])
    return f"faster-whisper int8, {best} at a time", settings[best]


def arithmetic_bound(recognizer, items):
    """Seconds a clip if our multiplications, and nothing else, ran at this machine's matmul rate.

    The decoder reads the script once as a draft and once spelled out.
    """
    dims, total = recognizer.model.dims, 0
    d = dims.n_audio_state
    for item in items:
        frames = recognizer.encoder.frames(len(item.audio.for_analysis()), False)
        attention = 4 * d * (frames + CLUSTERS)
        total += frames * (
            dims.n_audio_layer * (24 * d * d + attention) + dims.n_text_layer * 4 * d * d
        )
        decoder = recognizer.decoder(item.script.language)
        draft = len(decoder.prefix + decoder.sentence(item.script.text))
        spelled = len(language_rules(item.script.language).letters(item.script.spoken))
        total += (draft + spelled) * dims.n_text_layer * (28 * d * d + attention)
        total += draft * 2 * d * dims.n_vocab
    weight = recognizer.model.encoder.blocks[0].mlp[0].weight
    x, start = weight.new_ones(1500, d), time.perf_counter()
    for _ in range(20):
        float((x @ weight.T)[0, 0])
    return total / len(items) / (20 * 2 * 1500 * weight.numel() / (time.perf_counter() - start))


def same_reading(item, a, b):
    rules = language_rules(item.script.language)
    return not rules.readings(a).isdisjoint(rules.readings(b))


def race(measurer, contenders, items):
    heard, seconds = timed(ours(measurer), items)
    bound = arithmetic_bound(measurer.recognizer.listener, items)
    rows = [
        ["pytest-voices, all checks", f"{seconds:.2f}", "1", "-"],
        ["our arithmetic alone", f"{bound:.2f}", f"{bound / seconds:.2f}", "-"],
    ]
    for name, transcribe in contenders.items():
        theirs, slower = timed(transcribe, items)
        differing = [t for t in zip(items, heard, theirs, strict=True) if not same_reading(*t)]
        for item, a, b in differing:
            print(f"{item.script.text}: ours {a!r}, {name} {b!r}", flush=True)
        same = f"{len(items) - len(differing)}/{len(items)}"
        rows.append([name, f"{slower:.2f}", f"{slower / seconds:.1f}", same])
    print_table(["Recognizer", "Seconds a clip", "Times ours", "Same reading as ours"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", nargs="?", type=Path)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--clips", type=int, help="in each case")
    arguments = parser.parse_args()
    for name, cases in groupby((CASES[case] for case in arguments.cases), lambda case: case[0]):
        sets = [choose(arguments.manifest, long, arguments.clips or n) for _, long, n in cases]
        measurer = Measurer(name, cache=False)
        model = measurer.recognizer.listener.model
        rival, transcribe = best_faster_whisper(name, model.device.type, sets[0])
        for items in sets:
            mean = sum(item.audio.seconds for item in items) / len(items)
            print(f"\n{name}: {len(items)} clips of {mean:.1f} s on average", flush=True)
            race(measurer, {"openai-whisper loop": openai_whisper(model), rival: transcribe}, items)


if __name__ == "__main__":
    main()
