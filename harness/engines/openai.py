"""Any server with OpenAI's `POST /v1/audio/speech`."""

import re
from contextlib import suppress
from typing import Any, Self

from pydantic import model_validator

from harness.audio import Audio
from harness.engines.base import Context, Request
from harness.engines.server import Server, ServerOptions
from harness.engines.template import fill, values_of
from harness.support.credentials import environment_value
from harness.support.errors import ClipError

_WITHOUT_INSTRUCTIONS = ("tts-1", "tts-1-hd")
# By the first letter of a voice's name.
_KOKORO_LANGUAGES = dict(
    zip("abefhijpz", ["en", "en", "es", "fr", "hi", "it", "ja", "pt", "zh"], strict=True)
)


class OpenAIOptions(ServerOptions):
    model: str = "tts-1"
    voice: str | None = None  # the voice's name in the config, unless given
    api_key_env: str | None = None
    instructions: str | None = None
    speed: float | None = None
    body: dict[str, Any] = {}  # further fields, which may hold placeholders

    @model_validator(mode="after")
    def _instructions_act(self) -> Self:
        unheard = self.instructions or (self.caption and "{caption}" not in str(self.body))
        if unheard and self.model in _WITHOUT_INSTRUCTIONS:
            raise ValueError(
                f"the model {self.model} ignores `caption` and `instructions`; choose one such as "
                "gpt-4o-mini-tts, or for a server that differs write "
                '`body: {instructions: "{caption}"}`'
            )
        return self


class OpenAI(Server[OpenAIOptions]):
    options_class = OpenAIOptions
    fixed_options = Server.fixed_options | {"api_key_env"}

    def __init__(self, options: OpenAIOptions, context: Context) -> None:
        key = options.api_key_env and environment_value(options.api_key_env)
        super().__init__(options, context)
        if key:
            self.client.headers["Authorization"] = f"Bearer {key}"
        self._root = self.endpoint("").removesuffix("/audio/speech").removesuffix("/v1")

    def synthesize(self, request: Request, options: OpenAIOptions) -> Audio:
        instructions = "\n".join(filter(None, [options.instructions, request.caption]))
        body = {
            "input": request.text,
            "voice": options.voice or request.voice,
            "response_format": "wav",
            **({"instructions": instructions} if instructions else {}),
            **options.model_dump(include={"model", "speed"}, exclude_none=True),
            **fill(options.body, values_of(request, options.params)),
        }
        return self.audio("POST", f"{self._root}/v1/audio/speech", json=body)

    def weights_identity(self) -> str | None:
        """The interface names no weights, but Irodori's server does once it has loaded them."""
        with suppress(ClipError, LookupError, TypeError):
            if not self.json("GET", f"{self._root}/health")["runtime"]["loaded"]:
                body = {"model": self.options.model, "input": "はい。", "irodori": {"no_ref": True}}
                self.send("POST", f"{self._root}/v1/audio/speech", json=body)
            checkpoint: str | None = self.json("GET", f"{self._root}/health")["runtime"][
                "checkpoint"
            ]
            return checkpoint
        return None

    def discover(self) -> dict[str, dict[str, Any]]:
        listing = self.json("GET", f"{self._root}/v1/audio/voices")
        entries = listing["voices"] if "voices" in listing else listing["data"]
        model, voices = self._speech_model(), {}
        for entry in ({"id": e} if isinstance(e, str) else e for e in entries):
            name = entry.get("id") or entry["name"]
            # Irodori lists "none", which is no speaker but a new one for each seed.
            if entry.get("no_ref") and len(entries) > 1:
                continue
            keys = voices[name] = {"model": model["id"], "voice": name}
            if language := entry.get("language") or _kokoro_language(name):
                keys["language"] = re.split("[-_]", language.lower())[0]
            if model.get("owned_by") == "irodori-tts":
                keys["body"] = {"irodori": {"seed": "{seed}", "caption": "{caption}"}}
        return voices

    def _speech_model(self) -> dict[str, Any]:
        """The first model that the server lists for speech, apart from OpenAI's names."""
        models: list[dict[str, Any]] = []
        with suppress(ClipError, LookupError, TypeError):  # not every server lists its models
            models = self.json("GET", f"{self._root}/v1/models")["data"]
        speaking = (m for m in models if m.get("task", "text-to-speech") == "text-to-speech")
        usual = {"id": self.options.model}
        return min(speaking, key=lambda m: m["id"] in _WITHOUT_INSTRUCTIONS, default=usual)


def _kokoro_language(voice: str) -> str | None:
    return _KOKORO_LANGUAGES.get(voice[0]) if re.match("[a-z][fm]_", voice) else None
