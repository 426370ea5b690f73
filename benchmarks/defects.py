"""Seeded defects made from a clip's own speech and noise floor.

Nothing here calls the product, so a fault in its measurements cannot hide in the ground truth.
Each maker takes a `Source` and a random generator and returns samples, or None where the clip
has no place for the defect.
"""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import soxr

STEP = 0.01


@dataclass
class Source:
    samples: np.ndarray
    rate: int

    def at(self, seconds):
        return max(0, round(seconds * self.rate))

    def cut(self, start, end):
        return self.samples[self.at(start) : self.at(end)]

    @cached_property
    def levels(self):
        """dB below the loudest 20 ms, each 10 ms."""
        times = np.arange(0, len(self.samples) / self.rate - 2 * STEP, STEP)
        power = np.array([np.var(self.cut(t, t + 2 * STEP)) for t in times])
        return 10 * np.log10(power / power.max() + 1e-12)

    @cached_property
    def speech(self):
        edge = min(-25, max(-35, np.percentile(self.levels, 2) + 12))
        active = np.flatnonzero(self.levels > edge)
        return active[0] * STEP, (active[-1] + 2) * STEP

    def floor(self, seconds, rng):
        """Noise with the spectrum of the clip's quietest 20 ms, at most -50 dB from its peak."""
        quietest = self.levels.argmin()
        model = self.cut(quietest * STEP, (quietest + 2) * STEP)
        gain = 10 ** (min(0, -50 - self.levels[quietest]) / 20)
        return _noise_like(model, self.at(seconds), rng) * gain

    def busy(self, seconds, rng, after=0.0, before=0.0, share=0.8):
        """The start of a stretch that is mostly speech, `after` and `before` inside the speech."""
        starts = np.arange(self.speech[0] + after, self.speech[1] - before - seconds, STEP)
        count = round(seconds / STEP)
        starts = [
            t for t in starts if np.mean(self.levels[round(t / STEP) :][:count] > -25) >= share
        ]
        return rng.choice(starts) if starts else None

    def period(self, time):
        """The pitch period around `time` in samples, or None where the sound is not a vowel."""
        x = self.cut(time - 0.025, time + 0.025)
        x = x - x.mean()
        if np.mean(np.diff(np.sign(x)) != 0) * self.rate > 3500:
            return None
        lags = range(self.rate // 500, self.rate // 65)
        scores = [_similarity(x[:-lag], x[lag:]) for lag in lags]
        return lags[np.argmax(scores)] if max(scores) > 0.75 else None

    @cached_property
    def last_vowel(self):
        for time in np.arange(self.speech[1] - 0.04, self.speech[0] + 0.05, -STEP):
            if self.levels[round(time / STEP) - 1] > -16 and self.period(time):
                return time - 0.02 if self.period(time - 0.02) else time
        return None


def _similarity(a, b):
    return a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-12)


def _noise_like(model, length, rng):
    spectrum = np.abs(np.fft.rfft((model - model.mean()) * np.hanning(len(model)), 2 * len(model)))
    white = np.fft.rfft(rng.standard_normal(length))
    shape = np.interp(np.linspace(0, 1, len(white)), np.linspace(0, 1, len(spectrum)), spectrum)
    noise = np.fft.irfft(white * shape, length)
    return noise * model.std() / (noise.std() + 1e-20)


def _faded(x, rate, seconds=0.008):
    ramp = np.minimum(np.arange(len(x)), np.arange(len(x))[::-1]) / (seconds * rate)
    return x * np.minimum(1, ramp)


def _joined(rate, *parts):
    """The parts end to end with 5 ms cross-fades, so that no click gives the edit away."""
    overlap, out = round(0.005 * rate), parts[0]
    for part in parts[1:]:
        n = min(overlap, len(out), len(part))
        ramp = np.linspace(0, 1, n)
        mixed = out[len(out) - n :] * (1 - ramp) + part[:n] * ramp
        out = np.concatenate([out[: len(out) - n], mixed, part[n:]])
    return out


