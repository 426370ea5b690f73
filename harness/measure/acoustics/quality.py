"""Measures sound quality at the clip's own sample rate, without the script."""

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from harness.audio import Audio
from harness.measure.acoustics.frames import HIGHEST_PITCH, LOWEST_PITCH, decibels
from harness.measure.acoustics.transients import deepest_dropout, strongest_click
from harness.model.measurements import Span
from harness.model.quality import SoundQuality

_HIGHEST_RATE = 48_000
_FRAME_SECONDS = 0.04  # frames overlap by half
_TONE_FRAME_SECONDS = 0.16
_SPEECH_DB, _LOUD_DB = -25, -8  # from the average speech
_TREBLE_HZ, _NOISE_HZ, _RIPPLE_HZ, _TONE_HZ = (
    (6000, 10_000),
    (1000, 10_000),
    (3000, 8000),
    (40, 15_000),
)
_NOISE_BAND_HZ = 500
_QUIET_PERCENTILE = 8
_RIPPLE_DELAYS = (0.0007, 0.015)  # seconds; a shorter one looks like the formants' own spacing
_PERIODICITY_HZ = 4000
_TONE_NEIGHBOURS = 25  # frequency bins, which give the background of a tone
_TONE_PROMINENCE_DB = 12
_TONE_COHERENCE = 0.9
_HANN_BINS = 1.5  # over which a Hann window spreads a tone
_FEWEST_TONE_FRAMES = 9  # in a shorter clip, a held vowel is as steady as a hum
_FINAL_SECONDS = 0.5
# Nothing below these levels can be heard beside the speech, so a change there is no change.
TREBLE_FLOOR, NOISE_FLOOR, TONE_FLOOR = -60, -48, -42


def measure_quality(audio: Audio, script: Span | None = None) -> SoundQuality:
    """The clip must hold finite samples that are not all equal.

    `script` is where the script is said, so that a breath or a tail is not taken for the ending.
    """
    rate = min(audio.rate, _HIGHEST_RATE)
    samples = (
        audio.samples if rate == audio.rate else soxr.resample(audio.samples, audio.rate, rate)
    )
    sounding = slice(*np.flatnonzero(samples)[[0, -1]])  # without padding of digital silence
    samples = samples - samples.mean()
    hertz, spectra = _spectra(samples, rate, _FRAME_SECONDS)
    power = np.abs(spectra) ** 2
    total = power.sum(1)
    speech_power = float(total[total > np.percentile(total, 97) / 200].mean())
    samples, power, level = (
        samples / np.sqrt(speech_power),
        power / speech_power,
        decibels(total / speech_power),
    )
    first, last = np.flatnonzero(level > _SPEECH_DB)[[0, -1]]
    speech, loud = power[first : last + 1], decibels(power[level > _LOUD_DB] + 1e-12)
    end = max(first, round(2 * script[1] / _FRAME_SECONDS)) if script else last
    tone, tone_hertz = _loudest_tone(samples[sounding], rate)
    return SoundQuality(
        treble=_treble(hertz, speech),
        noise=_noise(hertz, speech),
        tone=tone,
        tone_hertz=tone_hertz,
        ripple=_ripple(hertz, loud),
        periodicity=_periodicity(hertz, loud),
        final_level=_final_level(level[first : min(last, end) + 1]),
        click=strongest_click(samples, rate),
        dropout=deepest_dropout(samples, rate),
    )


def _spectra(samples: np.ndarray, rate: int, seconds: float) -> tuple[np.ndarray, np.ndarray]:
    """Each bin's frequency, and each frame's spectrum, whose power sums to its mean square."""
    size = 2 * round(seconds * rate / 2)
    window = np.hanning(size).astype(np.float32)
    frames = sliding_window_view(np.pad(samples, (0, max(0, size - len(samples)))), size)[
        :: size // 2
    ]
    scale = np.sqrt(2 / size / np.sum(window**2))
    return np.fft.rfftfreq(size, 1 / rate), np.fft.rfft(frames * (window * scale))


def _band(hertz: np.ndarray, edges: tuple[float, float]) -> slice:
    """The bins between two frequencies, short of the roll-off below half the sample rate."""
    return slice(*np.searchsorted(hertz, [edges[0], min(edges[1], 0.92 * hertz[-1])]))


