"""Integrated loudness by ITU-R BS.1770-4.

It gives what pyloudnorm gives, without the second that importing scipy.signal takes.
"""

from functools import cache

import numpy as np

from harness.audio import Audio

ABSOLUTE_GATE_LUFS = -70
_RELATIVE_GATE_DB = -10
_OFFSET_DB = -0.691
_BLOCK_SECONDS = 0.4
_BLOCK_STEP = 0.25  # of a block
_RESPONSE_SECONDS = 0.1  # after which the filter's impulse response has fallen by 180 dB
_SHELF_HZ, _SHELF_DB, _SHELF_Q = 1500, 4, 0.5**0.5
_HIGH_PASS_HZ, _HIGH_PASS_Q = 38, 0.5


def loudness(audio: Audio) -> float:
    """In LUFS. A clip shorter than one 400 ms block is repeated to fill it."""
    rate, block = audio.rate, _BLOCK_SECONDS * audio.rate
    size = max(len(audio.samples), int(np.ceil(block)))
    squares = _k_weighted(np.resize(audio.samples, size), rate)
    np.square(squares, out=squares)
    count = round((size / rate - _BLOCK_SECONDS) / (_BLOCK_SECONDS * _BLOCK_STEP)) + 1
    edges = (_BLOCK_SECONDS * (np.arange(count)[:, None] * _BLOCK_STEP + [0, 1]) * rate).astype(int)
    power = np.array([squares[start:end].sum() for start, end in edges]) / block
    power = power[power > 10 ** ((ABSOLUTE_GATE_LUFS - _OFFSET_DB) / 10)]
    if not len(power):
        return ABSOLUTE_GATE_LUFS
    gated = power[power > power.mean() * 10 ** (_RELATIVE_GATE_DB / 10)]
    return float(_OFFSET_DB + 10 * np.log10(gated.mean()))


def _k_weighted(samples: np.ndarray, rate: int) -> np.ndarray:
    """Filters by overlap-add."""
    response = _frequency_response(rate)
    size = 2 * (len(response) - 1)
    step, filtered = size - int(_RESPONSE_SECONDS * rate), np.zeros(len(samples) + size)
    for start in range(0, len(samples), step):
        spectrum = np.fft.rfft(samples[start : start + step].astype(float), size)
        filtered[start : start + size] += np.fft.irfft(spectrum * response)
    return filtered[: len(samples)]


@cache
def _frequency_response(rate: int) -> np.ndarray:
    """A high shelf and a high-pass filter, as the biquads of the Audio EQ Cookbook."""
    size = 1 << int(4 * _RESPONSE_SECONDS * rate).bit_length()
    gain, angle = 10 ** (_SHELF_DB / 40), 2 * np.pi * _SHELF_HZ / rate
    plus, minus, cos = gain + 1, gain - 1, np.cos(angle)
    width = np.sqrt(gain) * np.sin(angle) / _SHELF_Q
    zeros = [plus + minus * cos + width, -2 * (minus + plus * cos), plus + minus * cos - width]
    poles = [plus - minus * cos + width, 2 * (minus - plus * cos), plus - minus * cos - width]
    shelf = gain * np.fft.rfft(zeros, size) / np.fft.rfft(poles, size)

    angle = 2 * np.pi * _HIGH_PASS_HZ / rate
    cos, width = np.cos(angle), np.sin(angle) / (2 * _HIGH_PASS_Q)
    poles = [1 + width, -2 * cos, 1 - width]
    high_pass = (1 + cos) / 2 * np.fft.rfft([1, -2, 1], size) / np.fft.rfft(poles, size)
    response: np.ndarray = shelf * high_pass
    return response
