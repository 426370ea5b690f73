"""A scan or a trim with the settings of a configured voice, and the findings in its JSON."""

import json
from pathlib import Path

import pytest
import soundfile
from speaker import damaged
from stand_in import StandIn

import harness
from harness.checks.loudness import Loudness
from harness.cli import main

TEXT = "こんにちは。"
TAILS_ALLOWED = {"trailing": {"max_seconds": 2}}


@pytest.fixture
def corpus(project):
    """One clip with a tail, listed in three styles. Only `calm and slow` allows the tail."""
    soundfile.write("tail.wav", *damaged(TEXT, "tail"), "FLOAT")
    rows = [f"tail.wav,{TEXT},{style}\n" for style in ("neutral", "Calm and slow", "unnamed")]
    Path("list.csv").write_text("file,text,style\n" + "".join(rows), "utf-8")
    styles = {"neutral": None, "calm and slow": {"limits": TAILS_ALLOWED}}
    voice = {"styles": styles, "profile": "casual", "dictionary": {"今日": "こんにち", "A": "えー"}}
    project.configure({"a": voice, "b": {}}, recognizer={"model": "medium"})
    return project


def passing(result):
    return [clip.status == "pass" for clip in result.clips]


def test_each_row_gets_the_limits_of_its_style(corpus):
    assert passing(harness.scan("list.csv")) == [False] * 3
    assert passing(harness.scan("list.csv", voice="b")) == [False] * 3
    assert passing(harness.scan("list.csv", voice="a")) == [False, True, False]
    assert passing(harness.scan("list.csv", voice="a", limits=TAILS_ALLOWED)) == [True] * 3
    strict = {"trailing": {"max_seconds": 0}}
    assert passing(harness.scan("list.csv", voice="a", limits=strict)) == [False] * 3


def test_the_rows_of_an_esd_list_outside_any_folder_are_neutral(corpus):
    corpus.configure({"a": {"styles": {"normal": {"limits": TAILS_ALLOWED}}}})
    Path("esd.list").write_text(f"tail.wav|a|JP|{TEXT}\n", "utf-8")
    assert harness.scan("esd.list", voice="a").passed


def test_the_voices_recognizer_dictionary_and_profile_are_used_unless_given(corpus, monkeypatch):
    opened = []
    monkeypatch.setattr(
        "harness.measure.measurer.open_recognizer",
        lambda model, *rest, **named: opened.append(model) or StandIn(model),
    )
    own = harness.scan("list.csv", voice="a").clips[0].judged
    given = {"model": "base", "profile": "business", "dictionary": {"A": "あ"}}
    other = harness.scan("list.csv", voice="a", **given).clips[0].judged
    assert opened == ["medium", "base"]
    assert dict(own.script.dictionary) == {"今日": "こんにち", "A": "えー"}
    assert dict(other.script.dictionary) == {"今日": "こんにち", "A": "あ"}
    origins = [clip.checks["trailing"].origin.partition(", ")[2] for clip in (own, other)]
    assert origins == ['profile "casual"', 'profile "business"']


def test_trim_takes_a_voice_from_another_config(corpus, capsys):
    Path("voices.yaml").rename("other.yaml")
    assert main(["trim", "list.csv", "--out=out", "--voice=a", "--config=other.yaml"]) == 0
    assert "1 copied, 2 trimmed, 0 rejected" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"config": "voices.yaml"}, "--config needs --voice"),
        ({"voice": "c"}, "there is no voice 'c'"),
        ({"voice": "a", "config": "gone.yaml"}, "gone.yaml is missing"),
    ],
)
def test_a_voice_that_cannot_be_found_stops_the_scan(corpus, options, cause):
    with pytest.raises(harness.VoicesError, match=cause):
        harness.scan("list.csv", **options)


def test_the_json_has_each_violation_and_remark(corpus, monkeypatch, capsys):
    def with_a_remark(self, clip, judge):
        judge_clip(self, clip, judge)
        judge.remark("let through", (0.1, 0.2), [("は", "わ")])

    judge_clip = Loudness.judge_clip
    monkeypatch.setattr(Loudness, "judge_clip", with_a_remark)
    assert main(["scan", "list.csv", "--voice=a", "--json=out.json"]) == 1
    assert "NOTE tail.wav: let through" in capsys.readouterr().out
    red, green, _ = (clip["checks"] for clip in json.loads(Path("out.json").read_bytes())["clips"])
    (violation,) = red["trailing"]["violations"]
    assert (violation["rule"], violation["unit"]) == ("trailing.sound", "s")
    assert violation["value"] > violation["limit"]
    assert violation["span"] == red["trailing"]["span"]
    assert green["trailing"]["violations"] == []
    remark = {"message": "let through", "span": [0.1, 0.2], "words": [["は", "わ"]]}
    assert green["loudness"]["remarks"] == [remark]
