"""What is measured of one clip: plain data, made without any limit in mind.

Times are seconds from the start of the clip. A beat is the length of a Japanese mora, or of two
Latin letters. Levels are dB from the clip's average speech unless they say otherwise.
"""

from dataclasses import dataclass
from typing import Literal

from harness.model.quality import SoundQuality

Span = tuple[float, float]
# One number for another, words that Whisper confuses even when they are well spoken, or neither.
Confusion = Literal["number", "near", "other"]


@dataclass(frozen=True)
class Signal:
    seconds: float
    fault: str | None = None  # why there is no speech to measure
    loudness: float | None = None  # LUFS
    offset: float = 0  # DC, of full scale
    clipped: float = 0  # seconds in flat runs at the extremes
    peak: float = 0  # the largest sample, of full scale


@dataclass(frozen=True)
class Difference:
    """Words of the script that Whisper heard otherwise, with the sounds that differ."""

    script: str
    heard: str
    inserted: int
    missing: int
    replaced: int
    log_odds: float  # the log-likelihood ratio, in nats, of what was heard to the script's words
    prior_log_odds: float  # the same ratio on silence, which is the language model's bias
    surprisal: float  # the negative log-probability of what was heard
    kind: Confusion = "other"
    span: Span | None = None  # where it is heard


@dataclass(frozen=True)
class Misreading:
    """Words of the script whose phonemes fit none of their readings."""

    word: str
    expected: str  # the reading that fits best, in katakana
    heard: str  # in katakana
    span: Span
    evidence: float  # shifted log-odds that the voice said it wrongly, and the head heard it well


@dataclass(frozen=True)
class Pronunciation:
    misreadings: tuple[Misreading, ...]  # all that have any evidence, however weak
    unknown: tuple[str, ...]  # the words whose reading the dictionary cannot know


@dataclass(frozen=True)
class Hearing:
    text: str
    sounds: int  # in the script
    sound_beats: float  # the length of one sound
    differences: tuple[Difference, ...]
    stretch_marks: int  # characters that prolong the ending, beyond the script's
    full_window: bool
    pronunciation: Pronunciation | None = None  # for Japanese, if the script fits into the clip

    @property
    def in_morae(self) -> bool:
        """Whether the sounds are morae, which predict length far better than letters do."""
        return self.sound_beats == 1


@dataclass(frozen=True)
class Sound:
    """A sound outside the script."""

    start: float
    end: float
    level: float


@dataclass(frozen=True)
class Pause:
    start: float
    end: float
    expected: bool  # at punctuation, or where a long sentence needs a breath


@dataclass(frozen=True)
class Excess:
    """A stretch that lasts `seconds` longer than the script and the clip's pace explain."""

    span: Span
    seconds: float


@dataclass(frozen=True)
class Repeat:
    """Sound that the script does not account for, and that closely copies other sound."""

    span: Span
    likeness: float  # 1 for an exact copy


@dataclass(frozen=True)
class Timeline:
    speech: Span  # where the script is said
    before: tuple[Sound, ...]
    after: tuple[Sound, ...]
    pauses: tuple[Pause, ...]
    ending: Excess  # the vowel that is held longest near the end
    surplus: Excess  # the sound that the script accounts for least
    repeat: Repeat | None
    final_drop: float  # dB that the last sound loses within a millisecond
    beat: float  # seconds of sound a beat
    dark: bool  # the vowels' energy lies as low as in slowed-down audio


@dataclass(frozen=True)
class Prosody:
    """How a clip is spoken. Gain changes `loudness` alone."""

    loudness: float  # LUFS
    pace: float  # 100 x the log of beats a second, so that a difference reads as a percentage
    pitch: float | None  # median, in semitones above 100 Hz; None for a whisper
    range: float | None  # semitones from the 10th to the 90th percentile
    ending: float  # seconds for which the last vowel is held
    dynamics: float  # standard deviation of the vowels' level in dB
    brightness: float  # dB at 1-3 kHz over 0.1-1 kHz in the vowels
    softness: float  # dB below 300 Hz over 0.3-1 kHz in the vowels
    timbre: tuple[float, ...]  # the vowels' mean cepstrum


@dataclass(frozen=True)
class Measurements:
    """A part is None where `signal.fault` says why, or where the script does not fit."""

    signal: Signal
    hearing: Hearing | None = None
    timeline: Timeline | None = None
    prosody: Prosody | None = None
    quality: SoundQuality | None = None

    @property
    def heard(self) -> str | None:
        return self.hearing.text if self.hearing else None

    @property
    def speech(self) -> Span | None:
        return self.timeline.speech if self.timeline else None
