"""What the checks need to know about a language, and the rules for one that has no file here."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from harness.model.measurements import Confusion

# What may follow a silence at the end of a script: the burst of a final stop consonant, a last
# syllable that begins with a stop or fricative, or nothing.
Ending = Literal["release", "closure", "open"]


@dataclass(frozen=True)
class Word:
    text: str  # as written, with the spaces and punctuation before it
    sounds: str  # one character a sound, for comparing content


@dataclass(frozen=True)
class Letter:
    """One step of the spelling that is aligned with the audio."""

    text: str
    beats: float  # its expected length in Japanese morae; 0 for spaces and punctuation
    pause: bool = False  # punctuation, where a speaker may stop
    held: bool = False  # only prolongs the sound before it

    @property
    def onset(self) -> bool:
        return self.beats > 0 and not self.held


PAUSES = ',.;:!?…—–()"“”«»、。，．！？「」『』・'


class Language:
    """Compares by characters, ignoring case, width, spaces and punctuation."""

    space = " "  # what Whisper writes before a transcript
    sound_beats = 0.5

    def words(self, text: str) -> list[Word]:
        ideograph = "\u3400-\u9fff"
        pattern = rf"[\W_]*(?:[{ideograph}]|(?:(?![{ideograph}])\S)+)"
        return [Word(word, self.sounds(word)) for word in re.findall(pattern, text)]

    def sounds(self, text: str) -> str:
        folded = unicodedata.normalize("NFKC", text).casefold()
        kept = "".join(c for c in folded if unicodedata.category(c)[0] in "LMN")
        return re.sub(r"\d", lambda digit: digit[0] * 3, kept)  # a digit is a word, not a letter

    def readings(self, text: str) -> set[str]:
        """Every way in which `text` may sound."""
        return {self.sounds(text)}

    def spellings(self, text: str) -> list[str]:
        """Ways in which Whisper might write `text`."""
        return list(dict.fromkeys([text, text.lower()]))

    def confusion(self, script: str, heard: str) -> Confusion:
        return "number" if re.search(r"\d", script) and re.search(r"\d", heard) else "other"

    def letters(self, text: str) -> list[Letter]:
        return [Letter(c, self._beats(c), c in PAUSES) for c in " " + " ".join(text.split())]

    def _beats(self, character: str) -> float:
        if character.isdigit() or character in "$€£%&+=":
            return 3.0
        if unicodedata.east_asian_width(character) == "W" and character.isalpha():
            return 1.6  # a whole syllable
        return self.sound_beats if unicodedata.category(character)[0] in "LM" else 0.0

    def stretches(self, script: str, heard: str) -> int:
        """How many more drawn-out word endings `heard` spells than `script` does ("hellooo")."""

        def count(text: str) -> int:
            return len(re.findall(r"([^\W\d])\1{2,}h*\b", text.lower()))

        return max(0, count(heard) - count(script))

    def ending(self, text: str) -> Ending:
        sounds = self.sounds(text)
        if re.search(r"([bcdgkpqtxz]|ch)e?(s|st|t|th)?$", sounds):
            return "release"
        latin = re.search(r"[a-zà-ž]$", sounds)
        return "closure" if not latin or re.search(r"[bcdfghkpstvz].?$", sounds) else "open"
