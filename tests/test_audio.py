import contextlib
import io
import tracemalloc

import av
import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from harness.audio import AUDIO_SUFFIXES, decode_audio, open_audio, read_audio
from harness.support.errors import ClipError

RATE = 24_000
TONE = (0.5 * np.sin(2 * np.pi * 440 * np.arange(2 * RATE) / RATE)).astype(np.float32)


def encoded(path, layout="stereo", **options):
    """Written by FFmpeg, in the usual codec for the suffix."""
    codec = {".m4a": "aac", ".aac": "aac", ".flac": "flac"}[path.suffix]
    with av.open(path, "w", options=options) as file:
        stream = file.add_stream(codec, RATE, layout=layout)
        interleaved = np.repeat(TONE, av.AudioLayout(layout).nb_channels)[None]
        frame = av.AudioFrame.from_ndarray(interleaved, "flt", layout)
        frame.rate, frame.pts = RATE, 0
        file.mux([*stream.encode(frame), *stream.encode()])
    return path.read_bytes()


def without_length(flac):
    return flac[:21] + bytes([flac[21] & 0xF0]) + bytes(4) + flac[26:]


@pytest.mark.parametrize("suffix", AUDIO_SUFFIXES)
def test_each_listed_suffix_is_read(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    if suffix in (".m4a", ".aac"):
        encoded(path)
    else:
        kind, subtype = {".opus": ("OGG", "OPUS"), ".aif": ("AIFF", None)}.get(suffix, (None, None))
        soundfile.write(path, TONE, RATE, subtype, format=kind)
    audio = read_audio(path)
    assert (audio.rate, audio.seconds) == (RATE, pytest.approx(2, abs=0.1))
    assert np.std(audio.samples) == pytest.approx(np.std(TONE), rel=0.05)


def test_aac_with_a_tag_and_with_eight_channels(tmp_path):
    assert decode_audio(encoded(tmp_path / "a.aac", write_id3v2="1")).seconds >= 2
    assert decode_audio(encoded(tmp_path / "a.m4a", "7.1")).seconds >= 2


def test_a_tag_in_shift_jis_does_no_harm(tmp_path):
    data = encoded(tmp_path / "a.m4a").replace(b"Lavf", "音声".encode("cp932"))
    assert decode_audio(data).seconds >= 2


def test_a_flac_with_no_length_is_read_whole_and_can_be_cut(tmp_path, monkeypatch):
    whole = encoded(tmp_path / "a.flac")
    assert np.array_equal(decode_audio(without_length(whole)).samples, decode_audio(whole).samples)
    with open_audio(without_length(whole)) as file:
        assert (file.format, file.channels, file.frames) == ("FLAC", 2, len(TONE))
    monkeypatch.setattr("harness.audio.MAX_SECONDS", 1)
    with pytest.raises(ClipError, match="over the limit"):
        decode_audio(without_length(whole))


def test_aac_is_never_cut_into_another_format(tmp_path):
    with pytest.raises(ClipError, match="convert it"), open_audio(encoded(tmp_path / "a.m4a")):
        pass


def test_half_a_file_is_an_error(tmp_path):
    soundfile.write(tmp_path / "a.aiff", TONE, RATE)
    m4a, flac = encoded(tmp_path / "a.m4a", movflags="faststart"), encoded(tmp_path / "a.flac")
    for data in (m4a, flac, (tmp_path / "a.aiff").read_bytes()):
        with pytest.raises(ClipError):
            decode_audio(data[: len(data) // 2])


def test_many_channels_are_decoded_in_blocks():
    buffer = io.BytesIO()
    soundfile.write(buffer, np.zeros((10 * 192_000, 8), np.int16), 192_000, format="FLAC")
    tracemalloc.start()
    audio = decode_audio(buffer.getvalue())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert audio.seconds == 10
    assert peak < 3 * audio.samples.nbytes


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audio")
    m4a, aac, flac = (encoded(folder / f"a.{kind}") for kind in ("m4a", "aac", "flac"))
    return [m4a, aac, without_length(flac)].__getitem__


@given(st.integers(0, 2), st.integers(-900, 200), st.binary(max_size=30), st.booleans())
def test_a_damaged_file_is_audio_or_a_clip_error(files, which, at, junk, ends_there):
    data = files(which)[:at] + junk + (b"" if ends_there else files(which)[at + len(junk) :])
    with contextlib.suppress(ClipError):
        assert decode_audio(data).samples.dtype == np.float32
