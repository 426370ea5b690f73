"""Cuts what sounds after the script off an audio file."""

import io

import numpy as np
import soundfile

from harness.audio import open_audio
from harness.support.errors import ClipError
from harness.takes.judging import JudgedClip

_KEPT_SILENCE_SECONDS = 0.3  # in which the last sound dies away
_KEPT_SHARE = 0.7  # of a shorter silence, since the artifact may begin softly
_FADE_SECONDS = 0.02


def cut_point(clip: JudgedClip) -> float | None:
    """Returns a time in the silence after the script, if a sound follows that silence."""
    found = [v for v in clip.checks["trailing"].violations if v.rule == "trailing.sound"]
    if not (found and found[0].span and clip.speech):
        return None
    end = clip.speech[1]
    return round(end + min(_KEPT_SILENCE_SECONDS, _KEPT_SHARE * (found[0].span[0] - end)), 3)


def cut(data: bytes, seconds: float) -> bytes:
    """Returns the file up to `seconds`, in its own format. Only a lossy one is re-encoded."""
    with open_audio(data) as file:
        rate, kind, subtype = file.samplerate, file.format, file.subtype
        dtype = "int32" if subtype.startswith("PCM") else "float64"
        samples = file.read(round(seconds * rate), dtype, always_2d=True)
    fade = samples[-round(_FADE_SECONDS * rate) :]
    fade[:] = fade * np.cos(np.linspace(0, np.pi / 2, len(fade)))[:, None] ** 2
    buffer = io.BytesIO()
    try:
        soundfile.write(buffer, samples, rate, subtype, format=kind)
    except (soundfile.LibsndfileError, ValueError) as error:
        raise ClipError(f"{kind} {subtype} audio cannot be written ({error})") from error
    return buffer.getvalue()
