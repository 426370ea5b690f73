"""Keeps every take of a build, under a name that changes with whatever made the take."""

import hashlib
import json
import re
from pathlib import Path

from harness.audio import decode_audio
from harness.config.voices import Voice
from harness.engines import Request
from harness.engines.server import server_address
from harness.support.credentials import expand_variables, redact
from harness.support.errors import ClipError
from harness.support.files import file_name, write_atomically
from harness.takes.synthesis import Spoken

_WITHOUT_EFFECT = {"timeout", "retries", "concurrency"}
_IN_THE_SOURCE = {"headers", "api_key_env"}


def source_digest(voice: Voice, weights: str | None) -> str:
    """Identifies what answers a voice's requests: its weights, server, headers and environment.

    A secret from the environment counts only by its name, so that a new key draws nothing again.
    """
    facts = {weights or ""}
    for style in (voice.other_style, *voice.styles.values()):
        options = style.options.model_dump(mode="json", exclude=_WITHOUT_EFFECT)
        facts.add(json.dumps({key: options.get(key) for key in _IN_THE_SOURCE}, sort_keys=True))
        facts.add(server_address(options.get("url", "")))
        for variable in re.findall(r"\$\{\w+\}", json.dumps(options)):
            facts.add(f"{variable}={redact(expand_variables(variable))}")
    return hashlib.sha256(json.dumps(sorted(facts)).encode()).hexdigest()[:16]


class TakeStore:
    def __init__(self, folder: Path, voice: Voice, later_source: str | None) -> None:
        """`later_source` is the digest of the source, unless that is the one the build began on."""
        self._folder, self._voice, self._later_source = folder, voice, later_source

    def path(self, request: Request) -> Path:
        """The name holds a digest of all that the engine is told, and of any later source."""
        options = self._voice.style(request.style).options
        elsewhere = _WITHOUT_EFFECT | _IN_THE_SOURCE | {"reference"}
        told = options.model_dump(mode="json", exclude=elsewhere, exclude_defaults=True)
        told["url"] = re.sub(r"^https?://[^/]*", "", told.get("url", ""))
        asked = [request.text, request.language, request.seed, request.caption]
        digest = hashlib.sha256(json.dumps([told, asked], sort_keys=True).encode())
        if request.reference:
            digest.update(Path(request.reference).read_bytes())
        digest.update((self._later_source or "").encode())
        name = f"{request.probe}.{request.take}.{digest.hexdigest()[:10]}.wav"
        return self._folder / file_name(request.style) / name

    @staticmethod
    def load(path: Path) -> Spoken | None:
        try:
            audio, vector = decode_audio(path.read_bytes()), path.with_suffix(".json")
            embedding = tuple(json.loads(vector.read_bytes())) if vector.exists() else None
        except (FileNotFoundError, ClipError, ValueError):  # a power cut can leave an empty file
            return None
        return Spoken(audio, embedding)

    @staticmethod
    def save(path: Path, take: Spoken) -> None:
        """The audio comes last, since it marks the take as stored."""
        if take.embedding:
            write_atomically(path.with_suffix(".json"), json.dumps(take.embedding))
        take.audio.write(path)
