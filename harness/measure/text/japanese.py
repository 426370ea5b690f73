"""Japanese, compared by reading."""

import contextlib
import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise

from rapidfuzz.distance import Indel

from harness.measure.text.base import PAUSES, Ending, Language, Letter, Word, sounds_of, text_of
from harness.measure.text.japanese_numbers import (
    abbreviated_units,
    in_digits,
    other_wordings,
    quantity_part,
    value,
    with_symbols_as_words,
)
from harness.model.measurements import Confusion

with contextlib.redirect_stdout(io.StringIO()):  # it advertises optional parts on import
    import pyopenjtalk as pyopenjtalk
    from pyopenjtalk.types import NJDFeature

_ROWS = {
    "ア": "アカサタナハマヤラワガザダバパァャヮ",
    "イ": "イキシチニヒミリギジヂビピィヰ",
    "ウ": "ウクスツヌフムユルグズヅブプヴゥュ",
    "エ": "エケセテネヘメレゲゼデベペェヱ",
    "オ": "オコソトノホモヨロヲゴゾドボポォョ",
}
_VOWEL = {kana: vowel for vowel, row in _ROWS.items() for kana in row}
_PROLONGS = {"ア": "アァ", "イ": "イィ", "ウ": "ウゥ", "エ": "エェイ", "オ": "オォウゥ"}
_SAME_SOUND = str.maketrans("ヲヂヅヰヱ", "オジズイエ")
_LOANS = {"ヴァ": "バ", "ヴィ": "ビ", "ヴェ": "ベ", "ヴォ": "ボ", "ヴ": "ブ", "イウ": "ユ"}
_GLIDES = "ァィゥェォャュョヮ"
_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_HIRAGANA = {katakana: hiragana for hiragana, katakana in _KATAKANA.items()}
_READINGS_TRIED = 24  # of MeCab's best analyses
_LONGEST_SEARCHED = 40  # characters; a longer text is read in the most likely way alone
_MAX_LOANWORDS = 12  # that are transliterated in one text, since each takes some milliseconds
# Latin letters are a word, and no initialism, if there are four or more with a vowel among them.
_LATIN_WORD = re.compile(r"(?i)(?=.*[aeiouy])[a-z]{4,30}")


def _prolongs(before: str, kana: str) -> bool:
    return kana == "ー" or kana in _PROLONGS.get(_VOWEL.get(before, ""), "")


def _content(reading: str) -> str:
    """Drops vowel length, geminates and punctuation, which Whisper spells at will."""
    kept, before = "", ""
    for kana in reading.translate(_SAME_SOUND):
        if not kana.isalnum():
            before = ""  # a vowel after a pause is a new sound
        elif kana != "ッ" and not _prolongs(before, kana):
            kept, before = kept + kana, kana
    return kept


def _clean(text: str) -> str:
    text = re.sub(r"(?<=[ぁ-ヿ一-鿿])[〜~]", "ー", unicodedata.normalize("NFKC", text))
    return re.sub(r"[\x00-\x1f]", " ", text)


def _written(node: NJDFeature) -> str:
    return unicodedata.normalize("NFKC", node["string"])


def _pronounced(node: NJDFeature) -> str:
    written, reading = _written(node), node["pron"].replace("’", "")
    # The dictionary reads an unknown character as a pause, which would erase it from the script.
    return reading if node["mora_size"] or "ー" in reading else written.translate(_KATAKANA)


def _nodes(text: str) -> list[NJDFeature]:
    """The morphemes of `text`, with their readings."""
    return _analysed(_clean(text))


@lru_cache(4096)
def _analysed(text: str) -> list[NJDFeature]:
    sentences = re.findall(r"[^。!?]{1,400}[。!?]{0,9}|[。!?]{1,9}", text)  # a fixed buffer
    nodes = [
        node
        for sentence in sentences
        for node in pyopenjtalk.run_frontend(sentence, predict_nani=False)
    ]
    # pyopenjtalk's own choice between ナニ and ナン depends on whether onnxruntime is installed.
    for node, following in pairwise(nodes):
        particle = (
            following["pos"] in ("助詞", "助動詞") and following["pron"][:1] in "ダデテトナノ"
        )
        if node["string"] == "何" and (particle or following["pos_group1"] == "数"):
            node["pron"] = node["read"] = "ナン"
    return nodes


