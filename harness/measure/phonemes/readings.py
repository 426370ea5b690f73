"""Every way in which a Japanese script may be read, as a lattice of words."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from pyopenjtalk.types import MeCabMorph, SurfacePhonemeMapping

from harness.measure.phonemes.kana import katakana
from harness.measure.text.japanese import pyopenjtalk
from harness.model.script import Script

# MeCab's cost above the best analysis, up to which another division into words is believed.
# 目と as モクト costs 1,800 more, and the misreading of 断て as コトワテ 6,600.
_COST_MARGIN = 5000
_ANALYSES = 24
_MOST_VARIANTS = 16
_KANJI = "一-鿿々〆"
_NUMERALS = "0-9〇一二三四五六七八九十百千万億兆何数"
# Latin letters with the digits that touch them, and numbers such as 03-1234, 1/2 or 10:30.
_UNKNOWABLE = re.compile(
    r"[\d.]*(?:[A-Za-z][A-Za-z\d.'_/:+#-]* ?)+[\d.]*|\d+(?:[-−‐/:~〜]\d+)+|\d+(?:\.\d+){2,}"
)
# A cry or a hum that opens a phrase, such as あっ or うーん, whose spelling only hints at its sound
_CRY = re.compile(
    r"(?<!\w)[あいうえおんはひふへほ]{1,3}[っーぁぃぅぇぉ][っーぁぃぅぇぉん]*(?![ぁ-ゖー])"
)
_SENTENCE = re.compile(r"[^。!?]{1,400}[。!?]{0,9}|[。!?]{1,9}")  # that fits Open JTalk's buffer
_SILENT = re.compile(r"[\s、。,.!?…‥・「」『』()\[\]【】〈〉《》\"'“”‘’:;―—]+")
_DIGIT_NAMES = "ゼロ/レー/マル イチ ニ/ニー サン ヨン/シ ゴ/ゴー ロク ナナ/シチ ハチ キュー/ク"
_DIGITS = [names.split("/") for names in _DIGIT_NAMES.split()]
# Forms that careful speakers exchange, within a number and in any word.
_NUMBER_FORMS = (
    ("ジュッ", "ジッ"),
    ("ナナ", "シチ"),
    ("ハッ", "ハチ"),
    ("ゼロ", "レー", "マル"),
    ("イッセン", "セン"),
    ("ンガイ", "ンカイ"),
    ("ンプン", "ンフン"),
    ("ンゲン", "ンケン"),
    ("ハチフン", "ハップン"),
    ("ハチホン", "ハッポン", "ハチポン"),
    ("ハチハイ", "ハッパイ"),
    ("ハチヒキ", "ハッピキ"),
    ("キューネン", "クネン"),
    ("キューニン", "クニン"),
    ("ッキロ", "クキロ", "チキロ"),
    ("ッパー", "クパー", "チパー", "ーパー"),
)
_WORD_FORMS = (("イウ", "ユー"), ("ヲ", "ウォ"), ("ニホン", "ニッポン"))
_PARTICLES = (("は", "ワ"), ("へ", "エ"))  # in two scripts, so that わ cannot become は
_FORMS_OF_WORDS = {"何": ("ナニ", "ナン"), "行く": ("イク", "ユク"), "20歳": ("ハタチ",)}


class Arc(NamedTuple):
    """One reading of the characters from `start` to `end`.

    `kana` is empty for punctuation, and None where the dictionary cannot know the reading.
    """

    start: int
    end: int
    kana: str | None


class Lattice(NamedTuple):
    text: str
    arcs: tuple[Arc, ...]  # in order of their start
    words: tuple[Arc, ...]  # the likeliest division into words, each with its usual reading
    numbers: frozenset[int]  # the characters of numbers with their counters
    names: frozenset[int]  # the characters of proper names in kanji


@lru_cache(1024)
def lattice(script: Script) -> Lattice:
    """A `reading` or a dictionary entry leaves its words no other reading."""
    text = re.sub(r"[\x00-\x1f]", " ", unicodedata.normalize("NFKC", script.spoken))
    text = re.sub(rf"(?<=[ぁ-ヿ{_KANJI}])[〜~](?!\d)", "ー", text)
    arcs: list[Arc] = []
    words: list[Arc] = []
    prone: tuple[list[Arc], list[Arc]] = ([], [])
    for sentence in _SENTENCE.finditer(text):
        for whole, found in zip((words, arcs, *prone), _analysed(sentence[0]), strict=True):
            whole += (Arc(sentence.start() + a, sentence.start() + b, kana) for a, b, kana in found)
    ordered = sorted(dict.fromkeys(words + arcs), key=lambda arc: arc.start)
    numbers, names = (
        {place for arc in marked for place in range(arc.start, arc.end)} for marked in prone
    )
    if script.spoken != script.text:  # a number or a name stays one when it is respelled
        written = lattice(Script.of(script.text, script.language))
        for tag, a, b, c, d in SequenceMatcher(None, written.text, text).get_opcodes():
            for places, before in ((numbers, written.numbers), (names, written.names)):
                if tag == "replace" and not before.isdisjoint(range(a, b)):
                    places.update(range(c, d))
    return Lattice(text, tuple(ordered), tuple(words), frozenset(numbers), frozenset(names))


def _analysed(text: str) -> tuple[list[Arc], ...]:
    """A sentence's words as usually read, its other readings, its numbers and its names."""
    unknowable = [found.span() for kind in (_UNKNOWABLE, _CRY) for found in kind.finditer(text)]
    usual: list[Arc] = []
    others: list[Arc] = []
    numbers: list[Arc] = []
    names: list[Arc] = []
    fixed: set[int] = set()  # the characters that no other analysis may read
    at = 0
    for words in _grouped(pyopenjtalk.g2p_mapping(text)):
        start, end = at, max(word["char_span"][1] for word in words)
        if end <= start:
            continue
        written, at = text[start:end], end
        if _SILENT.fullmatch(written):
            readings: list[str | None] = [""]
        elif any(a < end and start < b for a, b in unknowable) or not all(map(_is_known, words)):
            readings = [None]
        elif written[0].isdecimal() or _is_number(words[0]):
            readings = [*_number_readings(words, written, text[:start])]
            fixed.update(range(start, end) if len(words) > 1 or written[0].isdecimal() else ())
            if written.isdecimal():  # a code or a room number is read digit by digit
                for place, digit in enumerate(written, start):
                    others += (Arc(place, place + 1, k) for k in _DIGITS[int(digit)])
        else:
            readings = [*_word_readings(written, _kana(words))]
        usual.append(Arc(start, end, readings[0]))
        others += (Arc(start, end, kana) for kana in readings[1:])
        if start in fixed and not written.isdecimal():
            numbers.append(usual[-1])
        elif words[0]["pos_group1"] == "固有名詞" and re.match(f"[{_KANJI}]", written):
            names.append(usual[-1])
    if at < len(text):
        usual.append(Arc(at, len(text), "" if _SILENT.fullmatch(text[at:]) else None))
    for morph in _other_analyses(text):
        start, end = morph["char_span"]
        same_place = unicodedata.normalize("NFKC", morph["surface"]) == text[start:end]
        if same_place and fixed.isdisjoint(range(start, end)) and (kana := _morph_kana(morph)):
            others.append(Arc(start, end, kana))
    return usual, others, numbers, names


