"""The per-clip checks on real speech, heard by real Whisper."""

import numpy as np
import pyopenjtalk
import pytest
import soxr
from speaker import damaged, say

from harness.audio import Audio
from harness.checks.limits import Limits
from harness.checks.registry import checks_for
from harness.measure.measurer import Measurer
from harness.measure.text.japanese import reading
from harness.model.script import Script
from harness.takes.judging import Job, judge_clips

SENTENCE = "駅前の本屋で新しい辞書を買いました。"


@pytest.fixture
def failures(recognizer):
    def failures(audio, text, language="ja", **readings):
        job = Job(Audio.from_array(*audio), Script.of(text, language, **readings), Limits())
        (clip,) = judge_clips(Measurer(device="cpu"), [job])
        findings = clip.checks.items()
        return {c: f for c, f in findings if f.status != "pass" and c != "loudness"}

    return failures


@pytest.mark.parametrize(
    "text",
    [
        SENTENCE,
        "ちょっと待って。",
        "何か質問はありますか。",
        "本当にありがとう。",
        "そうだねー。",
        "どんどん進みましょう。",
        "待ってください。待ってください。",
        "はい、分かりました。では、始めます。",
        "会議は10時からです。",
    ],
)
def test_healthy_speech_passes(failures, text):
    assert failures(say(text), text) == {}


def test_a_slow_voice_passes(failures):
    samples, rate = pyopenjtalk.tts("いつもありがとう。", 0.6)
    assert failures((samples / 65536, rate), "いつもありがとう。") == {}


@pytest.mark.parametrize(
    ("gain", "rate", "noise"), [(0.01, 8000, 0), (1, 96000, 0), (1, 22050, 0.004)]
)
def test_level_rate_and_room_noise_change_no_verdict(failures, gain, rate, noise):
    def changed(samples, original):
        x = soxr.resample(samples, original, rate)
        return gain * (x + noise * np.random.default_rng(0).standard_normal(len(x))), rate

    assert failures(changed(*say(SENTENCE)), SENTENCE) == {}
    assert list(failures(changed(*damaged(SENTENCE, "tail")), SENTENCE)) == ["trailing"]


@pytest.mark.parametrize(
    ("kind", "way", "check", "words"),
    [
        ("tail, several bursts", "noise", "trailing", "after the script ended"),
        ("tail, short gap", "hum", "trailing", "after the script ended"),
        ("tail, quiet", "reversed", "trailing", "after the script ended"),
        ("elongation", "vibrato", "elongation", "is held"),
        ("elongation", "overlap-add", "elongation", "is held"),
        ("skip", None, "transcript", "missing"),
        ("repeat", "varied", "integrity", "repeats earlier sound"),
        ("cut", "file ends", "integrity", "cut off"),
        ("cut", "floor follows", "integrity", "cut off"),
        ("lead", "click", "integrity", "before the speech"),
        ("stall", None, "integrity", "a stall"),
        ("clipping", None, "integrity", "clipped"),
        ("dead air", None, "integrity", "of silence at the end"),
        ("wrong rate", "doubled", "integrity", "sample rate"),
        ("wrong rate", "halved", "integrity", "sample rate"),
    ],
)
def test_each_defect_is_caught_and_named(failures, kind, way, check, words):
    assert words in failures(damaged(SENTENCE, kind, way), SENTENCE)[check].message


