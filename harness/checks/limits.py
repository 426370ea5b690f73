"""Every limit with its default, and how profile, file, voice, style and probe override it."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field, PrivateAttr
from pydantic import NonNegativeFloat as Amount
from pydantic import NonNegativeInt as Count

from harness.support.documents import Strict

Profile = Literal["business", "casual"]


class TranscriptLimits(Strict):
    min_match: float = Field(0.82, ge=0, le=1)
    min_match_unstretched: float | None = Field(None, ge=0, le=1)
    max_inserted: Count = 1
    max_missing: Count = 0
    max_replaced: Count | None = 0
    min_evidence: Amount = 7.5


class TrailingLimits(Strict):
    max_seconds: Amount = 0
    min_level: float = -34


class ElongationLimits(Strict):
    max_seconds: Amount = 0.15
    max_marks: Count = 0


class IntegrityLimits(Strict):
    max_offset: Amount = 0.05
    max_clipped_seconds: Amount = 0.005
    min_leading_level: float = -24
    max_final_drop: Amount = 36
    max_stall_seconds: Amount = 0.8
    max_pause_seconds: Amount = 1.8
    max_silence_seconds: Amount = 1.8
    max_surplus_seconds: Amount = 0.9
    min_beat_seconds: Amount = 0.06
    max_beat_seconds: Amount = 0.32


class LoudnessLimits(Strict):
    min_lufs: float = -32
    max_lufs: float = -9
    clip_tolerance: Amount = 4
    level_tolerance: Amount = 1.5


class StyleLimits(Strict):
    min_distance: Amount = 1.2
    min_embedding_distance: Amount = 0.25
    distance_tolerance: Amount = 0.3
    pace_tolerance: Amount = 7
    pitch_tolerance: Amount = 1.0
    range_tolerance: Amount = 2.0
    ending_tolerance: Amount = 0.08


class IdentityLimits(Strict):
    max_distance: Amount = 0.9
    max_clip_distance: Amount = 2.0
    max_clip_pitch: Amount = 7


@dataclass(frozen=True)
class Layer:
    origin: str
    values: dict[str, Any]


class Limits(Strict):
    transcript: TranscriptLimits = TranscriptLimits()
    trailing: TrailingLimits = TrailingLimits()
    elongation: ElongationLimits = ElongationLimits()
    integrity: IntegrityLimits = IntegrityLimits()
    loudness: LoudnessLimits = LoudnessLimits()
    style: StyleLimits = StyleLimits()
    identity: IdentityLimits = IdentityLimits()
    _layers: tuple[Layer, ...] = PrivateAttr(())

    @classmethod
    def layered(cls, *layers: Layer) -> "Limits":
        merged: dict[str, dict[str, Any]] = {}
        for layer in layers:
            for check, values in layer.values.items():
                merged.setdefault(check, {}).update(values)
        limits = cls.model_validate(merged)
        limits._layers = layers
        return limits

    def origin(self, check: str, name: str) -> str:
        """The limit's name and the layer that set it."""
        setters = [layer for layer in self._layers if name in layer.values.get(check, ())]
        layers = setters[::-1] or self._layers
        return f"{check}.{name}, {layers[0].origin if layers else 'default'}"


_CASUAL = {
    "transcript": {"min_match_unstretched": 0.7, "max_missing": 1, "max_replaced": None},
    "elongation": {"max_seconds": 0.45, "max_marks": 2},
}


def profile_layer(profile: Profile) -> Layer:
    return Layer(f'profile "{profile}"', _CASUAL if profile == "casual" else {})
