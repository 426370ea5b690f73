"""How the accepted release of a voice sounded, and how much its takes varied."""

from typing import Literal

from pydantic import Field, field_validator

from harness.model.recognizer_id import RecognizerId
from harness.support.documents import Strict

FORMAT = 1
FEATURE_VERSION = 1  # raise it when a recorded feature changes its meaning
PROSODY = ("loudness", "pace", "pitch", "range", "ending", "dynamics", "brightness", "softness")
_ONLY_WHEN_VOICED = {"pitch", "range"}


class ProbeBaseline(Strict):
    text: str
    takes: int = Field(ge=1)
    features: dict[str, float]  # the means of the prosody, and of the checks' own figures
    timbre: tuple[float, ...] = Field(min_length=24, max_length=24)

    @field_validator("features")
    @classmethod
    def _complete(cls, features: dict[str, float]) -> dict[str, float]:
        if missing := set(PROSODY) - _ONLY_WHEN_VOICED - features.keys():
            raise ValueError(f"{min(missing)} is missing")
        return features


class StyleBaseline(Strict):
    probes: dict[str, ProbeBaseline]
    spread: dict[str, float]  # each feature's standard deviation between takes of one probe
    freedom: int = Field(ge=0)  # the degrees of freedom of `spread`
    distance: float | None = None  # from neutral
    measure: Literal["prosody", "embedding"] = "prosody"


class Baseline(Strict):
    format: Literal[1]
    features: int
    recognizer: str
    recognizer_digest: str | None = None
    styles: dict[str, StyleBaseline]

    def outdated_by(self, recognizer: RecognizerId) -> str | None:
        """Why today's measurements cannot be compared with it, if so."""
        if self.features != FEATURE_VERSION:
            return f"the baseline has version {self.features} of the features"
        own = RecognizerId(self.recognizer, self.recognizer_digest)
        difference = own.difference_from(recognizer)
        return difference and f"the baseline was heard by {difference}"
