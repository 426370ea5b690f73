"""What an engine provides."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import field_validator

from harness.audio import Audio
from harness.engines.weights import describe_weights
from harness.support.documents import Strict
from harness.support.yaml_values import with_numbers


class Options(Strict):
    """An engine's keys in the config. A style may override those of its voice."""

    style: str | None = None  # the engine's name for the style, where it differs
    caption: str | None = None  # how to speak, in words
    reference: str | None = None  # an audio file to sound like

    @field_validator("*")
    @classmethod
    def _numbers_in_untyped_fields(cls, value: Any) -> Any:
        return with_numbers(value)


@dataclass(frozen=True)
class Context:
    folder: Path  # the config's, which paths are relative to
    device: str  # auto, cpu, cuda or cuda:N
    voice: str = ""  # its name in the config


@dataclass(frozen=True)
class Request:
    voice: str
    style: str
    probe: str
    text: str
    language: str
    take: int = 1
    seed: int | None = None
    caption: str | None = None
    reference: str | None = None  # an absolute path


OptionsT = TypeVar("OptionsT", bound=Options)


class Engine(Generic[OptionsT]):
    """Made once for a voice, when its first take is needed, and closed before the next voice.

    Raise `ClipError` when one take fails and `EngineError` when no other can succeed.
    """

    options_class: ClassVar[type[Options]] = Options
    fixed_takes: ClassVar[bool] = False  # asking for extra takes would give nothing new
    fixed_options: ClassVar[frozenset[str]] = frozenset()  # those that no style may override
    remote: ClassVar[bool] = False  # it only waits, so it can work while Whisper listens
    holds_model: ClassVar[bool] = True  # in this process, so closing it is worth a collection
    concurrency = 1  # how many calls of `synthesize` may run at once

    def __init__(self, options: OptionsT, context: Context) -> None:
        self.options = options
        self.context = context

    @classmethod
    def exclusive_resource(cls, options: OptionsT) -> str | None:
        """Names what this voice changes for others, such as a server whose weights it switches.

        Voices that name the same resource never run at the same time.
        """
        return None

    @classmethod
    def shared_resource(cls, options: OptionsT) -> str | None:
        """Names what this voice relies on and another may change, such as its server."""
        return None

    def synthesize(self, request: Request, options: OptionsT) -> Audio:
        """`options` are the voice's, overridden by the style's."""
        raise NotImplementedError

    def styles(self) -> list[str] | None:
        """The voice's styles, its default first, or None if the engine cannot list them."""
        return None

    def weights_identity(self) -> str | None:
        """Names the weights that speak, in text that changes when they do, as far as can be seen.

        It is shown to users and stored with a build. None means that the engine cannot tell.
        """
        return describe_weights(self.weight_paths(self.options))

    def weight_paths(self, options: OptionsT) -> list[Path]:
        """The local files and folders that these options load weights from."""
        return []

    def style_embedding(self, request: Request, audio: Audio) -> Sequence[float] | None:
        """The engine's own vector for a take's style, if it has one."""
        return None

    def close(self) -> None:
        """Releases models, processes and connections."""