def reading(text: str) -> str:
    """The pronunciation in katakana, with its punctuation."""
    return "".join(map(_pronounced, _nodes(text)))


def _is_unknown_latin(node: NJDFeature) -> bool:
    """The dictionary spells such a word out letter by letter, and calls it a filler."""
    return node["pos"] == "フィラー" and bool(re.fullmatch("[A-Za-z]+", _written(node)))


@lru_cache(4096)
def _transliterated(word: str) -> str:
    import kanalizer  # here, since its model is needed only for English words in Japanese text

    return kanalizer.convert(word.lower(), on_incomplete="ignore")


def _with_loanwords(text: str, transcript: bool) -> list[str]:
    """The text with its unknown English words in katakana, and with its initialisms as well.

    A script's capitals may be either. In a transcript they are letters that Whisper heard.
    """
    latin = [_written(node) for node in _nodes(text) if _is_unknown_latin(node)]
    if len(latin) > _MAX_LOANWORDS:
        return [text]
    certain = [word for word in latin if _LATIN_WORD.fullmatch(word) and not word.isupper()]
    possible = [word for word in latin if not (transcript and word.isupper()) and len(word) <= 30]

    def in_katakana(words: list[str]) -> str:
        return re.sub("[A-Za-z]+", lambda m: _transliterated(m[0]) if m[0] in words else m[0], text)

    return list(dict.fromkeys(map(in_katakana, (certain, possible))))


def _analyses(text: str) -> set[str]:
    """The pronunciations that the dictionary allows."""
    found = {reading(text)}
    if not re.search(r"[^ぁ-ヿ\W]", text):  # kana may be read as they stand
        kana = text.translate(_KATAKANA)
        found |= {kana, kana.replace("ハ", "ワ"), kana.replace("ヘ", "エ")}
    elif len(text) <= _LONGEST_SEARCHED:
        for path in pyopenjtalk.run_mecab_nbest_features(text, _READINGS_TRIED):
            found.add("".join(map(_pronounced, pyopenjtalk.run_njd_from_mecab(path["features"]))))
    return found


@lru_cache(1024)
def _words(text: str) -> list[Word]:
    text = with_symbols_as_words(_clean(text))
    words: list[Word] = []
    said, previous = "", None
    for node, following in pairwise([*_nodes(text), None]):
        assert node is not None
        written, pronounced = _written(node), _pronounced(node)
        if _is_unknown_latin(node) and _LATIN_WORD.fullmatch(written) and not written.isupper():
            pronounced = written.lower()  # `readings` transliterates it, where that is needed
        sounds = _content(said + pronounced)[len(_content(said)) :]
        said = (said + pronounced)[-12:]
        part = quantity_part(node, following, previous)
        if part == "unit" or (part in ("number", "counted") and previous in ("sign", "number")):
            start = words.pop()
            written, sounds = start.text + written, start.sounds + sounds
        words.append(Word(written, sounds, quantity=part is not None))
        previous = part
    return [
        replace(word, text=spelled, value=value(spelled) if word.quantity else "")
        for word, spelled in zip(words, _as_spelled(words, text), strict=True)
    ]


def _as_spelled(words: list[Word], text: str) -> list[str]:
    """Each word's part of `text`. The analysis has dropped spaces and put numerals in kanji."""
    # It also changes the form of some punctuation, and it drops the commas in a numeral.
    plain = re.sub("(?<=[0-9]),(?=[0-9]{3})", "0", text)
    analysed, plain = (re.sub(r"[^\w ]", "、", one) for one in (text_of(words), plain))
    places: list[int] = []  # of each analysed character in `text`
    matched = 0
    for edit in Indel.opcodes(analysed, plain):
        if edit.tag == "equal":
            places += range(edit.dest_start, matched := edit.dest_end)
        else:
            places += [matched] * (edit.src_end - edit.src_start)
    places.append(len(text))
    cuts = [0, *(places[end] for end in accumulate(len(word.text) for word in words))]
    return [text[a:b] for a, b in pairwise(cuts)]


