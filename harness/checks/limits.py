"""The limits in force for a clip: profile, file, voice, style and probe, each over the last."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from pydantic import Field, create_model

from harness.checks.base import Limit
from harness.checks.registry import all_checks
from harness.support.documents import Strict

Profile = Literal["business", "casual"]


@dataclass(frozen=True)
class Layer:
    origin: str  # such as `voice "narrator"`
    values: dict[str, Any]  # by check and limit


class Limits:
    def __init__(self, *layers: Layer) -> None:
        """Raises pydantic's `ValidationError` for an unknown limit or a value out of range."""
        merged: dict[str, dict[str, Any]] = {}
        for layer in layers:
            for check, values in layer.values.items():
                merged.setdefault(check, {}).update(values)
        self.layers = layers
        self.values: dict[str, dict[str, Any]] = limits_schema()(**merged).model_dump()

    def origin(self, check: str, name: str) -> str:
        """The limit's name and the layer that set it."""
        setters = [layer for layer in self.layers if name in layer.values.get(check, ())]
        layers = setters[::-1] or self.layers
        return f"{check}.{name}, {layers[0].origin if layers else 'default'}"


def profile_layer(profile: Profile) -> Layer:
    casual = {name: dict(check.casual) for name, check in all_checks().items()}
    return Layer(f'profile "{profile}"', casual if profile == "casual" else {})


@cache
def limits_schema() -> type[Strict]:
    """The model of a `limits` key, made from what each check declares."""
    checks: dict[str, Any] = {}
    for name, check in all_checks().items():
        fields: dict[str, Any] = {key: _field(limit) for key, limit in check.limits.items()}
        model = create_model(name, __base__=Strict, **fields)
        checks[name] = (model, model())
    return create_model("Limits", __base__=Strict, **checks)


def _field(limit: Limit) -> tuple[Any, Any]:
    kind = int if limit.whole else float
    return kind | None if limit.optional else kind, Field(
        limit.default, ge=limit.lowest, le=limit.highest
    )
