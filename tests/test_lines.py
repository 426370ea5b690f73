"""The lint of a corpus's script."""

import pytest

from harness.config.probes import Probe
from harness.config.voices import load_config
from harness.corpus.lines import fault_in, read_lines
from harness.support.errors import VoicesError


def voice(folder, language="ja", build="{}"):
    (folder / "probes.yaml").write_text("- unused")
    keys = f"engine: openjtalk, language: {language}, probes: probes.yaml, build: {build}"
    (folder / "voices.yaml").write_text(f"voices: {{a: {{{keys}}}}}")
    return load_config(folder / "voices.yaml").voices["a"]


@pytest.mark.parametrize(
    ("language", "text", "stutters"),
    [
        ("ja", "だ、誰ですか。", True),
        ("ja", "えっと、ちょ、ちょっと待って。", True),
        ("ja", "そ…それは違う。", True),
        ("ja", "あっ、ありがとう。", True),
        ("ja", "あ、猫がいる。", False),
        ("ja", "私は、私の道を行く。", False),
        ("ja", "本が、学校にあります。", False),
        ("ja", "はい、入ります。", False),
        ("en", "W-what is that?", True),
        ("en", "I... I don't know.", True),
        ("en", "Th-that is mine.", True),
        ("en", "Please re-read the T-shirt.", False),
        ("en", "It was so-so, and my co-coach agreed.", False),
    ],
)
def test_stutters(tmp_path, language, text, stutters):
    assert bool(fault_in(Probe(text=text), voice(tmp_path, language))) == stutters
    assert not fault_in(Probe(text=text), voice(tmp_path, language, "{allow_stutters: true}"))


def test_every_fault_is_named_with_its_line(tmp_path):
    text = "neutral:\n- はい。\n- やった🎉\n- はい！\n- a|b\njoy:\n- はい。\njyo:\n- いいえ。\n"
    (tmp_path / "lines.yaml").write_text(text, "utf-8")
    with pytest.raises(VoicesError) as raised:
        read_lines(tmp_path / "lines.yaml", voice(tmp_path), ["neutral", "joy"])
    faults = [line.partition("lines.yaml:")[2] for line in str(raised.value).splitlines()[1:]]
    expected = {"3": "emoji", "4": "repeats", "5": "'|'", "9": "did you mean 'joy'"}
    assert [fault[0] for fault in faults] == list(expected)
    assert all(words in fault for fault, words in zip(faults, expected.values(), strict=True))


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.yaml", "neutral: [はい、そう]\nJoy:\n- {text: いいえ, caption: 明るく}\n-\n", "utf-8"),
        (
            "a.csv",
            "台本\r\n感情,セリフ,Caption\r\n,はい、そう,\r\n,,\r\nJOY,いいえ,明るく\r\n",
            "cp932",
        ),
        ("a.txt", "text\tstyle\tcaption\nはい、そう\tneutral\nいいえ\tjoy\t明るく\n", "utf-16"),
        ("a.csv", "text;style;caption\nはい、そう;neutral\nいいえ;ｊｏｙ;明るく\n", "utf-8-sig"),
    ],
)
def test_scripts_as_people_save_them(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    lines = read_lines(tmp_path / name, voice(tmp_path), ["neutral", "joy"])
    found = [(line.style, line.probe.text, line.caption) for line in lines]
    assert found == [("neutral", "はい、そう", None), ("joy", "いいえ", "明るく")]


def test_lines_without_a_header_are_not_all_taken_for_neutral(tmp_path):
    (tmp_path / "a.txt").write_text("joy|いいえ\n", "utf-8")
    with pytest.raises(VoicesError, match="has no header with 'text'"):
        read_lines(tmp_path / "a.txt", voice(tmp_path), ["neutral", "joy"])


@pytest.mark.parametrize(
    "text",
    [
        "text,style name\nはい,neutral\nいいえ,joy\n",
        "Script\ntext,style\nはい,neutral\nいいえ,joy\n",
        "セリフ,\n,\nスタイル名,テキスト\nneutral,はい\njoy,いいえ\n",
        '{"text": "はい"}\n{"text": "いいえ", "Style Name": "joy"}\n',
    ],
)
def test_the_styles_of_a_table_are_found(tmp_path, text):
    (tmp_path / "a.csv").write_text(text, "utf-8")
    lines = read_lines(tmp_path / "a.csv", voice(tmp_path), ["neutral", "joy"])
    assert [(line.style, line.probe.text) for line in lines] == [
        ("neutral", "はい"),
        ("joy", "いいえ"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("style,text\njoy,はい\n,いいえ\n", "a.csv:3: the style is blank.*merged cells, 'joy'"),
        ("text,mood\nはい,joy\n", "a.csv:2: the column 'mood' is not known"),
        ('{"text": "はい", "mood": "joy"}\n', "a.csv:1: the column 'mood' is not known"),
        ("Script,\nline,mood\nはい,joy\n", "a.csv:2: the column 2 is not known"),
        ("Script\nline,mood\nはい,joy\n", "a.csv:2: 2 cells under 1 columns"),
    ],
)
def test_a_table_whose_styles_are_uncertain_is_refused(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text, "utf-8")
    with pytest.raises(VoicesError, match=cause):
        read_lines(tmp_path / "a.csv", voice(tmp_path), ["neutral", "joy"])


def test_a_table_of_only_text_is_neutral_and_its_title_is_no_line(tmp_path):
    (tmp_path / "a.csv").write_text("Script\n\ntext\nはい\nいいえ\n", "utf-8")
    lines = read_lines(tmp_path / "a.csv", voice(tmp_path), ["neutral", "joy"])
    assert [line.probe.text for line in lines] == ["はい", "いいえ"]
    assert {line.style for line in lines} == {"neutral"}
