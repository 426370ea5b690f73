"""Converts between kana and the phonemes that the head writes.

The phonemes are Open JTalk's, except that a palatal consonant is two (`k y a` for キャ), a devoiced
vowel is the plain vowel, and the second half of a long vowel is `:`.
"""

import re
from collections.abc import Sequence

BLANK = 0  # the index of CTC's symbol for "nothing new"
LONG, GEMINATE, NASAL = ":", "Q", "N"
VOWELS = ("a", "i", "u", "e", "o")
CONSONANTS = (*"kgsztdnhfbpmyrwj", "sh", "ch", "ts")
SYMBOLS = ("", *VOWELS, LONG, GEMINATE, NASAL, *CONSONANTS)
INDEX = {symbol: index for index, symbol in enumerate(SYMBOLS)}

# Where two spellings sound alike, the first is the one that is written back.
_ROWS = {
    "": "ア イ ウ エ オ",
    "k": "カ キ ク ケ コ",
    "g": "ガ ギ グ ゲ ゴ",
    "s": "サ スィ ス セ ソ",
    "sh": "シャ シ シュ シェ ショ",
    "z": "ザ ズィ ズ ゼ ゾ",
    "j": "ジャ ジ ジュ ジェ ジョ",
    "t": "タ ティ トゥ テ ト",
    "ch": "チャ チ チュ チェ チョ",
    "ts": "ツァ ツィ ツ ツェ ツォ",
    "d": "ダ ディ ドゥ デ ド",
    "n": "ナ ニ ヌ ネ ノ",
    "h": "ハ ヒ - ヘ ホ",
    "f": "ファ フィ フ フェ フォ",
    "b": "バ ビ ブ ベ ボ",
    "p": "パ ピ プ ペ ポ",
    "m": "マ ミ ム メ モ",
    "y": "ヤ - ユ イェ ヨ",
    "r": "ラ リ ル レ ロ",
    "w": "ワ ウィ - ウェ ウォ",
    "k w": "クァ クィ - クェ クォ",
    "g w": "グァ グィ - グェ グォ",
} | {
    f"{consonant} y": f"{kana}ャ - {kana}ュ {kana}ェ {kana}ョ"
    for consonant, kana in zip("kgnhbpmrtdf", "キギニヒビピミリテデフ", strict=True)
}
_MORAE = {
    kana: (*onset.split(), vowel)
    for onset, row in _ROWS.items()
    for kana, vowel in zip(row.split(), VOWELS, strict=True)
    if kana != "-"
} | {"ー": (LONG,), "ッ": (GEMINATE,), "ン": (NASAL,)}
_KANA = {phonemes: kana for kana, phonemes in _MORAE.items()}
_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_SAME_SOUND = str.maketrans("ヲヂヅヰヱヵヶヮ", "オジズイエカケァ")
_LOANS = {"ヴァ": "バ", "ヴィ": "ビ", "ヴェ": "ベ", "ヴォ": "ボ", "ヴャ": "ビャ", "ヴュ": "ビュ"}
_LOANS |= {"ヴョ": "ビョ", "ヴ": "ブ"}
_FULL_SIZE = str.maketrans("ァィゥェォャュョ", "アイウエオヤユヨ")
_MORA = re.compile("|".join(sorted(_MORAE, key=len, reverse=True)) + "|[ァィゥェォャュョ]")


def katakana(text: str) -> str:
    return text.translate(_KATAKANA)


def morae(kana: str) -> list[str]:
    """Splits kana into morae, with one spelling for each sound. Other characters are dropped."""
    plain = katakana(kana).translate(_SAME_SOUND)
    plain = re.sub("|".join(_LOANS), lambda loan: _LOANS[loan[0]], plain)
    return [mora if mora in _MORAE else mora.translate(_FULL_SIZE) for mora in _MORA.findall(plain)]


def phonemes(kana: str) -> tuple[str, ...]:
    """The phonemes of kana as they are pronounced. A vowel that repeats the last one is `:`."""
    found: list[str] = []
    for phrase in re.split(r"\W", kana):
        before = ""
        for mora in morae(phrase):
            found += (LONG,) if before in VOWELS and _MORAE[mora] == (before,) else _MORAE[mora]
            before = found[-1]
    return tuple(found)


def spell(sounds: Sequence[str]) -> str:
    """Writes phonemes in katakana. A lone consonant gets the vowel that devoicing hides."""
    kana, at = "", 0
    while at < len(sounds):
        sizes = [size for size in (3, 2, 1) if tuple(sounds[at : at + size]) in _KANA]
        if sizes:
            kana += _KANA[tuple(sounds[at : at + sizes[0]])]
        else:
            hidden = "i" if sounds[at] in ("sh", "ch", "j", "h") else "u"
            kana += _KANA.get((sounds[at], hidden), "ウ")
        at += sizes[0] if sizes else 1
    return kana
