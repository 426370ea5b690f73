"""The `pronunciation` check: its readings and search with an ideal head, then the real head."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from open_jtalk import say

from harness.audio import Audio
from harness.checks.limits import Layer, Limits
from harness.checks.pronunciation import FAILING_EVIDENCE
from harness.checks.registry import checks_for
from harness.checks.running import judge_clip
from harness.checks.subjects import MeasuredClip
from harness.config.probes import load_probes
from harness.measure.measurer import Measurer, ScriptedAudio
from harness.measure.phonemes import search
from harness.measure.phonemes.differences import find_mismatches
from harness.measure.phonemes.kana import BLANK, morae, phonemes, spell
from harness.measure.phonemes.pronunciation import end_to_end, measure_pronunciation
from harness.measure.phonemes.readings import lattice
from harness.model.measurements import Hearing, Measurements, Misreading, Pronunciation, Signal
from harness.model.script import Script
from harness.takes.judging import Job, judge_clips
from training.ideal import ideal_log_probs

PROBES = sorted((Path(__file__).parent.parent / "probes").glob("ja*.yaml"))
MISREADINGS = [
    ("締め切りは11月です。", "11月", "ジューイチツキ"),
    ("4月1日に入社しました。", "1日", "イチニチ"),
    ("鉛筆を3本ください。", "3本", "サンホン"),
    ("佐藤さんから電話がありました。", "佐藤", "カトー"),
]


def differences(text, said, **readings):
    read = lattice(Script.of(text, "ja", **readings))
    found = find_mismatches(read, ideal_log_probs(said))
    return [(read.text[slice(*one.characters)], one.heard) for one in found]


def test_kana_become_phonemes_with_length_and_geminates():
    assert phonemes("きゃっと、おおきい") == tuple("kyaQtoo:ki:")
    assert phonemes("ヴァヂヲン") == ("b", "a", "j", "i", "o", "N")
    assert spell(["d", "e", "s", "sh", "t", "a"]) == "デスシタ"


@given(st.lists(st.sampled_from(morae("カシュッンーティファキョクァツニェ")), max_size=12))
def test_spelling_undoes_the_conversion(sounds):
    assert spell(phonemes("".join(sounds))) == "".join(sounds)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("今日は", "キョーワ"),
        ("今日は", "コンニチワ"),
        ("先生の映画", "センセイノエイガ"),
        ("先生の映画", "センセーノエーガ"),
        ("本を読もう", "ホンウォヨモウ"),
        ("そう言う", "ソーユー"),
        ("明日の日本", "アスノニッポン"),
        ("7時10分", "ナナジジップン"),
        ("9年で8本", "クネンデハッポン"),
        ("305を押す", "サンマルゴオオス"),
        ("1日かかる", "イチニチカカル"),
        ("はい、そうです", "ハイー、ソーデス"),
        ("おっ、うーん、そうか", "オトゥ、ンー、ソーカ"),
        ("Speakerを使う", "スピーカーオツカウ"),
        ("GitHub 2で", "ギットハブツーデ"),
        ("03-1234です", "ゼロサンノイチニーサンヨンデス"),
        ("佐藤陽菜さん", "サトーハルナサン"),
        ("そうです", "エート、ソーデス、ハイ"),  # sound outside the script is for other checks
    ],
)
def test_any_legitimate_reading_fits(text, said):
    assert differences(text, said) == []


def test_a_tail_that_holds_the_last_vowel_longer_is_not_the_last_word():
    tail = ideal_log_probs("キマー").repeat(3, axis=0)
    log_probs = np.concatenate([tail, ideal_log_probs("カイマシタ"), tail])
    assert find_mismatches(lattice(Script.of("買いました。", "ja")), log_probs) == []


def test_a_devoiced_vowel_may_be_missing():
    log_probs = ideal_log_probs("デス")
    without_u = np.delete(log_probs, np.flatnonzero(log_probs.argmax(1) != BLANK)[-1], axis=0)
    assert find_mismatches(lattice(Script.of("です", "ja")), without_u) == []


@pytest.mark.parametrize(
    ("text", "said", "word", "heard"),
    [
        ("11月です", "ジューイチツキデス", "11月", "ジューイチツキ"),
        ("4月1日に", "ヨンガツツイタチニ", "4月", "ヨンガツ"),
        ("4月1日に", "シガツイチニチニ", "1日", "イチニチ"),
        ("水を3本ください", "ミズオサンホンクダサイ", "3本", "サンホン"),
        ("水を三本ください", "ミズオサンホンクダサイ", "三本", "サンホン"),
        ("2人です", "ニニンデス", "2人", "ニニン"),
        ("佐藤さん", "カトーサン", "佐藤", "カトー"),
        ("本日の為替です", "ホンジツノタメガエデス", "為替", "タメガエ"),
        ("為替の動き", "タメガエノウゴキ", "為替", "タメガエ"),
        ("GPUの切手です", "ジーピーユーノキップデス", "切手", "キップ"),
        ("私のおばあさん", "ワタシノオバサン", "おばあさん", "オバサン"),
    ],
)
def test_a_misreading_is_found_at_its_word(text, said, word, heard):
    assert differences(text, said) == [(word, heard)]


def test_a_reading_or_a_dictionary_entry_is_an_assertion():
    assert differences("辛いです", "ツライデス") == differences("辛いです", "カライデス") == []
    for asserted in ({"reading": "からいです"}, {"dictionary": {"辛い": "からい"}}):
        assert differences("辛いです", "カライデス", **asserted) == []
        assert differences("辛いです", "ツライデス", **asserted)
    assert differences("SQLです", "シークェルデス", dictionary={"SQL": "エスキューエル"})
    assert differences("私は母へ", "ワタシワハハエ", reading="わたしはははへ") == []


@given(
    st.text("あっーャ漢々一1,.%-aZ 、。！〜😀\n", max_size=12), st.sampled_from(["", "アカン" * 30])
)
def test_any_text_can_be_measured_against_any_speech(text, said):
    found = measure_pronunciation(Script.of(text, "ja"), ideal_log_probs(said))
    assert found is not None or not said


def test_a_counted_number_needs_less_evidence_with_or_without_a_reading():
    def evidence(text, reading=None):
        log_probs = ideal_log_probs("ミズオサンホンクダサイ")
        (found,) = measure_pronunciation(Script.of(text, "ja", reading), log_probs).misreadings
        return found.evidence

    kana = "みずをさんぼんください"
    assert evidence("水を3本ください") == evidence("水を3本ください", kana) > evidence(kana) + 1


def test_a_long_clip_gives_the_same_path_in_stretches(monkeypatch):
    read = lattice(Script.of("今日は11月です。" * 4, "ja"))
    log_probs = ideal_log_probs("キョーワジューイチツキデス、コンニチワジューイチガツデス、" * 2)
    whole = search.best_path(read, log_probs)
    monkeypatch.setattr(search, "_KEPT_FRAMES", 37)
    assert np.array_equal(search.best_path(read, log_probs), whole)


def test_pieces_keep_their_times():
    pieces = [(0, ideal_log_probs("ハイ")), (10, ideal_log_probs("ジューイチツキデス"))]
    (found,) = measure_pronunciation(
        Script.of("はい、11月です", "ja"), end_to_end(pieces)
    ).misreadings
    assert found.span == (10.08, 10.82)


def test_a_clip_that_is_heard_badly_throughout_needs_more_evidence():
    script = Script.of("私の友達は毎朝、佐藤さんと公園の周りを走ります", "ja")

    def evidence(said):
        found = measure_pronunciation(script, ideal_log_probs(said)).misreadings
        return next(one.evidence for one in found if one.word == "佐藤")

    clear = evidence("ワタシノトモダチワマイアサ、カトーサントコーエンノマワリオハシリマス")
    assert (
        clear
        > evidence("ワカシノトボダチワマイアサ、カトーサントソーエンノマガリオハキリマス") + 0.5
    )


def judged(pronunciation, **limits):
    hearing = Hearing("", 0, 1, (), 0, False, pronunciation)
    clip = MeasuredClip(Script.of("11月", "ja"), Measurements(Signal(1), hearing))
    limits = Limits(Layer("file", {"pronunciation": limits}))
    return judge_clip(Audio(np.zeros(1), 16000), clip, limits)[1]["pronunciation"]


def test_strong_evidence_fails_and_weaker_evidence_is_worth_a_listen():
    strong = Misreading(
        "11月", "ジューイチガツ", "ジューイチツキ", (0.92, 1.41), FAILING_EVIDENCE + 1
    )
    told = '"11月" (ジューイチガツ) was said ジューイチツキ at 0.92-1.41 s'
    (violation,) = judged(Pronunciation((strong,), ())).violations
    assert violation.message.startswith(told)
    assert (violation.rule, violation.span) == ("pronunciation.misread", (0.92, 1.41))
    lenient = judged(Pronunciation((strong,), ()), max_evidence=FAILING_EVIDENCE + 2)
    assert lenient.status == "pass"
    assert [remark.message for remark in lenient.remarks] == [f"worth a listen: {told}"]
    faint = judged(Pronunciation((replace(strong, evidence=1),), ()))
    assert (faint.status, faint.remarks) == ("pass", ())


def test_what_was_not_measured_is_not_claimed():
    assert measure_pronunciation(Script.of("ありがとう" * 9, "ja"), ideal_log_probs("ア")) is None
    assert judged(None).unmeasured
    found = measure_pronunciation(Script.of("GPUです", "ja"), ideal_log_probs("ジーピーユーデス"))
    assert judged(found).message.endswith("not judged, for want of a reading: GPU")
    assert "pronunciation" not in [check.name for check in checks_for("en", "clip")]


def spoken(cases, model="small"):
    """Each case is a script, and the text that the voice is given in its place."""
    jobs = [Job(Audio.from_array(*say(said)), script, Limits()) for script, said in cases]
    return [clip.checks["pronunciation"] for clip in judge_clips(Measurer(model, "cpu"), jobs)]


def test_the_head_hears_misreadings(recognizer):
    right = [(Script.of(text, "ja"), text) for text, _, _ in MISREADINGS]
    assert {finding.status for finding in spoken(right)} == {"pass"}
    wrong = [(Script.of(text, "ja"), text.replace(*misread)) for text, *misread in MISREADINGS]
    for finding, (_, word, heard) in zip(spoken(wrong), MISREADINGS, strict=True):
        assert [violation.words for violation in finding.violations] == [((word, heard),)]


@pytest.mark.parametrize("file", PROBES, ids=lambda file: file.stem)
def test_the_shipped_probes_pass(recognizer, file):
    cases = [(Script.of(one.text, "ja", one.reading), one.text) for one in load_probes(file)]
    assert [finding.message for finding in spoken(cases) if finding.status != "pass"] == []


def test_another_recognizer_and_another_precision_measure_the_same(recognizer):
    text, word, wrong = MISREADINGS[0]
    clip = ScriptedAudio(Audio.from_array(*say(text.replace(word, wrong))), Script.of(text, "ja"))
    (usual,), (beside,) = (
        measurer.measure([clip])[0].hearing.pronunciation.misreadings
        for measurer in (Measurer(device="cpu"), Measurer("tiny", "cpu", precision="fp32"))
    )
    assert (beside.word, beside.heard) == (usual.word, usual.heard) == (word, wrong)
    assert beside.evidence == pytest.approx(usual.evidence, abs=0.3)