def _sound(source, seconds, way, rng):
    """A stray sound as loud as the average speech."""
    speech = source.cut(*source.speech)
    start = source.busy(min(seconds, 0.2), rng)
    piece = np.resize(source.cut(start or source.speech[0], source.speech[1]), source.at(seconds))
    if way == "reversed":
        piece = piece[::-1]
    elif way == "noise":
        piece = _noise_like(piece[: source.at(0.03)], len(piece), rng)
    elif way == "hum" and source.last_vowel:
        cycle = source.samples[source.at(source.last_vowel) :][: source.period(source.last_vowel)]
        piece = np.resize(cycle, len(piece))
    return _faded(piece * speech.std() / (piece.std() + 1e-12), source.rate)


def tail(source, rng, way, gap=(0.26, 1.96), bursts=(1, 1), down=(0, 10)):
    count = rng.integers(bursts[0], bursts[1] + 1)
    time, gain = source.speech[1] + rng.uniform(*gap), 10 ** (-rng.uniform(*down) / 20)
    out = np.concatenate([source.samples, source.floor(5, rng)])
    for _ in range(count):
        seconds = np.exp(rng.uniform(np.log(0.07), np.log(1.09 / count)))
        sound = _sound(source, seconds, way, rng) * gain
        out[source.at(time) :][: len(sound)] += sound
        end = time + seconds
        time = end + rng.uniform(0.05, 0.25)
    return out[: max(len(source.samples), source.at(end + rng.uniform(0, 0.3)))]


