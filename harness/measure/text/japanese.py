"""Japanese, compared by reading."""

import contextlib
import io
import re
import unicodedata
from functools import lru_cache

from harness.measure.text.base import PAUSES, Ending, Language, Letter, Word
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
_READINGS_TRIED = 24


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


def _pronounced(node: NJDFeature) -> str:
    written = unicodedata.normalize("NFKC", node["string"])
    reading = node["pron"].replace("’", "")
    # The dictionary reads an unknown character as a pause, which would erase it from the script.
    return reading if node["mora_size"] or "ー" in reading else written.translate(_KATAKANA)


@lru_cache(4096)
def _nodes(text: str) -> list[NJDFeature]:
    sentences = re.findall(r"[^。!?]{1,400}[。!?]{0,9}|[。!?]{1,9}", _clean(text))  # a fixed buffer
    return [node for sentence in sentences for node in pyopenjtalk.run_frontend(sentence)]


def reading(text: str) -> str:
    """The pronunciation in katakana, with its punctuation."""
    return "".join(map(_pronounced, _nodes(text)))


class Japanese(Language):
    space = ""
    sound_beats = 1.0

    def words(self, text: str) -> list[Word]:
        words, said = [], ""
        for node in _nodes(text):
            written, pronounced = unicodedata.normalize("NFKC", node["string"]), _pronounced(node)
            words.append(Word(written, _content(said + pronounced)[len(_content(said)) :]))
            said = (said + pronounced)[-12:]
        return words

    def sounds(self, text: str) -> str:
        return _content(reading(text))

    def readings(self, text: str) -> set[str]:
        text = _clean(text)
        found = {reading(text)}
        if not re.search(r"[^ぁ-ヿ\W]", text):  # kana may be read as they stand
            kana = text.translate(_KATAKANA)
            found |= {kana, kana.replace("ハ", "ワ"), kana.replace("ヘ", "エ")}
        elif len(text) <= 40:
            for path in pyopenjtalk.run_mecab_nbest_features(text, _READINGS_TRIED):
                nodes = pyopenjtalk.run_njd_from_mecab(path["features"])
                found.add("".join(map(_pronounced, nodes)))
        loans = {re.sub("|".join(_LOANS), lambda loan: _LOANS[loan[0]], one) for one in found}
        return {_content(one) for one in found | loans}

    def spellings(self, text: str) -> list[str]:
        spelled = "".join(node["read"] for node in _nodes(text)).translate(_HIRAGANA)
        return list(dict.fromkeys([text, spelled, reading(text)]))

    def confusion(self, script: str, heard: str) -> Confusion:
        """Near are loanwords and names in katakana, and words that share all their vowels."""
        numbers = [re.findall("[〇一二三四五六七八九十百千万億]", text) for text in (script, heard)]
        if all(numbers) and numbers[0] != numbers[1]:
            return "number"
        syllables = (
            re.findall(f"[^{_GLIDES}][{_GLIDES}]*", self.sounds(t)) for t in (script, heard)
        )
        a, b = ([_VOWEL.get(syllable[-1]) for syllable in word] for word in syllables)
        return "near" if a == b or re.search("[ァ-ヶ]{2}", script) else "other"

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
        return max(0, extra) if self.sounds(script)[-1:] == self.sounds(heard)[-1:] else 0

    def ending(self, text: str) -> Ending:
        last = self.sounds(text).rstrip(_GLIDES)[-1:]
        return "open" if last in "アイウエオナニヌネノマミムメモヤユヨラリルレロワン" else "closure"


def _final_length(text: str) -> int:
    """The kana after the last full syllable that only prolong it."""
    length, before = 0, ""
    for kana in filter(str.isalnum, reading(text).translate(_SAME_SOUND)):
        length, before = (length + 1, before) if _prolongs(before, kana) else (0, kana)
    return length
