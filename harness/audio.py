"""Mono audio in memory, and its way from and to files."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import soxr

from harness.support.errors import ClipError
from harness.support.files import shown, write_atomically

MAX_SECONDS = 300
MAX_BYTES = 256 * 2**20
MIN_RATE, MAX_RATE = 4_000, 192_000
ANALYSIS_RATE = 16_000
AUDIO_SUFFIXES = (".wav", ".flac", ".mp3", ".ogg", ".opus", ".aiff", ".aif")


@dataclass(frozen=True, eq=False)
class Audio:
    """float32 samples with full scale at 1. They may be empty or not finite: checks judge that."""

    samples: np.ndarray
    rate: int

    @classmethod
    def from_array(cls, samples: object, rate: int) -> "Audio":
        """Takes floats or signed integers, mono or with channels on either axis."""
        array = np.asarray(samples)
        if array.ndim > 2:
            array = array.squeeze()
        if array.dtype.kind not in "fi" or array.ndim not in (1, 2):
            raise ClipError(f"expected an array of samples, got {array.dtype} {array.shape}")
        if array.dtype.kind == "i":
            array = array / -float(np.iinfo(array.dtype).min)
        if array.ndim == 2:
            array = array.mean(int(np.argmin(array.shape))) if array.size else array.ravel()
        _check_size(len(array), rate)
        return cls(np.ascontiguousarray(array, np.float32), int(rate))

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def for_analysis(self) -> np.ndarray:
        """At 16 kHz, finite, and without a DC offset."""
        finite = np.nan_to_num(self.samples, nan=0, posinf=0, neginf=0).clip(-1e6, 1e6)
        centred = finite - np.median(finite) if len(finite) else finite
        resampled: np.ndarray = soxr.resample(centred, self.rate, ANALYSIS_RATE)
        return resampled

    def wav(self, subtype: str = "FLOAT") -> bytes:
        buffer = io.BytesIO()
        soundfile.write(buffer, self.samples, self.rate, subtype, format="WAV")
        return buffer.getvalue()

    def write(self, path: Path) -> None:
        """Writes a float WAV, so that the file holds exactly what was judged."""
        write_atomically(path, self.wav())


def read_audio(path: Path) -> Audio:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ClipError(f"larger than the limit of {MAX_BYTES // 2**20} MB")
        return decode_audio(path.read_bytes())
    except OSError as error:
        raise ClipError(f"{shown(path)}: cannot be read: {error.strerror}") from error
    except (ClipError, ValueError) as error:
        raise ClipError(f"{shown(path)}: {error}") from error


def decode_audio(data: bytes) -> Audio:
    """Reads WAV, FLAC, MP3 or Ogg."""
    with open_audio(data) as file:
        return Audio(file.read(dtype="float32", always_2d=True).mean(1), file.samplerate)


@contextmanager
def open_audio(data: bytes) -> Iterator[soundfile.SoundFile]:
    try:
        with soundfile.SoundFile(io.BytesIO(_with_true_length(data))) as file:
            _check_size(file.frames, file.samplerate)
            yield file
    except soundfile.LibsndfileError as error:
        raise ClipError(f"not audio that can be read ({error.error_string})") from error


def _check_size(samples: int, rate: int) -> None:
    if not MIN_RATE <= rate <= MAX_RATE:
        raise ClipError(f"the sample rate {rate} is outside {MIN_RATE}-{MAX_RATE} Hz")
    if samples > MAX_SECONDS * rate:
        raise ClipError(f"{samples / rate:.0f} s of audio is over the limit of {MAX_SECONDS} s")


def _with_true_length(data: bytes) -> bytes:
    """A streamed WAV says that its length is zero or huge. Any other overstatement is a loss."""
    at = 12
    while data[:4] == b"RIFF" and at + 8 <= len(data):
        size, present = int.from_bytes(data[at + 4 : at + 8], "little"), len(data) - at - 8
        if data[at : at + 4] == b"data":
            if present < size <= MAX_BYTES:
                raise ClipError(f"cut short: {present:,} of {size:,} bytes of audio are there")
            return data if size else data[: at + 4] + b"\xff" * 4 + data[at + 8 :]
        at += 8 + size + size % 2
    return data
