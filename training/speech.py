"""The training speech. Synthesis is slow, so its clips are kept, each named with its reading."""

import random
import re
import zlib
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from pyopenjtalk.types import NJDFeature

from harness.audio import ANALYSIS_RATE, Audio
from harness.measure.phonemes.kana import katakana
from harness.measure.text.japanese import pyopenjtalk
from harness.support.files import write_atomically
from training.sentences import analysed, pronounced, training_texts
from training.voices import Kokoro, OpenJTalk

Labelled = tuple[Path, str]  # a clip, and the kana that it says
Speaker = Callable[[list[NJDFeature], random.Random], Audio]
_NAME = re.compile("(.+)【(.+)】")  # as Tofugu names its files


def tofugu_words(folder: Path) -> list[tuple[Path, str, str]]:
    """Each recording with its word and its pronunciation."""
    found = []
    for file in sorted(folder.glob("*.mp3")):
        if (name := _NAME.fullmatch(file.stem)) and re.fullmatch("[ぁ-ゖァ-ヶー]+", name[2]):
            found.append((file, name[1].strip("〜"), katakana(name[2])))
    return found


def as_pronounced(word: str, spelled: str) -> str:
    """Turns the spelling コウエイ into the sound コーエー, but leaves the verb オモウ as it is."""
    nodes = pyopenjtalk.run_frontend(word)
    if "".join(node["read"] for node in nodes) == spelled:
        return pronounced(nodes)
    return re.sub(
        "(?<=[オコソトノホモヨロゴゾドボポョ])ウ|(?<=[エケセテネヘメレゲゼデベペ])イ", "ー", spelled
    )


def kokoro_speaker(voices: Path) -> Speaker:
    engine = Kokoro(voices)
    return lambda nodes, rng: engine.say(nodes, engine.blend(rng), rng.uniform(0.9, 1.45))


def openjtalk_speaker(voices: list[Path]) -> Speaker:
    engines = [OpenJTalk(voice) for voice in voices]
    return lambda nodes, rng: rng.choice(engines).say(
        nodes, rng.uniform(0.8, 1.45), rng.uniform(-11, 5)
    )


def synthesized(
    folder: Path, speaker: Speaker, count: int, sentences: Path, words: list[str]
) -> Iterator[Labelled]:
    """Makes the clips that `folder` does not have yet. The folder's name seeds them."""
    texts = training_texts(sentences, words, random.Random(folder.name))
    for number, text in enumerate(islice(texts, count)):
        rng = random.Random(f"{folder.name} {number}")
        nodes = analysed(text, rng)
        file = folder / f"{number:05}【{pronounced(nodes)}】.wav"
        if not file.exists():
            audio = Audio(speaker(nodes, rng).for_analysis(), ANALYSIS_RATE)
            write_atomically(file, audio.wav())
        yield file, pronounced(nodes)


def split_words(folder: Path) -> dict[str, list[tuple[Path, str, str]]]:
    """Keeps some words out of training. Words that sound alike stay on one side."""
    parts: dict[str, list[tuple[Path, str, str]]] = {}
    for file, word, kana in tofugu_words(folder):
        lot = zlib.crc32(kana.encode()) % 50
        part = {0: "calibration", 1: "report"}.get(lot, "training")
        parts.setdefault(part, []).append((file, word, kana))
    return parts
