"""Seeded losses of sound quality, each made in several ways.

Nothing here calls the product. Each maker takes a `Source` and a random generator.
"""

from functools import partial

import numpy as np
import soxr
from scipy import signal


def speech_rms(source):
    return np.std(source.cut(*source.speech))


def low_pass(source, rng, order):
    return signal.sosfilt(signal.butter(order, 5000, fs=source.rate, output="sos"), source.samples)


def resampled(source, rng):
    return soxr.resample(soxr.resample(source.samples, source.rate, 10_500), 10_500, source.rate)


def hiss(source, rng, slope):
    """At 30 dB SNR. The power goes with the frequency to the `slope`, above 500 Hz."""
    count = len(source.samples)
    shape = np.maximum(np.fft.rfftfreq(count, 1 / source.rate), 500) ** (slope / 2)
    noise = np.fft.irfft(np.fft.rfft(rng.standard_normal(count)) * shape, count)
    return source.samples + noise / noise.std() * speech_rms(source) * 10 ** (-30 / 20)


def tone(source, rng, hertz, harmonics):
    """25 dB below the speech."""
    phase = 2 * np.pi * rng.choice(hertz) * np.arange(len(source.samples)) / source.rate
    wave = sum(np.sin(k * phase + rng.uniform(0, 6)) / k for k in range(1, harmonics + 1))
    return source.samples + wave / wave.std() * speech_rms(source) * 10 ** (-25 / 20)


def comb(source, rng, feedback):
    """Above 3 kHz, with a delay of 1-6 ms."""
    x, delay = source.samples, source.at(rng.uniform(0.001, 0.006))
    high = signal.sosfiltfilt(signal.butter(6, 3000, "high", fs=source.rate, output="sos"), x)
    taps = np.r_[1, np.zeros(delay - 1), 0.7]
    combed = signal.lfilter([1], taps, high) if feedback else signal.lfilter(taps, [1], high)
    return x - high + combed


def places(source, rng, count):
    return [
        source.at(t) for t in rng.uniform(source.speech[0] + 0.05, source.speech[1] - 0.05, count)
    ]


def clicks(source, rng, shape):
    """Four of them, at 30-60% of the clip's peak."""
    x, time = source.samples.copy(), np.arange(source.at(0.004)) / source.rate
    pulse = {
        "impulse": np.ones(1),
        "burst": rng.standard_normal(source.at(0.0005)) / 1.5,
        "step": np.exp(-time / 0.001),
    }[shape]
    for at in places(source, rng, 4):
        x[at : at + len(pulse)] += pulse * rng.uniform(0.3, 0.6) * np.abs(source.samples).max()
    return x


def dropouts(source, rng, seconds, ramp):
    """At streaming seams, every 0.25-0.4 s."""
    x, edge = source.samples.copy(), np.linspace(1, 0, source.at(ramp))
    gain = np.r_[edge, np.zeros(source.at(seconds)), edge[::-1]]
    for at in range(source.at(0.2), len(x) - len(gain), source.at(rng.uniform(0.25, 0.4))):
        x[at : at + len(gain)] *= gain
    return x


def fade(source, rng, seconds):
    """The last 0.7 s of speech falls by 12 dB, and gets there within `seconds`."""
    time, start = np.arange(len(source.samples)) / source.rate, source.speech[1] - 0.7
    return source.samples * 10 ** (np.interp(time, [start, start + seconds], [0, -12]) / 20)


# By the rule that should name the loss.
DEGRADATIONS = {
    "muffled": {
        "low-pass, order 4": partial(low_pass, order=4),
        "low-pass, order 10": partial(low_pass, order=10),
        "resampled": resampled,
    },
    "hiss": {
        name: partial(hiss, slope=s) for name, s in {"white": 0, "pink": -1, "blue": 1}.items()
    },
    "tone": {
        "mains hum": partial(tone, hertz=[50, 60], harmonics=1),
        "buzz": partial(tone, hertz=[50, 60, 100, 120], harmonics=6),
        "whine": partial(tone, hertz=[1000, 2756, 3500], harmonics=1),
    },
    "metallic": {"echo": partial(comb, feedback=False), "resonator": partial(comb, feedback=True)},
    "click": {shape: partial(clicks, shape=shape) for shape in ("impulse", "burst", "step")},
    "dropout": {
        "5 ms": partial(dropouts, seconds=0.005, ramp=0),
        "5 ms, faded": partial(dropouts, seconds=0.005, ramp=0.001),
        "20 ms": partial(dropouts, seconds=0.02, ramp=0),
    },
    "fading": {"gradual": partial(fade, seconds=0.7), "quick": partial(fade, seconds=0.2)},
}
