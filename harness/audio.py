"""Mono audio in memory, and its way from and to files."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import soundfile
import soxr

from harness.support.errors import ClipError
from harness.support.files import shown, write_atomically

MAX_SECONDS = 300
MAX_BYTES = 256 * 2**20
MIN_RATE, MAX_RATE = 4_000, 192_000
ANALYSIS_RATE = 16_000
AUDIO_SUFFIXES = (".wav", ".flac", ".mp3", ".ogg", ".opus", ".aiff", ".aif", ".m4a", ".aac")
_BLOCK_SAMPLES = 2**20  # decoded at a time, over all channels
_MISSING_SECONDS = 0.2  # by which an MP4 file's audio may fall short of its stated length
_FLAC_LENGTH = slice(21, 26)  # these bytes end with the 36 bits that count a FLAC file's samples
_FLAC_LENGTH_MASK = 2**36 - 1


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
    """Reads any format of `AUDIO_SUFFIXES`, and mixes its channels down block by block."""
    if container := _aac_container(data):
        with _ffmpeg_blocks(data, container) as (blocks, rate):
            return _mixed_down(blocks, rate)
    with open_audio(data) as file:
        return _mixed_down(_blocks(file), file.samplerate)


@contextmanager
def open_audio(data: bytes) -> Iterator[soundfile.SoundFile]:
    """Opens a file with its channels and sample format, so that it can be written back."""
    if _aac_container(data):
        raise ClipError("M4A and AAC audio cannot be written back; convert it to WAV or FLAC")
    try:
        with soundfile.SoundFile(io.BytesIO(_with_true_length(data))) as file:
            _check_size(file.frames, file.samplerate)
            yield file
    except soundfile.LibsndfileError as error:
        raise ClipError(f"not audio that can be read ({error.error_string})") from error


def _blocks(file: soundfile.SoundFile) -> Iterator[np.ndarray]:
    while len(block := file.read(_BLOCK_SAMPLES // file.channels, "float32", always_2d=True)):
        yield block


def _mixed_down(blocks: Iterable[np.ndarray], rate: int) -> Audio:
    mono = bytearray()  # grows in place, where joining a list of blocks would double the memory
    for block in blocks:
        mono += block.mean(1).tobytes()
    return Audio(np.frombuffer(mono, np.float32), rate)


def _aac_container(data: bytes) -> str | None:
    """FFmpeg's name for the format, if it is one of the two that libsndfile cannot read."""
    if data[4:8] == b"ftyp":
        return "mp4"
    start = 0
    if data.startswith(b"ID3"):  # a tag of 10 bytes and a size, written with 7 bits a byte
        start = 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(data[6:10])))
    return "aac" if re.match(rb"\xff[\xf0\xf1\xf8\xf9]", data[start : start + 2]) else None


@contextmanager
def _ffmpeg_blocks(data: bytes, container: str) -> Iterator[tuple[Iterator[np.ndarray], int]]:
    """Blocks of frames by channels, and their rate.

    The format is named, since FFmpeg's own guess may be a playlist that opens other files.
    """
    import av

    def blocks(file: Any, stream: Any, rate: int) -> Iterator[np.ndarray]:
        as_float, count = av.AudioResampler("flt", rate=rate), 0
        for decoded in file.decode(stream):
            for frame in as_float.resample(decoded):
                _check_size(count := count + frame.samples, rate)
                yield frame.to_ndarray().reshape(frame.samples, -1)
        stated = float((stream.duration or 0) * stream.time_base) if container == "mp4" else 0
        if count / rate < stated - _MISSING_SECONDS:
            raise ClipError(f"cut short: {count / rate:.1f} of {stated:.1f} s of audio are there")

    try:
        with av.open(io.BytesIO(data), "r", container) as file:
            if not file.streams.audio or file.streams.audio[0].codec_context is None:
                raise ClipError("not audio that can be read (it has no audio track)")
            stream = file.streams.audio[0]
            _check_size(0, rate := stream.codec_context.sample_rate)
            yield blocks(file, stream, rate), rate
    except (av.FFmpegError, ValueError, OSError) as error:
        cause = getattr(error, "strerror", error)
        raise ClipError(f"not audio that can be read ({cause})") from error


def _check_size(samples: int, rate: int) -> None:
    if not MIN_RATE <= rate <= MAX_RATE:
        raise ClipError(f"the sample rate {rate} is outside {MIN_RATE}-{MAX_RATE} Hz")
    if samples > MAX_SECONDS * rate:
        raise ClipError(f"{samples / rate:.0f} s of audio is over the limit of {MAX_SECONDS} s")


def _with_true_length(data: bytes) -> bytes:
    """A file that was written as a stream does not know its length, and libsndfile needs it."""
    if data.startswith(b"fLaC"):
        return _flac_with_length(data)
    if data.startswith(b"RIFF"):
        return _with_chunk_size(data, b"data", "little")
    if data.startswith(b"FORM"):  # AIFF
        return _with_chunk_size(data, b"SSND", "big")
    return data


def _flac_with_length(data: bytes) -> bytes:
    if (field := int.from_bytes(data[_FLAC_LENGTH])) & _FLAC_LENGTH_MASK:
        return data
    with _ffmpeg_blocks(data, "flac") as (blocks, _):
        if not (samples := sum(map(len, blocks))):
            raise ClipError("not audio that can be read (it has no samples)")
    return data[: _FLAC_LENGTH.start] + (field | samples).to_bytes(5) + data[_FLAC_LENGTH.stop :]


def _with_chunk_size(data: bytes, name: bytes, order: Literal["little", "big"]) -> bytes:
    """A stream says that its audio's size is zero or huge. Any other overstatement is a loss."""
    at = 12
    while at + 8 <= len(data):
        size, present = int.from_bytes(data[at + 4 : at + 8], order), len(data) - at - 8
        if data[at : at + 4] == name:
            if present < size <= MAX_BYTES:
                raise ClipError(f"cut short: {present:,} of {size:,} bytes of audio are there")
            return data if size else data[: at + 4] + b"\xff" * 4 + data[at + 8 :]
        at += 8 + size + size % 2
    return data