def _grouped(words: list[SurfacePhonemeMapping]) -> list[list[SurfacePhonemeMapping]]:
    """Joins a number with its counter, since each changes the other's sound, and a small kana
    with the kana before it."""
    groups: list[list[SurfacePhonemeMapping]] = []
    for word in words:
        last = groups[-1][-1] if groups else None
        in_number = last and last["pos_group1"] == "数"
        continues = _is_number(word) or word["pos_group2"] == "助数詞"
        small = katakana(word["surface"][:1]) in tuple("ァィゥェォャュョ")
        overlaps = last and word["char_span"][1] <= last["char_span"][1]
        if last and ((in_number and continues) or (small and last["mora_count"]) or overlaps):
            groups[-1].append(word)
        else:
            groups.append([word])
    return groups


def _is_number(word: SurfacePhonemeMapping) -> bool:
    written = unicodedata.normalize("NFKC", word["surface"])
    return word["pos_group1"] == "数" or bool(re.match(rf"\d|[{_NUMERALS}]+[日月]$", written))


def _is_known(word: SurfacePhonemeMapping) -> bool:
    """Symbols and given names can be read in ways that no dictionary lists, and so can a name
    that the dictionary has to spell out kanji by kanji."""
    written = word["surface"]
    if re.fullmatch("[ぁ-ヺー]+", written):
        return True
    name = word["pos_group1"] == "固有名詞" and (word["pos_group3"] == "名" or len(written) == 1)
    unknown = word["is_unknown"] and word["pos_group1"] != "数"
    return bool(word["mora_count"]) and word["pos"] != "記号" and not (name or unknown)


