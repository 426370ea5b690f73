"""What the transcript check may never forgive: another number, and mumbled speech."""

import numpy as np
import pytest
from speaker import say

from benchmarks.synthesize import say as piper_says
from harness.audio import Audio
from harness.checks import MeasuredClip
from harness.checks.limits import Limits, profile_layer
from harness.checks.running import judge_clip
from harness.measure.measurer import Measurer
from harness.model.measurements import Difference, Hearing, Measurements, Signal
from harness.model.script import Script
from harness.takes.judging import Job, judge_clips

BOTH_PROFILES = pytest.mark.parametrize("profile", ["business", "casual"])


def rules_of(finding):
    assert finding.status in ("pass", "fail")
    return {violation.rule.removeprefix("transcript.") for violation in finding.violations}


def broken(sounds, edits, log_odds, surprisal, kind="other", profile="business"):
    """The rules that one difference of (inserted, missing, replaced) sounds breaks."""
    difference = Difference("語", "誤", *edits, log_odds, 0, surprisal, kind)
    measured = Measurements(Signal(1), Hearing("", sounds, 1, (difference,), 0, False))
    clip = MeasuredClip(Script.of("語", "ja"), measured)
    return rules_of(judge_clip(None, clip, Limits(profile_layer(profile)))[1]["transcript"])


@BOTH_PROFILES
@pytest.mark.parametrize("edits", [(1, 0, 0), (0, 1, 0), (0, 0, 1)])
def test_no_allowance_for_sounds_covers_a_number(profile, edits):
    assert "number" in broken(30, edits, 2, 8, "number", profile)
    assert broken(30, edits, -0.5, 0, "number", profile) == set()


@BOTH_PROFILES
@pytest.mark.parametrize("log_odds", [-20, 0, 3])
def test_doubt_does_not_excuse_most_of_a_script(profile, log_odds):
    assert broken(12, (0, 0, 11), log_odds, 30, profile=profile) == {"unclear"}


def test_doubt_excuses_a_short_word_and_a_small_part_of_a_sentence():
    assert broken(2, (0, 0, 2), 3, 5) == broken(30, (0, 0, 5), 3, 8) == set()


def test_doubt_cannot_outweigh_strong_evidence():
    assert broken(60, (0, 0, 8), 15, 20) == {"replaced"}


def heard(audio, scripts):
    jobs = [Job(audio, script, Limits()) for script in scripts]
    return [rules_of(c.checks["transcript"]) for c in judge_clips(Measurer(device="cpu"), jobs)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("said", "other"),
    [
        ("お届けは4月2日の午後2時です。", "お届けは4月1日の午後2時です。"),
        ("お届けは4月8日の午後2時です。", "お届けは4月4日の午後2時です。"),
        ("気温は5度です。", "気温は-5℃です。"),
    ],
)
def test_a_spoken_japanese_number_fits_only_its_own_script(recognizer, said, other):
    right, wrong = heard(Audio.from_array(*say(said)), [Script.of(t, "ja") for t in (said, other)])
    assert right == set()
    assert "number" in wrong


@pytest.mark.slow
def test_a_spoken_price_fits_each_spelling_of_it_and_no_other_price(recognizer):
    frame = "Your total is {}."
    audio = piper_says("en_US-ljspeech-medium", frame.format("fifteen euros"), seed=0)
    prices = ("fifteen euros", "€15", "fifteen dollars", "fifteen")
    found = heard(audio, [Script.of(frame.format(price), "en") for price in prices])
    assert found[:2] == [set(), set()]
    assert all("number" in rules for rules in found[2:])


@pytest.mark.slow
def test_swapped_cities_fail_with_a_reading_too(recognizer):
    script = Script.of("東京から大阪へ行きます。", "ja", "とうきょうからおおさかへいきます。")
    assert heard(Audio.from_array(*say("大阪から東京へ行きます。")), [script]) != [set()]


@pytest.mark.slow
def test_mumbled_speech_fails(recognizer):
    """Reversing each 90 ms keeps the voice and the rhythm, and leaves no word."""
    text = "ありがとうございました。"
    samples, rate = say(text)
    pieces = np.array_split(samples, round(len(samples) / rate / 0.09))
    mumbled = np.concatenate([piece[::-1] for piece in pieces])
    assert heard(Audio.from_array(mumbled, rate), [Script.of(text, "ja")]) != [set()]
