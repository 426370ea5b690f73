"""What the checks need to know about a language, and the rules for one that has no file here."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, product
from typing import Literal

from harness.measure.text.numerals import spelled_out
from harness.model.measurements import Confusion

# What may follow a silence at the end of a script: the burst of a final stop consonant, a last
# syllable that begins with a stop or fricative, or nothing.
Ending = Literal["release", "closure", "open"]


@dataclass(frozen=True)
class Word:
    text: str  # as written, with the spaces and punctuation before it
    sounds: str  # one character a sound, for comparing content
    quantity: bool = False  # a number, together with its sign and its unit
    value: str = ""  # that number in digits, where the spelling leaves no doubt about it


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
CURRENCY_SIGNS = "$€£¥₹₩₽¢"
_MAX_READINGS = 128  # of one text; each number in it multiplies them

_IDEOGRAPHS = "\u3400-\u9fff"
_UNIT_SIGN = f"[{CURRENCY_SIGNS}%％‰°℃℉]"
_WORD = re.compile(
    rf"""[\W_]*?(?:
        (?P<sign>(?<![\w.,%])[-−+])? (?:(?P<prefix>[{CURRENCY_SIGNS}])\s?)?
        (?P<numeral>[1-9]\d{{0,2}}(?:\s\d{{3}})+(?!\d)(?:[.,]\d+)? | \d+(?:[.,:'’]\d+)*)
        (?:\s?(?P<suffix>{_UNIT_SIGN}))? [^\w\s{CURRENCY_SIGNS}]*
        | [{_IDEOGRAPHS}]
        | [^\W_][^\s\d{_IDEOGRAPHS}{CURRENCY_SIGNS}]*
        | \Z
    )""",
    re.VERBOSE,
)


def bare(text: str) -> str:
    """The letters and digits of `text`, without case or width."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(c for c in folded if unicodedata.category(c)[0] in "LMN")


def text_of(words: Iterable[Word]) -> str:
    return "".join(word.text for word in words)


def sounds_of(words: Iterable[Word]) -> str:
    return "".join(word.sounds for word in words)


def combinations(choices: Sequence[Sequence[str]]) -> set[str]:
    """The strings that take one of each choice in turn, up to a fixed number of them.

    Those that take the same place in every choice, counted from either end, are always among
    them, since a speaker tends to read a whole row of numbers in one manner.
    """
    widest = max(map(len, choices), default=1)
    uniform = (
        [options[max(-len(options), min(place, len(options) - 1))] for options in choices]
        for place in range(-widest, widest)
    )
    return set(map("".join, (*uniform, *islice(product(*choices), _MAX_READINGS))))


def with_whole_quantities(words: Iterable[Word]) -> list[Word]:
    """Joins the consecutive parts of each quantity into one word."""
    joined = []
    for quantity, run in groupby(words, lambda word: word.quantity):
        parts = list(run)
        if quantity:
            value = "".join(part.value for part in parts)
            parts = [Word(text_of(parts), sounds_of(parts), True, value)]
        joined += parts
    return joined


class Language:
    """Compares by characters, ignoring case, width, spaces and punctuation.

    A numeral keeps its sign, its decimal mark and the symbol of its unit, and it also agrees with
    its spelled-out forms.
    """

    space = " "  # what Whisper writes before a transcript
    sound_beats = 0.5

    def __init__(self, code: str = "") -> None:
        self.code = code

    def words(self, text: str) -> list[Word]:
        return [_word(match) for match in _WORD.finditer(text) if match[0]]

    def sounds(self, text: str) -> str:
        return sounds_of(self.words(text))

    def readings(self, text: str, transcript: bool = False) -> set[str]:
        """The ways in which `text` may sound. `transcript` says that Whisper wrote it."""
        return combinations([self._word_readings(match) for match in _WORD.finditer(text)])

    def _word_readings(self, match: re.Match[str]) -> list[str]:
        readings = [_word(match).sounds]
        if match["numeral"]:
            numeral = _plain_numeral(match)
            forms = spelled_out(numeral, self.code)
            if numeral.isdigit():
                forms += spelled_out(numeral, self.code, ordinal=True)
                digits = (spelled_out(digit, self.code)[:1] or [digit] for digit in numeral)
                forms += ("".join(word for (word,) in digits),)
            # The CLDR falls back on digits where it has no words, and those would lose their mark.
            spelled = [bare(form) for form in forms if not re.search(r"\d", form)]
            readings += [form + _unit_signs(match) for form in spelled]
        return list(dict.fromkeys(readings))

    def spellings(self, text: str) -> list[str]:
        """Ways in which Whisper might write `text`."""
        return list(dict.fromkeys([text, text.lower()]))

    def contradicts(self, script: Sequence[Word], heard: Sequence[Word]) -> bool:
        """Whether the two state different numbers, however alike those may sound."""
        wanted, got = ([word.value for word in words if word.value] for words in (script, heard))
        regrouped = "".join(wanted) == "".join(got) or sorted(wanted) == sorted(got)
        return len(wanted) == len(got) and not regrouped

    def confusion(self, script: str, heard: str) -> Confusion:
        """It is "number" where a number, sign or unit is lost, added or exchanged for another.

        An ordinary word in a quantity's place is not, since that is how Whisper mishears one.
        """
        sides = self.words(script), self.words(heard)
        wanted, got = ([word for word in words if word.quantity] for words in sides)
        rest = [sum(len(word.sounds) for word in words if not word.quantity) for words in sides]
        if not (wanted or got) or rest[1] > rest[0] or (rest[1] < rest[0] and not (wanted and got)):
            return "other"
        alike = self.readings(text_of(wanted)) & self.readings(text_of(got), transcript=True)
        return "number" if self.contradicts(wanted, got) or not alike else "other"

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
        sounds = bare(text)  # as it is aligned, which is in digits for a numeral
        if re.search(r"([bcdgkpqtxz]|ch)e?(s|st|t|th)?$", sounds):
            return "release"
        latin = re.search(r"[a-zà-ž]$", sounds)
        return "closure" if not latin or re.search(r"[bcdfghkpstvz].?$", sounds) else "open"


def _word(match: re.Match[str]) -> Word:
    if not match["numeral"]:
        return Word(match[0], bare(match[0]))
    # A digit or a mark is a whole word when it is spoken, so it counts as three letters.
    sounds = "".join(character * 3 for character in _plain_numeral(match))
    return Word(match[0], sounds + _unit_signs(match), quantity=True)


def _plain_numeral(match: re.Match[str]) -> str:
    """Such as "-1000.5" for "−1.000,5". A mark before exactly three digits groups thousands."""
    numeral = re.sub(r"\d", lambda digit: str(int(digit[0])), match["numeral"])
    numeral = re.sub(r"(?<!^0)\D(?=\d{3}(?!\d))|:00$", "", numeral)
    return ("-" if match["sign"] in ("-", "−") else "") + re.sub(r"\D", ".", numeral)


def _unit_signs(match: re.Match[str]) -> str:
    signs = unicodedata.normalize("NFKC", (match["prefix"] or "") + (match["suffix"] or ""))
    return "".join(sign.lower() if sign.isalpha() else sign * 3 for sign in signs)
