"""A recognizer for the tests of plumbing. It always hears the script, and needs no Whisper.

It spreads the script's letters evenly over the first stretch of speech, so tails, clipping,
loudness and prosody are still measured from the audio. As a pytest plugin, it puts itself in
Whisper's place in other processes. PYTEST_DONT_REWRITE
"""

import hashlib

import numpy as np
import pytest

from harness.measure import measurer
from harness.measure.acoustics.frames import STEP, analyse, runs
from harness.measure.text import language_rules
from harness.measure.timeline import Alignment
from harness.model.measurements import Hearing, Pronunciation

SHORTEST_GAP_FRAMES = 24  # a silence this long ends the script


class StandIn:
    def __init__(self, model, *settings, **named_settings):
        self.digest = self.fingerprint = hashlib.sha256(f"stand-in {model}".encode()).hexdigest()
        self.device = None

    def listen(self, utterances, full_window):
        self.device = "cpu"
        return [self._hear(utterance, full_window) for utterance in utterances]

    def _hear(self, utterance, full_window):
        script, active = utterance.script, analyse(utterance.samples).active
        rules, start = language_rules(script.language), int(active.argmax())
        silences = runs(~np.pad(active[start:], (0, SHORTEST_GAP_FRAMES)))
        length = next(a for a, b in silences if b - a >= SHORTEST_GAP_FRAMES)
        letters = rules.letters(script.spoken)
        beats = np.cumsum([0, *(letter.beats for letter in letters)])
        onsets = beats[:-1][[letter.onset for letter in letters]]
        times = (start + length * onsets / beats[-1]) * STEP
        sounds = len(rules.sounds(script.spoken))
        faultless = Pronunciation((), ()) if script.language == "ja" else None
        return (
            Hearing(script.text, sounds, rules.sound_beats, (), 0, full_window, faultless),
            Alignment(letters, times, np.zeros(len(active)), rules.ending(script.spoken)),
        )


def install():
    measurer.open_recognizer = StandIn


@pytest.hookimpl(tryfirst=True)
def pytest_configure():
    install()
