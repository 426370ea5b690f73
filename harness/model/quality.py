"""The sound quality of one clip. Levels are dB from the clip's average speech."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Event:
    """The most prominent short disturbance of one kind."""

    time: float  # seconds from the start of the clip
    prominence: float  # dB by which it differs from the sound on both sides


@dataclass(frozen=True)
class SoundQuality:
    treble: float  # the level at 6-10 kHz
    noise: float  # the level above 1 kHz that remains at the quietest moments within the speech
    tone: float  # the level of the loudest steady tone, such as a hum or a whine
    tone_hertz: float
    ripple: float  # the depth in dB of a comb-like pattern in the spectrum above 3 kHz
    periodicity: float  # the cepstral peak prominence of the loud frames, in dB
    final_level: float  # the level of the last stretch of speech over that of the rest
    click: Event | None = None
    dropout: Event | None = None
