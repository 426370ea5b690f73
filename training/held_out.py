"""Speech for calibration and for reporting, which training never hears."""

import csv
import random
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from pyopenjtalk.types import NJDFeature

from harness.audio import Audio
from harness.measure.text.japanese import pyopenjtalk
from harness.support.files import write_atomically
from training.sentences import corpus_sentences
from training.speech import as_pronounced, split_words
from training.voices import Kokoro

Part = Literal["calibration", "report"]
KOKORO_VOICES = {"calibration": "jf_tebukuro", "report": "jm_kumo"}
_CORPORA = {"calibration": "EMOTION", "report": "RECITATION"}
_KOKORO_SENTENCES = 30
_LONGEST_TEXT = 24  # characters; synthesis is slow


class Clip(NamedTuple):
    file: Path
    text: str
    engine: str
    misread: tuple[str, str] | None = None  # a word of the text, and the kana said in its place


def held_out_clips(
    folder: Path, part: Part, say: Callable[[list[NJDFeature]], Audio], sentences: Path, count: int
) -> Iterator[Clip]:
    """Has an engine say `count` ITA sentences, and those of misreadings.tsv rightly and wrongly.

    The folder is named after the engine, and keeps the clips.
    """
    texts = [text for text, _ in corpus_sentences(sentences, (_CORPORA[part],))]
    texts = [text for text in texts if len(text) <= _LONGEST_TEXT]
    random.Random(0).shuffle(texts)
    scripts: list[tuple[str, tuple[str, str] | None]] = [(text, None) for text in texts[:count]]
    with Path(__file__).with_name("misreadings.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            if row["part"] == part:
                scripts += [(row["text"], None), (row["text"], (row["word"], row["wrong"]))]
    for text, misread in scripts:
        said = text.replace(*misread) if misread else text
        if not (file := folder / f"{said}.wav").exists():
            write_atomically(file, say(pyopenjtalk.run_frontend(said)).wav())
        yield Clip(file, text, folder.name, misread)


def manifest_clips(manifest: Path) -> list[Clip]:
    """The clips of a TSV file with the columns `file`, `text` and optionally `engine`."""
    with manifest.open(encoding="utf-8") as table:
        return [
            Clip(manifest.parent / row["file"], row["text"], row.get("engine", manifest.stem))
            for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        ]


def kokoro_clips(work: Path, part: Part, voices: Path, sentences: Path) -> list[Clip]:
    engine = cache(lambda: Kokoro(voices))

    def say(nodes: list[NJDFeature]) -> Audio:
        return engine().say(nodes, engine().voices[KOKORO_VOICES[part]])

    return list(held_out_clips(work / part / "Kokoro", part, say, sentences, _KOKORO_SENTENCES))


def word_clips(tofugu: Path, part: Part) -> list[Clip]:
    """Words that training left out. Their scripts are kana, so that the reading is certain."""
    return [
        Clip(file, as_pronounced(word, kana), "Tofugu words")
        for file, word, kana in split_words(tofugu)[part]
    ]
