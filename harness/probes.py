"""Probe files: the sentences that every voice and style must say."""

import hashlib
import re
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from harness.documents import Document, Place, Strict
from harness.limits import Limits
from harness.script import emoji_in, unspeakable


class Probe(Strict):
    text: str
    id: str = ""
    reading: str | None = None
    limits: dict[str, Any] = Field({}, repr=False)

    @classmethod
    def at(cls, document: Document, place: Place, entry: Any) -> Self:
        """From a sentence, or from a mapping with `text`."""
        if isinstance(entry, dict) and not entry.keys() & cls.model_fields.keys():
            raise document.error(place, "this needs `text`; quote a sentence that has ': '")
        probe = document.parse(cls, entry if isinstance(entry, dict) else {"text": entry}, place)
        document.parse(Limits, probe.limits, [*place, "limits"])
        return probe


def load_probes(path: Path) -> list[Probe]:
    document = Document(path)
    if not isinstance(document.data, list) or not any(document.data):
        raise document.error((), "no probes; write a list of sentences, each after '- '")
    probes: dict[str, Probe] = {}
    for index, entry in enumerate(document.data):
        if entry is None:
            continue
        probe = Probe.at(document, [index], entry)
        text = probe.text.strip()
        if cause := unspeakable(text) or unspeakable(probe.reading or text):
            raise document.error([index], f"the probe {text[:40]!r} {cause}")
        if emoji := emoji_in(text):
            cause = f"the probe {text!r} has the emoji {emoji}, which engines read aloud or drop"
            raise document.error([index], cause)
        name = probe.id or _name(text)
        if name.casefold() in probes:
            raise document.error([index], f"the probe {probe.id or text!r} appears twice")
        probes[name.casefold()] = probe.model_copy(update={"id": name, "text": text})
    return list(probes.values())


def _name(text: str) -> str:
    """Made from the text alone, so that adding a probe renames no other."""
    words = re.sub(r"\W+", "_", text.lower())[:20].strip("_")
    return f"{words}_{hashlib.sha256(text.encode()).hexdigest()[:4]}"
