"""What measuring asks of a speech recognizer. `whisper/` is the one that ships."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from harness.measure.timeline import Alignment
from harness.model.measurements import Hearing
from harness.model.script import Script


@dataclass(frozen=True, eq=False)
class Utterance:
    """Samples at 16 kHz, with the script that they should say."""

    samples: np.ndarray
    script: Script


# The alignment is None where the script does not fit into the audio.
Heard = tuple[Hearing, Alignment | None]


class Recognizer(Protocol):
    """Making one is quick. It loads its model when it first has to listen."""

    @property
    def digest(self) -> str:
        """Identifies the weights by their content, and is the same on every machine."""

    @property
    def fingerprint(self) -> str:
        """Changes with anything about the recognizer that could change a measurement."""

    @property
    def device(self) -> str | None:
        """The device that it has listened on, or None if it has not listened yet."""

    def listen(self, utterances: Sequence[Utterance], full_window: bool) -> list[Heard]:
        """Transcribes and aligns each utterance. `full_window` is slower and more exact."""