def _moving_median(
    values: np.ndarray, width: int, at: np.ndarray | slice = slice(None)
) -> np.ndarray:
    """Unlike a mean, it follows a filter's steep edge and ignores a narrow peak."""
    windows = sliding_window_view(np.pad(values, width // 2, "reflect"), width // 2 * 2 + 1)
    median: np.ndarray = np.median(windows[at], 1)
    return median


def _treble(hertz: np.ndarray, speech: np.ndarray) -> float:
    """The mean is taken in dB over frequency, so that a filter's whole slope counts."""
    band = speech[:, _band(hertz, _TREBLE_HZ)]
    if not band.size:
        return TREBLE_FLOOR
    bins = (_TREBLE_HZ[1] - _TREBLE_HZ[0]) / hertz[1]
    levels = np.maximum(decibels(band.mean(0) * bins), TREBLE_FLOOR)
    return round(TREBLE_FLOOR + float((levels - TREBLE_FLOOR).sum() / bins), 2)


def _noise(hertz: np.ndarray, speech: np.ndarray) -> float:
    """Minimum statistics: in each band, speech comes and goes, and noise stays."""
    bins, width = speech[:, _band(hertz, _NOISE_HZ)], round(_NOISE_BAND_HZ / hertz[1])
    bands = np.add.reduceat(bins, np.arange(0, bins.shape[1], width), 1)
    floor = np.percentile(bands, _QUIET_PERCENTILE, axis=0)
    return round(max(NOISE_FLOOR, float(decibels(np.median(floor) * len(floor)))), 2)


def _loudest_tone(samples: np.ndarray, rate: int) -> tuple[float, float]:
    """The level and frequency of a narrow peak that outlasts the speech and keeps its phase.

    A level pitch can make such a peak too, but its phase wanders.
    """
    hertz, spectra = _spectra(samples, rate, _TONE_FRAME_SECONDS)
    if len(spectra) < _FEWEST_TONE_FRAMES:
        return TONE_FLOOR, 0
    power = np.abs(spectra) ** 2
    floor = np.sort(power, 0)[len(power) // 8]
    level = decibels(_HANN_BINS * floor)
    audible = np.arange(len(hertz))[_band(hertz, _TONE_HZ)]
    audible = audible[level[audible] > TONE_FLOOR]
    background = _moving_median(floor, _TONE_NEIGHBOURS, audible)
    peaks = audible[decibels(floor[audible]) > decibels(background) + _TONE_PROMINENCE_DB]
    # In the quieter half of a peak's frames, the share of the power that one pure tone explains.
    quieter = spectra[:, peaks] * (power[:, peaks] <= np.median(power[:, peaks], 0))
    explained = np.abs(np.fft.fft(quieter, 8 * len(quieter), 0)).max(0) ** 2
    whole = np.count_nonzero(quieter, 0) * (np.abs(quieter) ** 2).sum(0)
    if not len(tones := peaks[explained > _TONE_COHERENCE * whole]):
        return TONE_FLOOR, 0
    best = tones[level[tones].argmax()]
    return round(float(level[best]), 2), round(float(hertz[best]))


def _ripple(hertz: np.ndarray, loud: np.ndarray) -> float:
    """A fixed echo ripples every frame's spectrum alike, while the harmonics of a voice move."""
    if hertz[-1] < _RIPPLE_HZ[0] + 1 / _RIPPLE_DELAYS[0]:  # the band would not hold one ripple
        return 0
    spectrum = loud[:, _band(hertz, _RIPPLE_HZ)].mean(0)
    window = np.hanning(len(spectrum))
    detail = (spectrum - _moving_median(spectrum, round(1 / _RIPPLE_DELAYS[0] / hertz[1]))) * window
    delays = np.fft.rfftfreq(4 * len(detail), hertz[1])
    depths = 2 * np.abs(np.fft.rfft(detail, 4 * len(detail))) / window.sum()
    return round(
        float(depths[(delays >= _RIPPLE_DELAYS[0]) & (delays <= _RIPPLE_DELAYS[1])].max()), 2
    )


def _periodicity(hertz: np.ndarray, loud: np.ndarray) -> float:
    """Cepstral peak prominence (Hillenbrand et al., 1994), which falls in a rough voice."""
    spectra = loud[:, hertz <= _PERIODICITY_HZ]
    cepstra = np.abs(np.fft.irfft(spectra))
    periods = np.arange(cepstra.shape[1]) / (cepstra.shape[1] * hertz[1])
    voice = decibels(
        cepstra[:, (periods >= 1 / HIGHEST_PITCH) & (periods <= 1 / LOWEST_PITCH)] ** 2
    )
    return round(float(np.mean(voice.max(1) - voice.mean(1))), 2)


def _final_level(level: np.ndarray) -> float:
    """Both parts are taken at their louder frames, so that pauses and decay do not count."""
    count = min(round(2 * _FINAL_SECONDS / _FRAME_SECONDS), len(level) // 2)
    if not count:
        return 0
    return round(float(np.percentile(level[-count:], 70) - np.percentile(level[:-count], 70)), 2)
