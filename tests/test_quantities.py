"""A different number, unit or sign is a difference, and another spelling of the same is none."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.measure.text import language_rules
from harness.measure.text.compare import mismatches
from harness.measure.text.numerals import spelled_out

FRAMES = {
    "en": "They said {} today.",
    "ja": "答えは{}です。",
    "de": "Sie sagten {} heute.",
    "fr": "Ils ont dit {} hier.",
    "zh": "答案是{}。",
    "haw": "Aia {} ma laila.",
}


def kinds(language, script, heard, reading=None):
    rules = language_rules(language)
    found = mismatches(rules, script, reading or script, heard)
    return [rules.confusion(one.script, one.heard) for one in found]


def pairs(table):
    """Each row is a language and its pairs, written as `one | other; one | other`."""
    return [
        (language, *(FRAMES[language].format(side.strip()) for side in pair.split("|")))
        for language, row in table
        for pair in row.split(";")
    ]


SAME = [
    ("en", "$25 | twenty-five dollars; $25 | 25 dollars; $1 | a dollar; £3 | three pounds"),
    ("en", "$15.50 | fifteen dollars and fifty cents; $15.50 | 15 dollars 50; $0.50 | 50 cents"),
    ("en", "$15.00 | $15; $2.5 million | two point five million dollars; $5M | $5,000,000"),
    ("en", "1,000 | 1000; 1,000 | a thousand; 105 | one hundred and five; 1,500 | fifteen hundred"),
    ("en", "555 | five five five; 555 | 5-5-5; 911 | nine one one; 555-1234 | 5551234"),
    ("en", "1-800-555-0199 | one eight hundred, five five five, oh one nine nine"),
    ("en", "4111 1111 1111 1234 | 4111111111111234; 007 | zero zero seven"),
    ("en", "3:00 | three o'clock; 3:00 | 3; 3:30 | 3.30; 3:30 | 330; 3:05 | three oh five"),
    ("en", "9 a.m. | 9am; 9:00 PM | nine p.m.; 10.15 a.m. | ten fifteen AM"),
    ("en", "1920 | nineteen twenty; 2024 | two thousand and twenty-four; 1905 | nineteen oh five"),
    ("en", "the 1920s | the nineteen twenties; nineteen twenty is | 1920s"),
    ("en", "April 1 | April first; April 1 | April 1st; 4 July | the 4th of July; 4/1 | April 1st"),
    ("en", "22nd | twenty-second; 1/3 | one third; 2½ | two and a half; 24/7 | twenty-four seven"),
    ("en", "-5 | minus five; −5 | negative 5; 2.5 | two point five; 2.50 | 2.5; .5 | 0.5"),
    ("en", "5% | five per cent; 5 km | five kilometres; 1kg | one kilogram; #5 | number five"),
    ("en", "-5℃ | minus 5 degrees Celsius; 60 mph | sixty miles per hour; 2 + 2 | two plus two"),
    ("en", "COVID-19 | Covid nineteen; a 5-star hotel | a five star hotel; MP3 | M P three"),
    ("en", "Q&A | Q and A; he's done | he has done; café | cafe; OK | okay; can't | cannot"),
    ("ja", "4月1日 | 四月一日; 4月1日 | しがつついたち; 8日 | ようか; 4日 | よっか; 10月 | 十月"),
    ("ja", "1,000円 | 千円; 一千円 | 1000円; 1万2千円 | 12000円; ¥500 | 五百円; $15 | 15ドル"),
    ("ja", "-5℃ | マイナス5度; 5% | 五パーセント; 2.5 | 二点五; 0.5 | れいてんご; +3 | プラス3"),
    ("ja", "7:10 | 7時10分; 3:00 | 三時; 09:05 | 9時5分; 2:30 | 2時半; 4/1 | 4月1日; 1/3 | 3分の1"),
    ("ja", "1階 | 一回; 3か月 | 3ヶ月; 二十歳 | 20才; 8つ | やっつ; 1人 | ひとり; 110番 | 百十番"),
    ("ja", "5km | 5キロ; 5kg | 5キログラム; 3〜5個 | 3から5個; 10分 | 十分; 1番と2番 | 一番と2番"),
    ("ja", "272℃ | 272度C"),
    ("ja", "03-1234-5678 | 0 312345678; 03-1234-5678 | 03の1234の5678; 1、2、3 | 一二三"),
    ("de", "2,5 | 2.5; 1.000 | 1000; 1 000 | 1.000; 5 € | €5; 25 | fünfundzwanzig; 5 % | 5%"),
    ("de", "2,5 | zwei Komma fünf; -5 | minus fünf; am 3. Mai | am dritten Mai; 15:30 | 15.30"),
    ("fr", "80 | quatre-vingts; 1 | une"),
    ("zh", "25个 | 二十五个; 2024年 | 二〇二四年"),
]
DIFFERENT = [
    ("en", "fifteen dollars | 15; fifteen dollars | 15 euros; fifteen dollars | 15 cents"),
    ("en", "$15 | 15; $15 | €15; $15 | $50; $15.50 | $1550; $2.50 | $250; $5 | $5 million"),
    ("en", "minus five | five; -5 | 5; -5 | +5; 2.5 | 25; 1.25 | 125; 1.25 miles | 125 miles"),
    ("en", "two point five | twenty-five; 0.5% | 5%; 5% | 5; 5 km | 5 kg; 70°F | 70°C"),
    ("en", "555 | 55; 555-1234 | 555-1243; 1,000 | 10,000; 3rd | 3; 1/2 | 12; 1920 | 1912"),
    ("en", "9 a.m. | 9 p.m.; 3:30 | 3:13; April 1 | May 1; five minutes | five seconds"),
    ("ja", "4月1日 | 4月2日; 4月4日 | 4月8日; 四日 | 八日; 1月 | 7月; 20日 | 2日; 4つ | 8つ"),
    ("ja", "10円 | 50円; 十円 | 五十円; 500円 | 500ドル; $15 | 15; ¥500 | 500; 15ドル | 15ユーロ"),
    ("ja", "-5度 | 5度; マイナス5度 | 5度; 2.5 | 25; 5% | 5; 5% | 5割; 5km | 5kg; 5分 | 5秒"),
    ("ja", "午前2時 | 午後2時; 7時 | 7時半; 1時 | 1時間; 7:10 | 7時20分; 3個 | 3箱; 1万円 | 1億円"),
    ("ja", "りんごを4つ | りんごをやっつ; 地下1階 | 1階"),
    ("en", "April third | 4th of July; half past two | 3:00; 5 dollars and 50 cents | $5.15"),
    ("ja", "03-1234-5678 | 03-1234-5679; 090-5551-0200 | 090-551-0200"),
    ("de", "2,5 | 25; -5 | 5; 5 € | 5 $; 5 % | 5; 0,500 | 500; 1.000 | 100"),
    ("zh", "2.5 | 25; 5% | 5"),
    ("de", "1.4.2024 | 2.4.2024"),
    ("haw", "2.5 | 25"),
]


@pytest.mark.parametrize(("language", "one", "other"), pairs(SAME))
def test_another_spelling_of_a_quantity_is_no_difference(language, one, other):
    assert kinds(language, one, other) == kinds(language, other, one) == []


@pytest.mark.parametrize(("language", "one", "other"), pairs(DIFFERENT))
def test_another_number_unit_or_sign_is_a_number_difference(language, one, other):
    assert kinds(language, one, other) == kinds(language, other, one) == ["number"]


@pytest.mark.parametrize(
    ("language", "script", "heard"),
    pairs(
        [
            ("ja", "15ユーロ | 15ユード; 100人 | 確認"),
            ("en", "five | fire"),
            ("de", "5 % | 5 Prozent"),
        ]
    ),
)
def test_an_ordinary_word_in_a_quantitys_place_is_not_one(language, script, heard):
    (kind,) = kinds(language, script, heard)
    assert kind != "number"


def test_a_misheard_word_is_weighed_apart_from_the_number_next_to_it():
    assert kinds("ja", "切手5枚をください", "切符1枚をください") == ["other", "number"]


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("0 312345679", ("0 31234567", "8", "9", "")),
        ("031 235-678", ("031 23", "4", "", "5-678")),
        ("03123445678", ("031234", "", "4", "5678")),
        ("312345678", ("", "0", "", "312345678")),
    ],
)
def test_a_wrong_digit_is_weighed_in_whispers_own_grouping(heard, expected):
    (one,) = mismatches(language_rules("ja"), "03-1234-5678", "03-1234-5678", heard)
    assert (one.before, one.script, one.heard, one.after) == expected
    assert language_rules("ja").confusion(one.script, one.heard) == "number"


NUMBERS = st.integers(0, 40) | st.integers(0, 10**7)


@given(st.sampled_from(["en", "ja", "de"]), NUMBERS, NUMBERS)
def test_a_numeral_agrees_with_its_own_words_and_with_no_other_number(language, one, other):
    frame = FRAMES[language].format
    words = spelled_out(str(one), language)[0]
    assert kinds(language, frame(words), frame(one)) == []
    assert kinds(language, frame(one), frame(other)) == ["number"] * (one != other)


@pytest.mark.parametrize("counter", "日月時分人つ個本階円")
def test_no_two_counts_of_a_japanese_counter_agree(counter):
    texts = [f"これは{count}{counter}です" for count in range(1, 10)]
    found = {tuple(kinds("ja", one, other)) for one in texts for other in texts if one != other}
    assert found == {("number",)}


@pytest.mark.parametrize(
    ("script", "reading", "heard", "expected"),
    [
        ("4月1日です。", "しがつついたちです。", "4月1日です", []),
        ("4月1日です。", "しがつついたちです。", "4月2日です", ["number"]),
        ("4月4日です。", "しがつよっかです。", "4月8日です", ["number"]),
        ("2-1で勝った。", "にたいいちでかった。", "2対1で勝った", []),
    ],
)
def test_a_reading_does_not_hide_a_number(script, reading, heard, expected):
    assert kinds("ja", script, heard, reading) == expected


@pytest.mark.parametrize("language", ["en", "ja", "de"])
def test_thousands_of_digits_are_compared_like_any_other_number(language):
    assert set(kinds(language, "7" * 4500, "12")) == {"number"}


@pytest.mark.slow
def test_comparing_texts_does_not_import_pytorch():
    code = (
        "import sys; from harness.measure.text import compare, language_rules as rules\n"
        "for code in ('en', 'ja', 'de'):\n"
        "    (found,) = compare.mismatches(rules(code), 'grey $25', 'grey $25', 'grey 26')\n"
        "    rules(code).confusion(found.script, found.heard), rules(code).letters('25')\n"
        "assert not {'torch', 'whisper', 'numba'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