@lru_cache(1024)
def _readings(text: str, transcript: bool) -> frozenset[str]:
    words = _words(text)
    found = {
        pronunciation
        for wording in other_wordings(text_of(words))
        for spelling in _with_loanwords(wording, transcript)
        for pronunciation in _analyses(spelling)
    }
    loans = {re.sub("|".join(_LOANS), lambda loan: _LOANS[loan[0]], one) for one in found}
    # The same digits and counter agree, though the dictionary reads 千円 and 一千円 differently.
    by_value = "".join(in_digits(word.text) if word.quantity else word.sounds for word in words)
    return frozenset({*map(_content, found | loans), sounds_of(words), by_value})


class Japanese(Language):
    space = ""
    sound_beats = 1.0

    def words(self, text: str) -> list[Word]:
        return list(_words(text))

    def readings(self, text: str, transcript: bool = False) -> set[str]:
        return set(_readings(text, transcript))

    def spellings(self, text: str) -> list[str]:
        words = self.words(text)
        digits = "".join(in_digits(word.text) if word.quantity else word.text for word in words)
        loaned = _with_loanwords(text, transcript=False)[0]
        spelled = "".join(node["read"] for node in _nodes(loaned)).translate(_HIRAGANA)
        return list(dict.fromkeys([text, digits, spelled, reading(loaned)]))

    def contradicts(self, script: Sequence[Word], heard: Sequence[Word]) -> bool:
        """So do 5km and 5kg, though either may be read as 5キロ."""
        units = [abbreviated_units(text_of(words)) for words in (script, heard)]
        return super().contradicts(script, heard) or (all(units) and units[0] != units[1])

    def confusion(self, script: str, heard: str) -> Confusion:
        """Near are loanwords and names in katakana, and words that share all their vowels."""
        if super().confusion(script, heard) == "number":
            return "number"
        syllables = (
            re.findall(f"[^{_GLIDES}][{_GLIDES}]*", self.sounds(t)) for t in (script, heard)
        )
        a, b = ([_VOWEL.get(syllable[-1]) for syllable in word] for word in syllables)
        return "near" if a == b or re.search("[ァ-ヶ]{2}|[A-Za-z]{4}", script) else "other"

    def letters(self, text: str) -> list[Letter]:
        letters, before = [], ""
        for kana in reading(text):
            held = bool(before) and (kana == "ッ" or _prolongs(before, kana))
            beats = float(kana.isalnum() and (held or kana not in _GLIDES))
            letters.append(Letter(kana.translate(_HIRAGANA), beats, kana in PAUSES + " ", held))
            before = before if held else kana
        return letters

    def stretches(self, script: str, heard: str) -> int:
        """Counts the kana that prolong the ending of `heard` beyond that of `script`.

        Only kana that Whisper wrote count: a kanji with a long vowel is a homophone.
        """
        written = re.sub(r"[\W_]+$", "", _clean(heard)).translate(_KATAKANA)
        marks = len(written) - len(written.rstrip("ーアイウエオァィゥェォ"))
        extra = min(marks, _final_length(heard)) - _final_length(script)
        if extra <= 0:
            return 0
        return extra if _content(reading(script))[-1:] == _content(reading(heard))[-1:] else 0

    def ending(self, text: str) -> Ending:
        last = _content(reading(text)).rstrip(_GLIDES)[-1:]
        return "open" if last in "アイウエオナニヌネノマミムメモヤユヨラリルレロワン" else "closure"


def _final_length(text: str) -> int:
    """The kana after the last full syllable that only prolong it."""
    length, before = 0, ""
    for kana in filter(str.isalnum, reading(text).translate(_SAME_SOUND)):
        length, before = (length + 1, before) if _prolongs(before, kana) else (0, kana)
    return length
