"""Probe files: the sentences that every voice and style must say."""

import hashlib
import re
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from harness.checks.limits import limits_schema
from harness.model.script import emoji_in, unspeakable
from harness.support.documents import Document, Place, Strict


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
        if isinstance(entry, str) and re.match(f"({'|'.join(cls.model_fields)})(：|:\\s)", entry):
            raise document.error(place, "a key needs ': ' after it")
        probe = document.parse(cls, entry if isinstance(entry, dict) else {"text": entry}, place)
        document.parse(limits_schema(), probe.limits, [*place, "limits"])
        return probe

    @property
    def fault(self) -> str | None:
        """Why no engine should be asked to say it, if so."""
        if emoji := emoji_in(self.text):
            return f"has the emoji {emoji}, which engines read aloud or drop"
        return unspeakable(self.text) or unspeakable(self.reading or self.text)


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
        if cause := probe.fault:
            raise document.error([index], f"the probe {text[:40]!r} {cause}")
        name = probe.id or _name(text)
        if name.casefold() in probes:
            raise document.error([index], f"the probe {probe.id or text!r} appears twice")
        probes[name.casefold()] = probe.model_copy(update={"id": name, "text": text})
    return list(probes.values())


def _name(text: str) -> str:
    """Made from the text alone, so that adding a probe renames no other."""
    words = re.sub(r"\W+", "_", text.lower())[:20].strip("_")
    return f"{words}_{hashlib.sha256(text.encode()).hexdigest()[:4]}"