def _kana(words: list[SurfacePhonemeMapping]) -> str:
    return "".join(word["pron"] for word in words).replace("’", "")


def _morph_kana(morph: MeCabMorph) -> str | None:
    pronunciation = "".join(morph["features"][9:10]).replace("’", "").replace(":", "")
    return pronunciation if re.fullmatch("[ァ-ヶー]+", pronunciation) else None


def _variants(kana: str, forms: tuple[tuple[str, ...], ...]) -> list[str]:
    """The kana themselves, and then with each of their forms exchanged for its equals."""
    equals = {form: group for group in forms for form in group}
    pieces = re.split(f"({'|'.join(sorted(equals, key=len, reverse=True))})", kana)
    choices = [dict.fromkeys((piece, *equals.get(piece, ()))) for piece in pieces]
    return ["".join(one) for one, _ in zip(product(*choices), range(_MOST_VARIANTS), strict=False)]


def _word_readings(written: str, usual: str) -> Iterator[str]:
    if re.fullmatch("[ぁ-ヺー]+", written):
        # The analysis of a long run of kana is unreliable, so any は or へ may be a particle.
        literal = map(katakana, _variants(written, _PARTICLES))
        found = [usual, *literal] if usual.isalpha() else [*literal]
    else:
        found = [usual, *_entries(written), *_FORMS_OF_WORDS.get(written, ())]
    for kana in found:
        yield from _variants(kana, _WORD_FORMS)


def _number_readings(
    words: list[SurfacePhonemeMapping], written: str, before: str
) -> Iterator[str]:
    """A number and its counter have one reading, whatever else their kanji could be."""
    usual = _kana(words)
    yield from _variants(usual, _NUMBER_FORMS)
    yield from _FORMS_OF_WORDS.get(written, ())
    if written in ("1日", "一日"):
        yield from ("ツイタチ",) if before.endswith("月") else ("ツイタチ", "イチニチ")
    elif not written[0].isdecimal():  # 十分 and 一時 are also words
        yield from _entries(written)


@lru_cache(8192)
def _entries(word: str) -> tuple[str, ...]:
    """The readings that the dictionary lists for the word as a whole."""
    paths = [path["morphs"] for path in pyopenjtalk.run_mecab_nbest_features(word, _ANALYSES)]
    found = (_morph_kana(morphs[0]) for morphs in paths if len(morphs) == 1)
    return tuple(dict.fromkeys(filter(None, found)))


def _other_analyses(text: str) -> Iterator[MeCabMorph]:
    paths = pyopenjtalk.run_mecab_nbest_features(text, _ANALYSES) if text.strip() else []
    for path in paths:
        if path["path_cost"] - paths[0]["path_cost"] <= _COST_MARGIN:
            yield from path["morphs"]
