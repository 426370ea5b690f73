"""The per-clip checks on English speech by Piper, heard by real Whisper."""

import functools

import numpy as np
import pytest

from benchmarks.defects import KINDS, Source
from benchmarks.synthesize import say
from harness.audio import Audio
from harness.checks.limits import Limits
from harness.measure.measurer import Measurer
from harness.model.script import Script
from harness.takes.judging import Job, judge_clips

SENTENCE = "The last train leaves the harbor at noon tomorrow."


@functools.cache
def spoken(text):
    audio = say("en_US-ljspeech-medium", text, seed=0)
    return Audio(audio.samples / 2, audio.rate)


def broken_rules(audio):
    job = Job(audio, Script.of(SENTENCE, "en"), Limits())
    (clip,) = judge_clips(Measurer(device="cpu"), [job])
    assert clip.measured
    return {violation.rule for finding in clip.checks.values() for violation in finding.violations}


def test_healthy_speech_passes(recognizer):
    assert broken_rules(spoken(SENTENCE)) == set()


@pytest.mark.parametrize(
    ("kind", "way", "rule"),
    [
        ("tail", "reversed", "trailing.sound"),
        ("tail, quiet", "noise", "trailing.sound"),
        ("elongation", "vibrato", "elongation.held"),
        ("repeat", "varied", "integrity.repeat"),
        ("cut", "file ends", "integrity.cut_off"),
        ("lead", "click", "integrity.leading_sound"),
    ],
)
def test_each_defect_breaks_its_rule(recognizer, kind, way, rule):
    clean = spoken(SENTENCE)
    samples = KINDS[kind][1][way](
        Source(clean.samples.astype(float), clean.rate), np.random.default_rng(0)
    )
    assert rule in broken_rules(Audio.from_array(samples, clean.rate))


@pytest.mark.parametrize(
    ("word", "other", "rule"),
    [("last ", "", "transcript.missing"), ("harbor", "station", "transcript.replaced")],
)
def test_other_words_than_the_scripts_fail(recognizer, word, other, rule):
    assert rule in broken_rules(spoken(SENTENCE.replace(word, other)))
