"""Synthesizes the benchmarks' clips, and writes a manifest for each set.

    python -m benchmarks.synthesize OUT [--split tune|report] [--kokoro FOLDER] [--hard TSV]

Voices and sentences are each in one split. Open JTalk has a single voice, which is in `tune`.
"""

import argparse
import csv
from functools import cache
from pathlib import Path

import numpy as np

from harness.audio import Audio
from harness.config.probes import load_probes
from harness.engines import Context, Request, engine_class

ROOT = Path(__file__).parent.parent
SPLITS = ("tune", "report")
VOICES = {
    "tune": "openjtalk en_US-ljspeech-medium en_US-john-medium jf_alpha jm_kumo jf_tebukuro "
    "af_heart am_michael bf_emma",
    "report": "en_GB-cori-high jf_gongitsune jf_nezumi af_bella af_sarah am_fenrir bm_george",
}
# 72 variations x 12 probes = 864 different takes. The last three voices are tuned-on ones.
RELEASE = {
    **dict.fromkeys(["jf_gongitsune", "jf_nezumi", "en_GB-cori-high"], 12),
    **dict.fromkeys(["af_bella", "af_sarah", "am_fenrir", "bm_george"], 3),
    **{"openjtalk": 12, "en_US-ljspeech-medium": 6, "en_US-john-medium": 6},
}


def language_of(voice):
    return "ja" if voice.startswith(("j", "openjtalk")) else "en"


def is_kokoro(voice):
    return voice != "openjtalk" and "-" not in voice


@cache
def _engine(voice, kokoro):
    if is_kokoro(voice):
        from benchmarks.kokoro import Kokoro

        return Kokoro(kokoro / f"{voice}.bin")
    kind = engine_class("openjtalk" if voice == "openjtalk" else "piper")
    options = kind.options_class(**({} if voice == "openjtalk" else {"model": voice}))
    return kind(options, Context(ROOT, "cpu"))


def say(voice, text, seed=None, speed=1.0, kokoro=None):
    engine = _engine(voice, kokoro if is_kokoro(voice) else None)
    if is_kokoro(voice):
        return Audio.from_array(*engine(text, speed))
    changes = {"length_scale": 1 / speed}
    if voice == "openjtalk":
        changes = {"speed": speed, "half_tone": np.random.default_rng(seed).uniform(-3, 3)}
        changes["volume"] = 0.35  # keeps its peaks under full scale
    request = Request(voice, "neutral", "", text, language_of(voice), seed=seed)
    return engine.synthesize(request, engine.options.model_copy(update=changes))


def probes(language):
    return [probe.text for probe in load_probes(ROOT / "probes" / f"{language}.yaml")]


def sentences(language, split):
    lines = (ROOT / "benchmarks" / "sentences" / f"{language}.txt").read_text("utf-8").splitlines()
    return lines[SPLITS.index(split) :: 2]


def write_set(folder, split, lines, kokoro):
    """`lines` are (voice, text, speed). Clips already in `folder` are kept."""
    rows = [["file", "text", "language", "voice", "split"]]
    for seed, (voice, text, speed) in enumerate(lines):
        if kokoro or not is_kokoro(voice):
            file = f"{voice}_{seed:03}.wav"
            if not (folder / file).exists():
                say(voice, text, seed, speed, kokoro).write(folder / file)
            rows.append([file, text, language_of(voice), voice, split])
    with (folder / "manifest.tsv").open("w", encoding="utf-8", newline="") as manifest:
        csv.writer(manifest, delimiter="\t").writerows(rows)
    return folder / "manifest.tsv"


def sentence_set(out, split, kokoro=None):
    lines = [
        (voice, text, speed)
        for voice in VOICES[split].split()
        for speed in ([0.9, 1.1] if language_of(voice) == "ja" else [1.0])
        for text in sentences(language_of(voice), split)
    ]
    return write_set(out / f"sentences-{split}", split, lines, kokoro)


def release_set(out, kokoro):
    lines = [
        (voice, text, speed)
        for voice, count in RELEASE.items()
        for speed in np.linspace(0.82, 1.18, count)
        for text in probes(language_of(voice))
    ]
    return write_set(out / "release", "report", lines, kokoro)


def hard_set(out, split, table, kokoro):
    """40 sentences of a phonetically balanced corpus, full of loanwords and rare names."""
    with table.open(encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file, delimiter="\t")][:424]
    texts = [text for text in texts[SPLITS.index(split) :: 2] if len(text) < 32]
    voices = [voice for voice in VOICES[split].split() if language_of(voice) == "ja"]
    chosen = np.random.default_rng(0).choice(texts, 40, replace=False)
    lines = [(voices[i % len(voices)], str(text), 1.0) for i, text in enumerate(chosen)]
    return write_set(out / f"hard-{split}", split, lines, kokoro)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--split", choices=SPLITS, default="report")
    parser.add_argument(
        "--kokoro", type=Path, help="the `voices` folder of the npm package kokoro-js"
    )
    parser.add_argument("--hard", type=Path, help="a TSV whose `text` column is the ITA corpus")
    arguments = parser.parse_args()
    print(sentence_set(arguments.out, arguments.split, arguments.kokoro))
    if arguments.hard:
        print(hard_set(arguments.out, arguments.split, arguments.hard, arguments.kokoro))
    if arguments.split == "report":
        print(release_set(arguments.out, arguments.kokoro))


if __name__ == "__main__":
    main()
