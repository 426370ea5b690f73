"""A real voice (Open JTalk) that can be made to go wrong. It is also a `python` engine."""

import json
import os
import signal

import numpy as np
import pyopenjtalk
from open_jtalk import STYLES, say

from benchmarks.defects import KINDS, Source


def other_speaker(text, style="neutral", size=1.4):
    """A larger vocal tract, at the same pitch and pace."""
    speed, pitch = STYLES[style]
    samples, rate = pyopenjtalk.tts(text, speed * size, pitch + 12 * np.log2(size))
    return samples / 65536, round(rate / size)


def damaged(text, kind, way=None, style="neutral", seed=0):
    samples, rate = say(text, style)
    makers = KINDS[kind][1]
    make = makers[way] if way else next(iter(makers.values()))
    return make(Source(samples.astype(float), rate), np.random.default_rng(seed)), rate


class Speaker:
    def __init__(self, folder, styles=tuple(STYLES)):
        self.log, self.styles = folder / "calls.log", styles

    def __call__(self, text, voice, style, probe, take, fault=None, only=None, acts=None):
        with self.log.open("a", encoding="utf-8") as log:
            print(voice, style, probe, take, os.getpid(), file=log)
        style = acts or style
        samples, rate = say(text, style)
        if fault is None or (only and only not in (probe, take)):
            return samples, rate
        if fault == "crash":
            raise RuntimeError("out of cheese")
        if fault == "interrupt":
            raise KeyboardInterrupt
        if fault == "quiet":
            return samples * 0.7, rate
        if fault == "wrong words":
            return say("さようなら。", style)
        if fault == "other speaker":
            return other_speaker(text, style, 1.2)
        return damaged(text, fault, style=style)


class Sampler:
    """Each take of a line differs. `plan` gives each take's extra semitones, or its fault."""

    def __init__(self, folder):
        self.log = folder / "calls.log"

    def __call__(self, text, style, take, seed, caption, reference, plan=(0, 2, 1), only=None):
        calls = len(self.log.read_text("utf-8").splitlines()) if self.log.exists() else 0
        if str(calls) == os.environ.get("KILL_AFTER"):
            os.kill(os.getpid(), signal.SIGKILL)
        with self.log.open("a", encoding="utf-8") as log:
            print(json.dumps([text, style, take, seed, caption, reference]), file=log)
        step = plan[(take - 1) % len(plan)] if only in (None, text) else take / 10
        if step == "crash":
            raise RuntimeError("out of cheese")
        if step == "other speaker":
            return other_speaker(text, style)
        if isinstance(step, str):
            return damaged(text, step, style=style, seed=take)
        return say(text, style, step)
