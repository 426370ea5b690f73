"""The checks' rules and the measures that need no recognizer."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from speaker import say

from harness.audio import Audio
from harness.checks import MeasuredClip
from harness.checks.limits import Layer, Limits, profile_layer
from harness.checks.running import judge_clip
from harness.checks.statistics import Summary, distance
from harness.measure.acoustics.frames import analyse
from harness.measure.acoustics.prosody import measure_prosody
from harness.measure.acoustics.signal import loudness, measure_signal
from harness.measure.text import language_rules
from harness.measure.timeline import Alignment, build_timeline
from harness.measure.whisper.pieces import cut_into_pieces
from harness.model.measurements import (
    Difference,
    Excess,
    Hearing,
    Measurements,
    Pronunciation,
    Signal,
    Timeline,
)
from harness.model.quality import SoundQuality
from harness.model.script import Script

NOTHING = Excess((0, 1), 0)
TIMELINE = Timeline((0, 1), (), (), (), NOTHING, NOTHING, None, 0, 0.1, False)
CLEAN = SoundQuality(-25, -48, -42, 0, 1, 25, 0)


def judge(measured, limits):
    return judge_clip(None, MeasuredClip(Script.of("語", "ja"), measured), limits)[1]


def red(profile="business", marks=0, lufs=-20, inserted=0, replaced=0, odds=30, kind="other"):
    script = "語" if replaced else ""
    differences = (Difference(script, "語", inserted, 0, replaced, odds, 0, 0, kind),)
    differences = differences if inserted or replaced else ()
    hearing = Hearing("", 20, 1, differences, marks, False, Pronunciation((), ()))
    measured = Measurements(Signal(1, loudness=lufs), hearing, TIMELINE, quality=CLEAN)
    findings = judge(measured, Limits(profile_layer(profile)))
    return [check for check, finding in findings.items() if finding.status != "pass"]


@pytest.mark.parametrize(
    ("replaced", "marks", "expected"),
    [
        (3, 2, []),
        (0, 3, ["elongation"]),
        (5, 0, []),
        (5, 1, ["transcript"]),
        (7, 0, ["transcript"]),
    ],
)
def test_casual_accepts_a_lower_match_only_with_no_elongation(replaced, marks, expected):
    assert red("casual", marks, replaced=replaced) == expected


def test_business_allows_one_inserted_sound_and_no_elongation():
    assert red(inserted=1) == []
    assert red(inserted=2) == red(replaced=1) == ["transcript"]
    assert red(marks=1) == ["elongation"]


def test_a_near_word_needs_more_evidence_and_a_number_less():
    verdicts = {
        kind: [bool(red(replaced=1, odds=odds, kind=kind)) for odds in (1, 6, 10, 20)]
        for kind in ("number", "other", "near")
    }
    assert verdicts == {
        "number": [False, True, True, True],
        "other": [False, False, True, True],
        "near": [False, False, False, True],
    }


@pytest.mark.parametrize(("lufs", "passes"), [(-33, False), (-31, True), (-10, True), (-8, False)])
def test_the_loudness_range(lufs, passes):
    assert red(lufs=lufs) == ([] if passes else ["loudness"])


def test_the_last_layer_wins_and_is_named():
    voice = Layer("voice", {"elongation": {"max_marks": 1}})
    limits = Limits(profile_layer("casual"), voice, Layer("probe", {}))
    assert limits.values["elongation"] == {"max_marks": 1, "max_seconds": 0.45}
    assert limits.origin("elongation", "max_marks") == "elongation.max_marks, voice"
    assert limits.origin("trailing", "min_level") == 'trailing.min_level, profile "casual"'


@pytest.mark.parametrize("rate", [16000, 22050, 48000])
@pytest.mark.parametrize("seconds", [0.1, 0.4, 2])
def test_a_full_scale_sine_measures_minus_3_lufs(rate, seconds):
    sine = np.sin(2 * np.pi * 1000 * np.arange(int(rate * seconds)) / rate)
    assert loudness(Audio.from_array(sine, rate)) == pytest.approx(-3.01, abs=0.1)


def test_peak_normalisation_is_not_clipping():
    samples, rate = say("こんにちは。")
    full = Audio.from_array((samples / np.abs(samples).max() * 32767).astype(np.int16), rate)
    assert measure_signal(full, analyse(full.for_analysis()), 5).clipped == 0


@given(st.floats(70, 500))
def test_pitch_is_found(hertz):
    time = np.arange(4000) / 16000
    wave = sum(np.sin(2 * np.pi * hertz * k * time) / k for k in range(1, 6))
    assert np.nanmedian(analyse(wave).pitch) == pytest.approx(12 * np.log2(hertz / 100), abs=0.1)


@given(st.floats(0.01, 2), st.floats(0, 0.005))
def test_gain_and_noise_are_not_a_style(gain, noise):
    def summaries(samples):
        frames = analyse(Audio.from_array(samples, rate).for_analysis())
        return {"text": Summary.of_take(measure_prosody(frames, (0.2, 2.2), 13, -20, 0.1))}

    samples, rate = say("気をつけて帰ってくださいね。")
    changed = gain * (samples + np.random.default_rng(0).normal(0, noise, len(samples)))
    assert (
        distance(summaries(changed), summaries(samples))
        < Limits().values["style"]["min_distance"] / 2
    )


@given(st.integers(16_001, 200_000), st.integers(0, 9))
def test_pieces_fit_and_lose_no_sound(length, seed):
    samples = np.random.default_rng(seed).standard_normal(length)
    pieces = [samples[cut] for cut in cut_into_pieces(samples, 16_000)]
    assert max(map(len, pieces)) <= 16_000
    assert np.array_equal(np.concatenate(pieces), samples)


@given(
    st.integers(0, 999),
    st.integers(1, 40_000),
    st.text("あっんーかす、。", min_size=1, max_size=30),
)
def test_any_alignment_of_any_excerpt_gives_a_verdict(seed, length, text):
    rng, rules = np.random.default_rng(seed), language_rules("ja")
    samples = Audio(*say("気をつけて帰ってくださいね。")).for_analysis()[rng.integers(20_000) :][
        :length
    ]
    letters, frames = rules.letters("あ" + text), analyse(samples)
    signal = measure_signal(Audio(samples, 16_000), frames, 5)
    assume(not signal.fault)
    times = np.sort(rng.uniform(0, signal.seconds, sum(letter.onset for letter in letters)))
    alignment = Alignment(letters, times, rng.random(len(frames.level)) / 20, rules.ending(text))
    timeline = build_timeline(samples, frames, alignment)
    assert 0 <= timeline.speech[0] < timeline.speech[1] <= signal.seconds + 0.02
    assert all(sound.start >= timeline.speech[1] for sound in timeline.after)
    assert np.isfinite(measure_prosody(frames, timeline.speech, 5, -20, 0).timbre).all()
    findings = judge(
        Measurements(signal, Hearing("", 1, 1, (), 0, False), timeline, None, CLEAN), Limits()
    )
    assert {finding.status for finding in findings.values()} <= {"pass", "fail"}
