import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.measure.text import japanese, language_rules
from harness.measure.text.compare import divide, mismatches
from harness.model.script import MAX_CHARACTERS, Script, language_code


def edits(language, script, heard):
    found = mismatches(language_rules(language), script, script, heard)
    return [(m.inserted, m.missing, m.replaced) for m in found]


@pytest.mark.parametrize(
    ("language", "script", "heard"),
    [
        ("ja", "こんにちは。", "こんにちわ"),
        ("ja", "切符を買ってきてください。", "キップを買って来て下さい"),
        ("ja", "料金は五百円です。", "料金は500円です"),
        ("ja", "会議は３時です", "会議は三時です"),
        ("ja", "橋を渡る", "箸を渡る"),
        ("ja", "じゅうぶんに休んだ", "十分に休んだ"),
        ("ja", "はやばやと帰る", "早々と帰る"),
        ("ja", "ヴァイオリンを弾く", "バイオリンを弾く"),
        ("ja", "ｺｰﾋｰ", "珈琲"),
        ("en", "It costs twenty-five dollars.", "it costs $25"),
        ("en", "Dr. Smith won’t come.", "Doctor Smith will not come"),
        ("en", "The colour is grey.", "The color is gray."),
        ("en", "Hello every one", "Hello, everyone!"),
        ("de", "Die Straße ist naß.", "die strasse ist nass"),
        ("zh", "你好，世界。", "你好世界"),
    ],
)
def test_spelling_is_not_a_difference(language, script, heard):
    assert edits(language, script, heard) == []


@pytest.mark.parametrize(
    ("language", "script", "heard", "expected"),
    [
        ("ja", "つまり、こういうことです。", "つまり、こういうことです。ヴェー", [(2, 0, 0)]),
        ("ja", "ご覧ください。", "ご覧ください。いや。", [(2, 0, 0)]),
        ("ja", "赤い花が咲いた", "花が咲いた", [(0, 3, 0)]),
        ("ja", "猫が好きで馬も好き", "箱が好きで熊も好き", [(0, 0, 1), (0, 0, 1)]),
        ("ja", "こんにちは", "", [(0, 5, 0)]),
        ("en", "I think so.", "I um think so.", [(2, 0, 0)]),
        ("en", "Call me (not him).", "Call me.", [(0, 6, 0)]),
    ],
)
def test_differences_are_counted_where_they_are(language, script, heard, expected):
    assert edits(language, script, heard) == expected


@pytest.mark.parametrize(
    ("language", "script", "heard", "count"),
    [
        ("ja", "こんにちは。", "こんにちわぁ", 1),
        ("ja", "こんにちは。", "こんにちわー", 1),
        ("ja", "こんにちは。", "こんにちわあ。", 1),
        ("ja", "こんにちは。", "こんにちは〜", 1),
        ("ja", "こんにちは。", "こんにちわーーー!", 3),
        ("ja", "そうです。", "そうですぅ", 1),
        ("ja", "こんにちは。", "こんにちわ", 0),
        ("ja", "ありがとう。", "ありがとー", 0),
        ("ja", "珈琲", "コーヒー", 0),
        ("ja", "そうだねー", "そうだねぇ", 0),
        ("ja", "かこ", "加工", 0),
        ("en", "Hello.", "Hellooo!", 1),
        ("en", "I see you too.", "I see you too.", 0),
    ],
)
def test_stretched_endings_in_the_transcript_are_counted(language, script, heard, count):
    assert language_rules(language).stretches(script, heard) == count


TEXTS = st.text("あいうかきこっんーゃヴアパ今日人猫三15aB 、。?😀\x00", max_size=12)


@given(st.sampled_from(["ja", "en", "de"]), TEXTS, TEXTS)
def test_any_two_texts_can_be_compared(language, script, heard):
    rules = language_rules(language)
    assert edits(language, script, script) == []
    assert all(sum(counts) > 0 for counts in edits(language, script, heard))
    assert rules.stretches(script, heard) >= 0 == rules.stretches(script, script)


def test_a_script_is_divided_where_its_pieces_were_heard():
    parts = divide(
        language_rules("en"), "One cat sat. Two dogs ran.", ["one hat sat", "", "two dogs"]
    )
    assert parts == ["One cat sat.", "", " Two dogs ran."]


