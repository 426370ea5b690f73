"""Numbers in Japanese text: their symbols, their counters and their values."""

import re
import unicodedata
from typing import TYPE_CHECKING, Literal

from harness.measure.text.numerals import MAX_DIGITS

if TYPE_CHECKING:
    from pyopenjtalk.types import NJDFeature

# "counted" is a number and its counter in one morpheme.
Part = Literal["sign", "number", "counted", "unit"]

_DIGITS = str.maketrans("〇零一二三四五六七八九", "00123456789")
_PLACES = {"十": 10, "百": 100, "千": 1000}
_MYRIADS = {"万": 10**4, "億": 10**8, "兆": 10**12}
_NUMERAL = "[0-9〇零一二三四五六七八九十百千万億兆]"
_NUMBER = re.compile(rf"{_NUMERAL}+(?:(?:,(?=[0-9]{{3}})| +){_NUMERAL}+)*")
# The dictionary has some numbers with their counter as one word, such as 四日 and 千円.
_COUNTED = re.compile(rf"{_NUMERAL}+(?:[日月年時分秒週人名つ個本枚回階番度円歳倍割][間目半]?)")
# The native numerals, which Whisper sometimes writes in kana.
_NATIVE = re.compile(
    "(ひと|ふた|みっ|よっ|いつ|むっ|なな|やっ|ここの)つ|ひとり|ふたり|ついたち"
    "|(ふつ|みっ|よっ|むい|なの|よう|ここの|とお|はつ)か"
)
_SIGNS = ("マイナス", "プラス", "氷点下", "零下", "地下", "午前", "午後")
_CURRENCIES = {"$": "ドル", "¥": "円", "€": "ユーロ", "£": "ポンド", "₩": "ウォン"}
# Besides what the dictionary tags as a counter.
_UNITS = (*_CURRENCIES.values(), "セント", "元", "半", "間", "目", "つ")

# A hyphen is no minus sign in a code (A-1, 03-1234), in a name (タイプ-1) or in a range (9時-5時).
_SIGN_MAY_FOLLOW = "(?<![0-9A-Za-zァ-ー%])(?<![0-9][一-鿿])"
_AMOUNT = r"([0-9][0-9,]*(?:\.[0-9]+)?[万億兆]?)"
_SYMBOLS = [
    (rf"{_SIGN_MAY_FOLLOW}[-−](?=[$¥€£]?[0-9])", "マイナス"),
    (rf"{_SIGN_MAY_FOLLOW}\+(?=[0-9])", "プラス"),
    *((rf"\{sign} ?{_AMOUNT}(?:{name})?", rf"\1{name}") for sign, name in _CURRENCIES.items()),
    *((rf"(?<=[0-9]) ?\{sign}", name) for sign, name in _CURRENCIES.items()),
    (r"(?<=[0-9]) ?%", "パーセント"),
    (r"(?<=[0-9]) ?(°C?|度C(?![A-Za-z]))", "度"),
    (r"(?<![0-9:])0?([12]?[0-9]):00(?![0-9:])", r"\1時"),
    (r"(?<![0-9:])0?([12]?[0-9]):(?:0|(?=[1-5][0-9]))([0-9]{1,2})(?![0-9:])", r"\1時\2分"),
]
_SHORT_FORMS = [
    (r"(?<=[0-9]) ?k[mg]", "キロ"),
    (r"(?<=[0-9]) ?cm", "センチ"),
    (r"(?<=[0-9]) ?m[mlLg]", "ミリ"),
    (r"(?<=[0-9])[-−](?=[0-9])", "の"),
    (r"(?<=[0-9])時30分", "時半"),
    (r"([0-9]{4})/([0-9]{1,2})/([0-9]{1,2})", r"\1年\2月\3日"),
    (r"(?<![0-9/])([0-9]{1,2})/([0-9]{1,2})(?![0-9/])", r"\1月\2日"),
    (r"(?<![0-9/])([0-9]{1,3})/([0-9]{1,3})(?![0-9/])", r"\2分の\1"),
]


def with_symbols_as_words(text: str) -> str:
    """Such as マイナス5度 for -5°C. The dictionary would read most of these symbols as pauses."""
    if re.search("[0-9]", text):
        for pattern, words in _SYMBOLS:
            text = re.sub(pattern, words, text)
    return text


def other_wordings(text: str) -> set[str]:
    """The text, and the text with its numbers worded in another usual way."""
    return {text, *(re.sub(pattern, words, text) for pattern, words in _SHORT_FORMS)}


def abbreviated_units(text: str) -> list[str]:
    return re.findall(r"(?<=[0-9]) ?([kcm][mlg])", text.lower())


def quantity_part(
    node: "NJDFeature", following: "NJDFeature | None", previous: Part | None
) -> Part | None:
    """Which part of a quantity a morpheme is, given the part that the one before it is."""
    if node["string"] in _SIGNS and following and quantity_part(following, None, None):
        return "sign"
    written = unicodedata.normalize("NFKC", node["string"])
    if node["pos_group1"] in ("数", "副詞可能") and _NUMBER.fullmatch(written):
        return "number"
    cut_off_counter = (
        following and following["string"] == "つ" and _NATIVE.fullmatch(written + "つ")
    )
    if cut_off_counter or (previous == "number" and written == "."):
        return "number"
    if _COUNTED.fullmatch(written) or _NATIVE.fullmatch(written):
        return "counted"
    is_unit = node["pos_group2"] == "助数詞" or written in _UNITS
    return "unit" if is_unit and previous in ("number", "counted", "unit") else None


def in_digits(text: str) -> str:
    """Such as 12000円 for 一万二千円, 1万2千円 or 12,000円."""
    return _NUMBER.sub(lambda number: _digits(number[0]), text).strip()


def value(quantity: str) -> str:
    """The digits of a quantity, with its decimal point."""
    return re.sub("[^0-9.]", "", re.sub("[点・](?=[0-9])", ".", in_digits(quantity)))


def _digits(number: str) -> str:
    number = re.sub("[, ]", "", number).translate(_DIGITS)
    if number.isdigit() or len(number) > 2 * MAX_DIGITS:
        return number
    total = group = current = 0
    for part in re.findall(r"[0-9]+|.", number):
        if part in _PLACES:
            group, current = group + (current or 1) * _PLACES[part], 0
        elif part in _MYRIADS:
            total, group, current = total + (group + current or 1) * _MYRIADS[part], 0, 0
        else:
            current = int(part)
    return str(total + group + current)
