"""Makes misreadings of real speech, by changing the script and keeping the clip."""

import random
import re
from collections.abc import Iterator
from typing import NamedTuple

from harness.measure.phonemes.kana import morae, phonemes
from harness.measure.phonemes.readings import lattice
from harness.model.script import Script
from training.sentences import COMMON_MORAE

KINDS = ("two morae", "one mora", "one consonant")


class Change(NamedTuple):
    kind: str
    script: Script
    characters: tuple[int, int]  # of the changed word


def changed_scripts(text: str, rng: random.Random, draws: int) -> Iterator[Change]:
    """Respells a word with kanji or katakana, `draws` times for each kind of misreading."""
    read = lattice(Script.of(text, "ja"))
    words = [
        word
        for word in read.words
        if re.search("[一-鿿ァ-ヺ0-9]", read.text[word.start : word.end])
        and len(_syllables(morae(word.kana or ""))) >= 2
    ]
    for kind in KINDS * draws if words else ():
        start, end, kana = rng.choice(words)
        wrong = _misread(morae(kana), kind, rng)
        spoken = read.text[:start] + wrong + read.text[end:]
        yield Change(kind, Script.of(text, "ja", spoken), (start, start + len(wrong)))


def _syllables(sounds: list[str]) -> list[int]:
    return [index for index, mora in enumerate(sounds) if mora not in "ーッン"]


def _misread(sounds: list[str], kind: str, rng: random.Random) -> str:
    places = _syllables(sounds)
    count = 2 if kind == "two morae" else 1
    first = rng.randrange(len(places) - count + 1)
    for place in places[first : first + count]:
        vowel = phonemes(sounds[place])[-1]
        others = [mora for mora in COMMON_MORAE if mora != sounds[place]]
        if kind == "one consonant":
            others = [mora for mora in others if phonemes(mora)[-1] == vowel]
        sounds[place] = rng.choice(others)
    return "".join(sounds)