def test_a_dictionary_replaces_whole_words_longest_first():
    script = Script.of("AI said AI Lab", "en", dictionary={"ai": "ay eye", "AI Lab": "the lab"})
    assert script.spoken == "ay eye said the lab"


def test_language_names():
    assert {language_code(name) for name in ("JA", "ja-JP", "JP", " Japanese")} == {"ja"}
    with pytest.raises(ValueError, match="no language 'xx'"):
        language_code("xx")


@pytest.mark.parametrize(
    ("heard", "differs"),
    [
        ("東京から大阪へ行きます", False),
        ("大阪から東京へ行きます", True),
        ("大阪から大阪へ行きます", True),
        ("東京から東京へ行きます", True),
    ],
)
@pytest.mark.parametrize(
    "reading", ["とうきょうからおおさかへいきます。", "とんきんからおおざかへいきます。"]
)
def test_with_a_reading_the_scripts_own_words_agree_only_in_their_places(reading, heard, differs):
    found = mismatches(language_rules("ja"), "東京から大阪へ行きます。", reading, heard)
    assert bool(found) == differs


def test_a_word_with_a_reading_does_not_hide_the_loss_of_its_neighbour():
    rules, script = language_rules("ja"), ("月見里太郎さんです。", "つきみさとたろうさんです。")
    assert mismatches(rules, *script, "月見里太郎さんです") == []
    assert mismatches(rules, *script, "月見里さんです") != []


@pytest.mark.parametrize(
    ("script", "heard", "differs"),
    [
        ("ギットクローンを実行します。", "Git Cloneを実行します", False),
        ("git cloneを実行します。", "ギットクローンを実行します", False),
        ("Speakerを選びます。", "スピーカーを選びます", False),
        ("Speakerを選びます。", "speakerを選びます", False),
        ("SPEAKERを選びます。", "Speakerを選びます", False),
        ("apiとnpmを使います。", "APIとNPMを使います", False),
        ("Speakerを選びます。", "エスピーイーエーケーイーアールを選びます", True),
        ("Speakerを選びます。", "SPEAKERを選びます", True),
        ("Speakerを選びます。", "スニーカーを選びます", True),
    ],
)
def test_an_english_word_in_japanese_is_read_as_a_loanword(script, heard, differs):
    assert bool(edits("ja", script, heard)) == differs


@pytest.mark.parametrize("guess", [0, 1])
def test_nani_is_read_the_same_with_and_without_onnxruntime(monkeypatch, guess):
    """`predict` is pyopenjtalk's model for 何, which always gives 0 without onnxruntime."""
    monkeypatch.setattr("pyopenjtalk.utils.predict", lambda nodes: guess)
    japanese._analysed.cache_clear()
    texts = ("何ですか", "何て言った", "何なの", "何を", "何から", "何食べる")
    readings = [japanese.reading(text)[:2] for text in texts]
    assert readings == ["ナン"] * 3 + ["ナニ"] * 3


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "the cat sat on a mat and we ran to it in time"),
        ("ja", "猫が 駅の 本を 雨は 山に 見た 赤い 朝と 花も 歌う 静かな"),
    ],
)
@pytest.mark.parametrize("heard_words", [6, 400])
def test_unrelated_texts_differ_in_few_places(language, words, heard_words):
    """Each place costs passes of Whisper's decoder, and other readings cost analyses."""
    rules, choices = language_rules(language), random.Random(1).choices
    script = (rules.space.join(choices(words.split(), k=1700)))[:MAX_CHARACTERS]
    found = edits(language, script, rules.space.join(choices(words.split(), k=heard_words)))
    assert 1 <= len(found) <= 4
    assert sum(map(sum, found)) > len(rules.sounds(script)) / 2


def test_a_long_script_keeps_each_small_difference_apart():
    script = "The cat sat on the mat all day. " * 40
    assert edits("en", script, script.replace("cat", "hat")) == [(0, 0, 1)] * 40


@given(st.sampled_from(["ja", "en", "de"]), st.text("あ日円十 aB.,:/$%-0125½°'", max_size=12))
def test_any_quantity_can_be_read(language, text):
    rules = language_rules(language)
    assert rules.sounds(text) in rules.readings(text)
    assert rules.confusion(text, text) != "number"
    assert text in rules.spellings(text)
