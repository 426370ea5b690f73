"""The `quality` check names what is wrong with the sound, and where."""

import numpy as np
import pytest
import soxr
from hypothesis import given
from hypothesis import strategies as st
from speaker import say

from benchmarks.defects import Source
from benchmarks.degradations import DEGRADATIONS
from harness.audio import Audio
from harness.measure.acoustics.quality import TONE_FLOOR, measure_quality

SENTENCE = "気をつけて帰ってくださいね。"
DEGRADED = """
import numpy as np
import pyopenjtalk
from speaker import say

from benchmarks.defects import Source
from benchmarks.degradations import DEGRADATIONS

def speak(text, rule=None, way=None):
    samples, rate = say(text)
    if rule == "harmless":
        samples, rate = pyopenjtalk.tts(text, 1.015, 0.25)
        return np.pad(samples / 65536, rate // 4), rate
    if rule:
        source = Source(samples.astype(float), rate)
        samples = DEGRADATIONS[rule][way](source, np.random.default_rng(1))
    return samples, rate
"""


def voice(rule=None, way=None):
    return {"target": "degraded.py:speak", "params": {"rule": rule, "way": way}}


@pytest.mark.slow
def test_each_loss_is_red_under_its_own_name_and_a_harmless_change_is_green(project):
    (project.path / "degraded.py").write_text(DEGRADED)
    losses = {f"{r} {way}": voice(r, way) for r, ways in DEGRADATIONS.items() for way in ways}
    project.configure({name: voice() for name in ["harmless", *losses]})
    project.record()
    project.configure({"harmless": voice("harmless"), **losses})
    project.gate()
    assert project.passed() == ["harmless"]
    for name, results in project.results()["voices"].items():
        findings = (result["finding"] for result in results["results"].values())
        rules = {violation["rule"] for finding in findings for violation in finding["violations"]}
        named = {rule.replace("crackle", "click") for rule in rules}
        assert not name.startswith(("muffled", "hiss")) or "identity.timbre" not in rules
        assert name == "harmless" or f"quality.{name.split()[0]}" in named, (name, rules)


def test_a_cleaner_release_passes_quality(project):
    (project.path / "degraded.py").write_text(DEGRADED)
    project.configure({"a": voice("hiss", "white")})
    project.record()
    project.configure({"a": voice()})
    assert project.gate("-k", "quality").ret == 0


def test_a_click_a_dropout_and_a_hum_are_located():
    samples, rate = say(SENTENCE)
    damaged = samples + 0.05 * samples.std() * np.sin(
        2 * np.pi * 50 * np.arange(len(samples)) / rate
    )
    assert measure_quality(Audio.from_array(damaged, rate)).tone_hertz == pytest.approx(50, abs=4)
    damaged, loudest = samples.copy(), int(np.abs(samples).argmax())
    damaged[rate // 10] += 0.3
    damaged[loudest : loudest + rate // 200] = 0
    found = measure_quality(Audio(damaged, rate))
    assert (found.click.time, found.dropout.time) == pytest.approx((0.1, loudest / rate), abs=0.004)


def test_a_level_pitch_is_no_hum():
    time = np.arange(32_000) / 16_000
    phase = 2 * np.pi * np.cumsum(200 + 3 * np.sin(2 * np.pi * 1.3 * time)) / 16_000
    vowel = sum(np.sin(k * phase) / k for k in range(1, 8)) * (1.2 + np.sin(2 * np.pi * 3 * time))
    assert measure_quality(Audio.from_array(vowel, 16_000)).tone == TONE_FLOOR


@given(st.sampled_from([22_050, 44_100, 96_000]), st.floats(0.01, 1.5), st.integers(0, 9000))
def test_gain_padding_and_sample_rate_change_no_figure_by_its_tolerance(rate, gain, padding):
    samples, original = say(SENTENCE)
    samples = DEGRADATIONS["hiss"]["pink"](Source(samples, original), np.random.default_rng(0))
    before = measure_quality(Audio.from_array(samples, original))
    changed = np.pad(gain * soxr.resample(samples, original, rate), padding)
    after = measure_quality(Audio.from_array(changed, rate))
    allowed = {"treble": 2, "noise": 2, "ripple": 0.6, "periodicity": 0.7, "final_level": 1.7}
    for figure, tolerance in allowed.items():
        assert getattr(after, figure) == pytest.approx(getattr(before, figure), abs=tolerance)


@given(st.integers(0, 999), st.floats(0.045, 0.5), st.sampled_from([4000, 8000, 11_025, 192_000]))
def test_any_excerpt_at_any_rate_has_finite_figures(seed, seconds, rate):
    samples, original = say(SENTENCE)
    start = np.random.default_rng(seed).integers(len(samples) - original // 2)
    excerpt = soxr.resample(samples[start : start + round(seconds * original)], original, rate)
    figures = vars(measure_quality(Audio(excerpt, rate))).values()
    assert np.isfinite([value for value in figures if isinstance(value, float)]).all()