def elongation(source, rng, way):
    """The last vowel 0.3-0.6 s longer."""
    if (time := source.last_vowel) is None:
        return None
    added, x = source.at(rng.uniform(0.3, 0.6)), source.samples
    at, period = source.at(time), source.period(time)
    if way == "overlap-add":
        return _stretched(x, at - source.at(0.06), at + source.at(0.02), added, period)
    held = np.tile(x[at - period : at], added // period + 2)
    if way == "vibrato":  # the pitch wavers and the level sags, as in a voice that holds a note
        clock = np.arange(len(held)) / source.rate
        phase = np.cumsum(1 + 0.04 * np.sin(2 * np.pi * rng.uniform(4, 7) * clock))
        held = np.interp(phase, np.arange(len(held)), held, period=len(held))
        held *= 1 - 0.3 * np.sin(np.pi * clock / clock[-1])
        held += _noise_like(x[at - period : at], len(held), rng) * 0.1
    return _joined(source.rate, x[:at], held, x[at:])


def _stretched(x, start, end, added, period):
    """Waveform-similarity overlap-add of x[start:end] to `added` more samples."""
    start, hop = max(start, period), 2 * period
    padded = np.pad(x, (0, 4 * hop))
    out, previous = [x[:start]], start - hop
    ramp = np.linspace(0, 1, hop)
    for target in np.linspace(start, end, -(-(end - start + added) // hop) + 1).astype(int):
        natural = padded[previous + hop :][:hop]
        near = range(target - period // 2, target + period // 2 + 1)
        previous = max(near, key=lambda at: _similarity(natural, padded[at : at + hop]))
        out.append(natural * (1 - ramp) + padded[previous:][:hop] * ramp)
    return np.concatenate([*out, x[previous + hop :]])


def skip(source, rng):
    seconds = rng.uniform(0.4, 0.7)
    if (start := source.busy(seconds, rng, 0.15, 0.15)) is None:
        return None
    return _joined(source.rate, source.cut(0, start), source.samples[source.at(start + seconds) :])


def repeat(source, rng, way):
    seconds = rng.uniform(0.4, 0.7)
    if (start := source.busy(seconds, rng, 0, 0.1)) is None:
        return None
    again = source.cut(start, start + seconds)
    if way == "varied":  # said again at another pitch, pace and level
        again = soxr.resample(again, 1000, 1000 + rng.choice([-1, 1]) * rng.uniform(30, 60)) * 0.8
    after = source.samples[source.at(start + seconds) :]
    return _joined(source.rate, source.cut(0, start + seconds), again, after)


def cut(source, rng, way):
    times = np.arange(max(source.speech[1] - 0.35, 0.15), source.speech[1] - 0.08, STEP)
    loud = [t for t in times if source.levels[round(t / STEP) - 2 :][:3].min() > -15]
    if not loud:
        return None
    kept = source.cut(0, rng.choice(loud))
    return kept if way == "file ends" else np.concatenate([kept, source.floor(0.25, rng)])


def lead(source, rng, way):
    sound = _sound(source, rng.uniform(0.07, 0.3), "noise" if way == "click" else way, rng)
    if way == "click":
        sound = rng.uniform(-1, 1, source.at(0.003)) * np.abs(source.samples).max()
    gap = source.floor(rng.uniform(0.25, 0.6), rng)
    return np.concatenate([source.floor(0.05, rng), sound, gap, source.samples])


def stall(source, rng):
    if (start := source.busy(0.1, rng, 0.25, 0.25)) is None:
        return None
    rest = source.samples[source.at(start) :]
    return _joined(source.rate, source.cut(0, start), source.floor(rng.uniform(1, 2), rng), rest)


def clipping(source, rng):
    return np.clip(source.samples / np.abs(source.samples).max() * rng.uniform(2.5, 6), -1, 1)


def loop(source, rng):
    return np.tile(source.samples, rng.integers(2, 4))


def dead_air(source, rng):
    return np.concatenate([source.samples, source.floor(rng.uniform(2.5, 5), rng)])


def wrong_rate(source, rng, factor):
    return soxr.resample(source.samples, 1000 * factor, 1000)


def dead(source, rng, way):
    x = source.samples
    return {
        "silent": np.zeros_like(x),
        "floor": source.floor(len(x) / source.rate, rng),
        "constant": np.full_like(x, rng.uniform(0.01, 0.5)),
        "NaN": np.where(np.arange(len(x)) == rng.integers(len(x)), np.nan, x),
    }[way]


def _ways(maker, *ways, **options):
    return {way: partial(maker, way=way, **options) for way in ways}


_SOUNDS = ("speech", "reversed", "noise", "hum")
# kind: (the checks that should catch it, its makers by way)
KINDS = {
    "tail": (["trailing"], _ways(tail, *_SOUNDS)),
    "tail, several bursts": (["trailing"], _ways(tail, *_SOUNDS, bursts=(2, 3))),
    "tail, short gap": (["trailing"], _ways(tail, *_SOUNDS, gap=(0.12, 0.25))),
    "tail, quiet": (["trailing"], _ways(tail, *_SOUNDS, down=(20, 30))),
    "elongation": (["elongation"], _ways(elongation, "looped", "vibrato", "overlap-add")),
    "skip": (["transcript", "integrity"], {"spliced": skip}),
    "repeat": (["transcript", "integrity"], _ways(repeat, "copied", "varied")),
    "cut": (["integrity", "transcript"], _ways(cut, "file ends", "floor follows")),
    "dead": (["integrity"], _ways(dead, "silent", "floor", "constant", "NaN")),
    "lead": (["integrity"], _ways(lead, "click", "reversed", "noise")),
    "stall": (["integrity"], {"floor": stall}),
    "clipping": (["integrity"], {"overdriven": clipping}),
    "loop": (["integrity", "transcript", "trailing"], {"whole clip": loop}),
    "dead air": (["integrity"], {"floor": dead_air}),
    "wrong rate": (
        ["integrity", "transcript"],
        {"doubled": partial(wrong_rate, factor=2), "halved": partial(wrong_rate, factor=0.5)},
    ),
}
