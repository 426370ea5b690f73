"""Real Japanese speech. It is a module of its own so that its cache outlives a test's project."""

import functools

import numpy as np
import pyopenjtalk
import soxr

STYLES = {"neutral": (1.0, 0), "joy": (1.1, 3), "calm": (0.85, -2)}


@functools.cache
def say(text, style="neutral", higher=0):
    speed, pitch = STYLES[style]
    samples, rate = pyopenjtalk.tts(text, speed, pitch + higher)
    return soxr.resample(samples / 65536, rate, 24_000).astype(np.float32), 24_000