def test_a_tail_is_located(failures):
    samples, rate = say(SENTENCE)
    start = len(samples) / rate + 0.5
    burst = 0.05 * np.sin(np.arange(rate // 5) * 0.1)
    audio = np.concatenate([samples, np.zeros(rate // 2), burst, np.zeros(rate // 10)]), rate
    assert failures(audio, SENTENCE)["trailing"].span == pytest.approx(
        (start, start + 0.2), abs=0.03
    )


@pytest.mark.parametrize(
    ("script", "spoken", "check"),
    [
        ("こちらをご覧ください。", "こちらをご覧ください。いや。", "trailing"),
        ("つまり、こういうことです。", "つまり、こういうことです。ヴェー", "trailing"),
        ("明日は休みですか。", "明日は休みです。", "transcript"),
        ("窓を開けてください。", "窓を閉めてください。", "transcript"),
        ("会議は五時からです。", "会議は四時からです。", "transcript"),
        (
            "祖母は毎年秋になると畑で採れた野菜を箱に詰めて送ってくれます。",
            "祖母は毎年秋になると畑で採れた果物を箱に詰めて送ってくれます。",
            "transcript",
        ),
    ],
)
def test_other_words_than_the_scripts_fail(failures, script, spoken, check):
    assert check in failures(say(spoken), script)


@pytest.mark.parametrize(
    ("word", "other"),
    [
        ("駅前", "隣町"),
        ("本屋", "デパート"),
        ("新しい", ""),
        ("新しい", "分厚い"),
        ("買いました", "借りたい"),
    ],
)
def test_a_wrong_word_is_located(failures, word, other):
    spoken = SENTENCE.replace(word, other)
    audio, (before, _, after) = say(spoken), SENTENCE.partition(word)
    morae = [len(reading(text).rstrip("。")) for text in (before, other, after)]
    start, end = np.flatnonzero(np.abs(audio[0]) > 0.01)[[0, -1]] / audio[1]
    middle = start + (end - start) * (morae[0] + morae[1] / 2) / sum(morae)
    span = failures(audio, SENTENCE)["transcript"].span
    assert span[0] < middle < span[1] < span[0] + 1.4


def test_a_reading_or_dictionary_says_how_a_word_is_spoken(failures):
    audio, text = say("ひまわりが咲きました。"), "XJ9が咲きました。"
    assert "transcript" in failures(audio, text)
    assert failures(audio, text, dictionary={"xj9": "ひまわり"}) == {}
    assert failures(audio, text, reading="ひまわりがさきました。") == {}


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(0),
        np.zeros(1),
        np.zeros(32000),
        np.full(32000, 0.3),
        np.full(32000, np.nan),
        np.full(32000, np.inf),
        np.sin(np.arange(32000) * 0.1),
        np.random.default_rng(0).normal(0, 0.05, 32000),
        np.eye(1, 32000, 16000)[0],
    ],
    ids=["empty", "one sample", "silent", "constant", "NaN", "infinite", "tone", "noise", "click"],
)
def test_no_check_passes_without_speech(failures, samples):
    found = failures((samples, 16000), "ありがとうございました")
    assert set(found) == {check.name for check in checks_for("ja", "clip")} - {
        "loudness",
        "identity",
    }


def test_a_dc_offset_fails_integrity_alone(failures):
    samples, rate = say(SENTENCE)
    assert list(failures((samples + 0.2, rate), SENTENCE)) == ["integrity"]


def test_a_clip_over_30_seconds_is_heard_whole(failures):
    sentences = [
        "朝早く起きて近くの公園を散歩しました。",
        "池の周りにはたくさんの花が咲いていました。",
        "ベンチに座ってしばらく空を眺めました。",
        "帰り道で古い友達に会いました。",
        "二人で喫茶店に入って昔の話をしました。",
        "気がつくともうお昼を過ぎていました。",
        "家に帰ってから簡単な食事を作りました。",
        "午後は部屋の掃除をして過ごしました。",
        "夜は早めにお風呂に入って寝ました。",
    ]
    speech = np.concatenate([say(sentence)[0] for sentence in sentences[:-1]])
    ending, rate = damaged(sentences[-1], "tail")
    assert len(speech) + len(ending) > 30 * rate
    found = failures((np.concatenate([speech, ending]), rate), "".join(sentences))
    assert list(found) == ["trailing"]
    assert found["trailing"].span[0] > 28
