"""The cache of measurements, the second hearing, and the acoustics that were made fast."""

import contextlib
import functools
import shutil
import sqlite3
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyloudnorm
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.audio import Audio
from harness.checks.limits import Limits
from harness.checks.running import fails_on_transcript
from harness.checks.subjects import MeasuredClip
from harness.measure import measurer
from harness.measure.acoustics.loudness import loudness
from harness.measure.cache import Cache
from harness.measure.measurer import Measurer, ScriptedAudio
from harness.measure.text import language_rules
from harness.model.measurements import Difference, Hearing, Measurements, Signal
from harness.model.script import Script
from harness.takes.hearing import measure_and_confirm

SCRIPT = Script.of("The sun is up.", "en")
SILENCE = ScriptedAudio(Audio(np.zeros(800, np.float32), 16_000), SCRIPT)
ENTRY = Measurements(Signal(1.0))


def with_difference(log_odds, stretch_marks=0, replaced=2, surprisal=0):
    difference = Difference("sun", "banana", 4, 0, replaced, log_odds, 0, surprisal)
    hearing = Hearing("The banana is up.", 10, 0.5, (difference,), stretch_marks, False)
    return Measurements(Signal(1.0), hearing)


def test_whatever_could_change_a_measurement_changes_its_key(tmp_path, monkeypatch):
    weights = tmp_path / "own.pt"
    weights.write_bytes(b"first")
    package = tmp_path / "harness"
    shutil.copytree(Path(measurer.__file__).parent.parent, package)
    monkeypatch.setattr(measurer, "_PACKAGE", package)

    def key(clip=SILENCE, full_window=False, **settings):
        return Measurer(str(weights), "cpu", **settings)._key(clip, full_window)

    keys = [key()]
    assert key() == keys[0]
    keys.append(key(SILENCE._replace(audio=Audio(SILENCE.audio.samples + 1e-6, 16_000))))
    keys.append(key(SILENCE._replace(audio=replace(SILENCE.audio, rate=8_000))))
    keys.append(key(SILENCE._replace(script=Script.of("The sun is up!", "en"))))
    keys.append(key(SILENCE._replace(script=Script.of(SCRIPT.text, "en", "The son is up."))))
    keys += [key(full_window=True), key(precision="fp32"), key(precision="int8")]
    weights.write_bytes(b"second")
    keys.append(key())
    (package / "measure" / "whisper" / "encoder.py").write_text("changed")
    keys.append(key())
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", "SSE41")
    keys.append(key())
    monkeypatch.setattr(type(language_rules("en")), "sounds", lambda *_: "another dictionary's")
    keys.append(key())
    assert len(set(keys)) == len(keys)


def test_an_entry_that_does_not_read_back_is_a_miss(tmp_path):
    cache = Cache(tmp_path)
    cache.store({"nan": with_difference(float("nan")), "cut": ENTRY, "good": ENTRY})
    with (
        contextlib.closing(sqlite3.connect(tmp_path / "measurements.sqlite")) as database,
        database,
    ):
        database.execute("UPDATE entries SET value = substr(value, 1, 9) WHERE key = 'cut'")
    assert cache.load(["nan", "cut", "good"]) == {"good": ENTRY}


def test_a_read_only_cache_hits(tmp_path, monkeypatch):
    Cache(tmp_path).store({"a": ENTRY, "b": ENTRY})
    connect = sqlite3.connect  # permissions would not stop a test that runs as root
    monkeypatch.setattr(
        sqlite3, "connect", lambda path: connect(f"{path.as_uri()}?mode=ro", uri=True)
    )
    Cache(tmp_path).store({"c": ENTRY})
    assert Cache(tmp_path).load(["a", "b", "c"]) == {"a": ENTRY, "b": ENTRY}


def test_sqlite_before_3_35_hits_and_keeps_what_was_used_last(tmp_path, monkeypatch):
    class Old(sqlite3.Connection):
        def execute(self, query, *values):
            if "RETURNING" in query:
                raise sqlite3.OperationalError("syntax error")
            return super().execute(query, *values)

    monkeypatch.setattr(sqlite3, "connect", functools.partial(sqlite3.connect, factory=Old))
    cache = Cache(tmp_path, max_entries=2)
    for key in "ab":
        cache.store({key: ENTRY})
    assert cache.load(["a"]) == {"a": ENTRY}
    cache.store({"c": ENTRY})
    assert set(cache.load(["a", "b", "c"])) == {"a", "c"}


@pytest.mark.parametrize(
    ("first", "failed", "heard_again"),
    [
        (with_difference(0), False, False),
        (with_difference(9), True, True),
        (with_difference(30), True, False),
        (with_difference(0, stretch_marks=2), True, True),
        (with_difference(5, replaced=10, surprisal=9), True, True),  # mumbled
    ],
)
def test_only_a_narrow_failure_is_heard_again(first, failed, heard_again):
    class Twice:
        def measure(self, clips, full_window=False):
            return [ENTRY if full_window else first for _ in clips]

    def fails(index, measured):
        stretched = measured.hearing.stretch_marks > 0
        return stretched or fails_on_transcript(MeasuredClip(SCRIPT, measured), Limits())

    assert fails(0, first) == failed
    assert measure_and_confirm(Twice(), [SILENCE], fails) == [ENTRY if heard_again else first]


@given(
    st.sampled_from([4_000, 8_000, 22_050, 48_000]),
    st.lists(st.floats(-90, 0), min_size=3, max_size=12),
)
def test_loudness_is_pyloudnorms(rate, levels):
    gain = np.repeat(10 ** (np.array(levels) / 20), rate // 7)
    samples = (gain * (0.1 + np.random.default_rng(0).normal(size=len(gain)))).astype(np.float32)
    expected = max(-70, pyloudnorm.Meter(rate).integrated_loudness(samples.astype(float)))
    assert loudness(Audio(samples, rate)) == pytest.approx(expected, abs=1e-6)
