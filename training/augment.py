"""Makes one clip sound like many speakers, rooms and channels, without changing what it says."""

import io

import numpy as np
import soundfile
import soxr
from scipy import fft, signal

from harness.audio import ANALYSIS_RATE as RATE

_WINDOW = 512
_ENVELOPE_QUEFRENCIES = 30  # under the period of a 500 Hz voice, so the pitch is left out
_SILENCE = 0.02  # of the peak


def trimmed(samples: np.ndarray, margin_seconds: float) -> np.ndarray:
    loud = np.flatnonzero(np.abs(samples) > _SILENCE * np.abs(samples).max())
    margin = round(margin_seconds * RATE)
    return samples[max(0, loud[0] - margin) : loud[-1] + margin]


def stretched(samples: np.ndarray, tempo: float) -> np.ndarray:
    """Changes the tempo and keeps the pitch, by waveform-similarity overlap-add."""
    size, hop, reach = 400, 200, 100
    window = signal.get_window("hann", size)
    padded = np.pad(samples, (reach, 3 * size))
    starts = np.arange(0, len(samples), hop * tempo).astype(int)
    output, at = np.zeros(len(starts) * hop + size, np.float32), reach - hop
    for number, start in enumerate(starts):
        natural = padded[at + hop : at + hop + size]
        at = start + int(np.correlate(padded[start : start + size + 2 * reach], natural).argmax())
        output[number * hop : number * hop + size] += padded[at : at + size] * window
    return output


def revoiced(
    samples: np.ndarray, formants: float, breath: float, rng: np.random.Generator
) -> np.ndarray:
    """Scales the formants' frequencies, and replaces a share of the voice with breath."""
    options = {"nperseg": _WINDOW, "noverlap": _WINDOW * 3 // 4}
    spectrum = signal.stft(np.pad(samples, (0, _WINDOW)), **options)[2]
    cepstrum = fft.irfft(np.log(np.abs(spectrum) + 1e-6), axis=0)
    cepstrum[_ENVELOPE_QUEFRENCIES : 1 - _ENVELOPE_QUEFRENCIES] = 0
    envelope = np.exp(fft.rfft(cepstrum, axis=0).real)
    bins = np.arange(len(envelope))
    noise = rng.normal(size=spectrum.shape) + 1j * rng.normal(size=spectrum.shape)
    noise *= np.minimum(1, bins / 16)[:, None] ** 2  # breath has little under 500 Hz
    source = (1 - breath) * spectrum / envelope + 2 * breath * noise
    moved = envelope[np.minimum((bins / formants).round().astype(int), bins[-1])]
    return signal.istft(source * moved, **options)[1][: len(samples)]


def augmented(samples: np.ndarray, rng: np.random.Generator, tempo: float = 1.0) -> np.ndarray:
    """`tempo` is the average change of tempo. Words that were read one by one need hurrying."""
    pitch = float(np.exp(rng.uniform(-0.2, 0.33))) if rng.random() < 0.7 else 1.0
    tempo *= np.exp(rng.uniform(-0.2, 0.2))
    samples = soxr.resample(samples, round(RATE * pitch, -2), RATE)
    if rng.random() < 0.7:
        samples = stretched(samples, tempo / pitch)
    if rng.random() < 0.35:
        breath = rng.choice([0, 0, 0, rng.uniform(0.2, 0.7), 1])
        samples = revoiced(samples, np.exp(rng.uniform(-0.1, 0.18)) / pitch, breath, rng)
    samples = np.pad(samples, (rng.integers(RATE // 4) * rng.integers(2), rng.integers(RATE // 8)))
    return _through_a_channel(samples / np.abs(samples).max(), rng).astype(np.float32)


def _through_a_channel(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    if rng.random() < 0.4:  # a spectral tilt
        samples = signal.lfilter([1, rng.uniform(-0.9, 0.9)], 1, samples)
    if rng.random() < 0.12:  # the distortion of a shout
        samples = np.tanh(samples * rng.uniform(2, 8))
    if rng.random() < 0.15:  # a room
        length = round(rng.uniform(0.1, 0.5) * RATE)
        echo = rng.normal(size=length) * np.logspace(0, -3, length) * rng.uniform(0.01, 0.06)
        echo[0] = 1
        samples = signal.fftconvolve(samples, echo)[: len(samples)]
    if rng.random() < 0.4:
        noise = signal.lfilter([1], [1, -rng.uniform(0, 0.98)], rng.normal(size=len(samples)))
        samples = samples + noise / noise.std() * samples.std() * 10 ** (-rng.uniform(12, 45) / 20)
    samples = 0.7 * samples / np.abs(samples).max()
    if rng.random() < 0.15:  # a telephone
        samples = soxr.resample(soxr.resample(samples, RATE, 8000), 8000, RATE)
    if rng.random() < 0.15:
        container, codec = [("MP3", "MPEG_LAYER_III"), ("OGG", "VORBIS")][rng.integers(2)]
        file, level = io.BytesIO(), rng.uniform(0.6, 0.95)
        soundfile.write(file, samples, RATE, codec, format=container, compression_level=level)
        samples = soundfile.read(io.BytesIO(file.getvalue()))[0]
    return samples
