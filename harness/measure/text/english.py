"""English, compared by the words that a speaker would say."""

import json
import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

from harness.measure.text.base import (
    CURRENCY_SIGNS,
    Language,
    Letter,
    Word,
    bare,
    combinations,
    with_whole_quantities,
)
from harness.measure.text.english_numbers import (
    MONTHS,
    MULTIPLIERS,
    NUMBER_WORDS,
    NUMERAL,
    UNIT_NAMES,
    UNITS,
    numeral_readings,
    numeral_value,
)

_SYMBOLS = f"{CURRENCY_SIGNS}%°&+="
_TOKEN = re.compile(
    rf"""[\W_]*?(?:
        {NUMERAL}
        | (?P<word>km/h | °\s?[cf]\b | [{_SYMBOLS}] | [^\W\d_]+(?:['.][^\W\d_]+)*)
        | \Z
    )[^\w\s{_SYMBOLS}]*""",
    re.VERBOSE | re.IGNORECASE,
)
_ABBREVIATIONS = (
    "mr:mister mrs:missus ms:miz dr:doctor dr:drive st:saint st:street mt:mount ave:avenue rd:road "
    "prof:professor capt:captain gov:governor gen:general sen:senator rep:representative "
    "pres:president rev:reverend hon:honorable lt:lieutenant col:colonel sgt:sergeant jr:junior "
    "sr:senior esq:esquire asst:assistant assoc:associate ald:alderman etc:etcetera vs:versus "
    "ok:okay ma'am:madam won't:willnot can't:cannot shan't:shallnot let's:letus y'all:youall "
    "wanna:wantto gotta:gotto gonna:goingto imma:iamgoingto woulda:wouldhave coulda:couldhave "
    "shoulda:shouldhave alright:allright"
)
_EXPANSIONS = [tuple(entry.split(":")) for entry in _ABBREVIATIONS.split()]
_CONTRACTIONS = {
    **{"n't": ["not"], "'re": ["are"], "'ll": ["will"], "'ve": ["have"], "'m": ["am"]},
    **{"'s": ["is", "has"], "'d": ["would", "had"]},
}
_SYMBOL_NAMES = {"&": ["and"], "+": ["plus", ""], "=": ["equals", "is", ""]}
_BEFORE_NUMBER = ("minus", "negative", "plus", "point", "past")


@dataclass(frozen=True)
class _Token:
    text: str
    readings: tuple[str, ...]  # the most usual one first
    quantity: bool
    value: str = ""


@cache
def _american_spellings() -> dict[str, str]:
    """Whisper's table is read as a file, because importing its package loads PyTorch."""
    table = distribution("openai-whisper").locate_file("whisper/normalizers/english.json")
    spellings: dict[str, str] = json.loads(Path(str(table)).read_bytes())
    return spellings


def _name(match: re.Match[str]) -> str:
    """The word as the tables have it: in lower case and American spelling, without stops."""
    word = re.sub(r"[.\s]|(?<=^o)'(?=clock)", "", (match["word"] or "").lower())
    return _american_spellings().get(word, word)


def _letters(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", bare(text)))


@lru_cache(1024)
def _tokens(text: str) -> list[_Token]:
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)(?=[¼½¾⅓⅔])", " ", text))
    matches = [m for m in _TOKEN.finditer(text.replace("’", "'").replace("⁄", "/")) if m[0]]
    names = ["", *map(_name, matches), ""]
    numbers = [
        bool(m["numeral"]) or name in NUMBER_WORDS
        for m, name in zip(matches, names[1:], strict=False)
    ]
    tokens: list[_Token] = []
    for index, match in enumerate(matches):
        before, name, after = names[index : index + 3]
        if match["numeral"]:
            readings, quantity = numeral_readings(match, before, after), True
        else:
            follows = bool(tokens) and tokens[-1].quantity
            precedes = any(numbers[index + 1 : index + 2])
            readings, quantity = _word_readings(before, name, after, follows, precedes)
        letters = tuple(dict.fromkeys(map(_letters, readings)))
        value = numeral_value(match) if match["numeral"] and after not in UNITS else ""
        tokens.append(_Token(match[0], letters, quantity, value))
    return tokens


def _word_readings(
    before: str, word: str, after: str, follows_quantity: bool, precedes_number: bool
) -> tuple[list[str], bool]:
    """The ways to say a word, and whether it is part of a quantity."""
    if word in NUMBER_WORDS or (word in ("half", "quarter") and after in ("past", "to")):
        return [word], True
    if word in UNITS and follows_quantity:
        return [*UNIT_NAMES.get(word, []), *filter(str.isalpha, [word])], True
    if word in ("oh", "o") and (follows_quantity or precedes_number):
        return [word, "zero"], follows_quantity
    if word == "a" and (after in MULTIPLIERS or after in UNITS or after == "third"):
        return [word, "one"], after in MULTIPLIERS
    if word == "and" and follows_quantity and precedes_number:
        optional = before in MULTIPLIERS or before in UNITS  # "a hundred and one"
        return [word, ""] if optional else [word], optional
    if word == "of" and follows_quantity and after in MONTHS:
        return [word], True
    if word in _SYMBOLS and word:
        return _SYMBOL_NAMES.get(word) or [*UNIT_NAMES[word], ""], False
    readings = [word, *(full for short, full in _EXPANSIONS if short == word)]
    for ending, fulls in _CONTRACTIONS.items():
        if word.endswith(ending):
            readings += [word.removesuffix(ending) + full for full in fulls]
    in_date = word in MONTHS and (follows_quantity or precedes_number)
    return readings, in_date or (word in _BEFORE_NUMBER and precedes_number)


class English(Language):
    """Also ignores how numbers, units, titles, contractions and British spellings are written."""

    def words(self, text: str) -> list[Word]:
        return with_whole_quantities(
            Word(token.text, token.readings[0], token.quantity, token.value)
            for token in _tokens(text)
        )

    def readings(self, text: str, transcript: bool = False) -> set[str]:
        return combinations([token.readings for token in _tokens(text)])

    def letters(self, text: str) -> list[Letter]:
        letters = super().letters(text)
        spelled = "".join(letter.text for letter in letters)
        if silent := re.search(r"(?i)[aeiou][a-z]*[^\Waeiou](e)\W*$", spelled):
            letters[silent.start(1)] = replace(letters[silent.start(1)], beats=0)
        return letters
