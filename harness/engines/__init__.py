"""Speech engines, one file each. A package adds its own under the entry point `voices.engines`."""

from importlib.metadata import EntryPoint, entry_points
from typing import Any

from harness.engines.base import Context, Engine, Options, Request
from harness.support.documents import suggestion
from harness.support.errors import VoicesError

__all__ = ["Context", "Engine", "Options", "Request", "engine_class"]

GROUP = "voices.engines"
_BUILT_IN = {
    "command": "harness.engines.command:Command",
    "files": "harness.engines.files:Files",
    "http": "harness.engines.http:Http",
    "openai": "harness.engines.openai:OpenAI",
    "openjtalk": "harness.engines.openjtalk:OpenJTalk",
    "piper": "harness.engines.piper:Piper",
    "python": "harness.engines.python:Python",
    "style-bert-vits2": "harness.engines.style_bert_vits2:StyleBertVits2",
    "voicevox": "harness.engines.voicevox:Voicevox",
}


def engine_class(name: str) -> type[Engine[Any]]:
    known = _BUILT_IN
    if name not in known:
        known = {point.name: point.value for point in entry_points(group=GROUP)} | known
    if name not in known:
        raise VoicesError(f"unknown engine {name!r}; {suggestion(name, known)}")
    try:
        loaded: type[Engine[Any]] = EntryPoint(name, known[name], GROUP).load()
    except (ImportError, AttributeError) as error:
        raise VoicesError(f"the engine {name!r} cannot be loaded: {error}") from error
    return loaded
