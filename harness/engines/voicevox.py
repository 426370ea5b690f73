"""VOICEVOX and AivisSpeech."""

from functools import cached_property
from typing import Any

from harness.audio import Audio
from harness.engines.base import Request
from harness.engines.server import Server, ServerOptions
from harness.support.documents import suggestion
from harness.support.errors import ClipError, EngineError

_SPEAKING_TYPES = ("talk", "streaming_talk")  # the other styles only sing


class VoicevoxOptions(ServerOptions):
    url: str = "http://127.0.0.1:50021"
    speaker: str  # a name or a UUID


class Voicevox(Server[VoicevoxOptions]):
    options_class = VoicevoxOptions
    fixed_options = Server.fixed_options | {"speaker"}

    @cached_property
    def _speakers(self) -> list[dict[str, Any]]:
        return list(self.json("GET", self.endpoint("/speakers")))

    def _speaker(self, name: str) -> dict[str, Any]:
        found = [s for s in self._speakers if name in (s["name"], s["speaker_uuid"])]
        if not found:
            hint = suggestion(name, (speaker["name"] for speaker in self._speakers))
            raise EngineError(f"the server has no speaker {name!r}; {hint}")
        if len(found) > 1:
            uuids = ", ".join(speaker["speaker_uuid"] for speaker in found)
            raise EngineError(f"several speakers are named {name!r}; choose from {uuids}")
        return found[0]

    def _style_ids(self, name: str) -> dict[str, int]:
        styles = self._speaker(name)["styles"]
        return {s["name"]: s["id"] for s in styles if s.get("type", "talk") in _SPEAKING_TYPES}

    def weights_identity(self) -> str:
        speaker, engine = (
            self._speaker(self.options.speaker),
            self.json("GET", self.endpoint("/version")),
        )
        return f"{speaker['name']} {speaker['version']} on engine {engine}"

    def styles(self) -> list[str]:
        if not (styles := list(self._style_ids(self.options.speaker))):
            raise EngineError(f"the speaker {self.options.speaker!r} only has styles for singing")
        return styles

    def synthesize(self, request: Request, options: VoicevoxOptions) -> Audio:
        style = {"speaker": self._style_ids(options.speaker)[request.style]}
        query = self.json(
            "POST", self.endpoint("/audio_query"), params=style | {"text": request.text}
        )
        if unknown := options.params.keys() - query.keys():
            name = min(unknown)
            raise ClipError(f"the audio query has no field {name!r}; {suggestion(name, query)}")
        # AivisSpeech speaks the query's `kana`, so every field goes back as it came.
        url = self.endpoint("/synthesis")
        return self.audio("POST", url, params=style, json=query | options.params)

    def discover(self) -> dict[str, dict[str, Any]]:
        names, voices = [speaker["name"] for speaker in self._speakers], {}
        for speaker in self._speakers:
            name, uuid = speaker["name"], speaker["speaker_uuid"]
            if styles := list(self._style_ids(uuid)):
                # AivisSpeech can hold several models of one name.
                voice, key = (name, name) if names.count(name) == 1 else (f"{name}-{uuid}", uuid)
                voices[voice] = {"speaker": key, "styles": styles}
        return voices
