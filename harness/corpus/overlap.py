"""Finds probes that are in the training corpus, and so test nothing new."""

import re
from collections.abc import Iterable
from pathlib import Path

from harness.config.probes import Probe
from harness.config.voices import Voice
from harness.corpus.manifest import read_manifest
from harness.corpus.rows import Row
from harness.measure.text.base import Language
from harness.support.errors import VoicesError
from harness.support.files import resolve, shown

_SENTENCE_END = re.compile(r"[。．！？!?]|\.(?!\d)")


def sentences(text: str) -> set[str]:
    """Splits a text into sentences, without their case, width, spaces or punctuation."""
    return set(map(Language().sounds, _SENTENCE_END.split(text))) - {""}


def probes_among(probes: Iterable[Probe], rows: Iterable[Row]) -> list[str]:
    """Returns the text of each probe whose every sentence is a sentence of some row."""
    texts = {row.fields.get(column, "") for row in rows for column in ("text", "reading")}
    known = {sentence for text in texts for sentence in sentences(text)}
    seen = (p for p in probes if any(t and sentences(t) <= known for t in (p.text, p.reading)))
    return list(dict.fromkeys(probe.text for probe in seen))


def overlap_note(texts: list[str], corpus: Path) -> str:
    quoted = ", ".join(f'"{text}"' for text in texts)
    return f"these probes are in {shown(corpus)}, so they test nothing new: {quoted}"


def not_compared(error: VoicesError) -> str:
    return f"the probes were not compared with the corpus: {error}"


def corpus_overlap(voice: Voice) -> str | None:
    if not voice.settings.corpus:
        return None
    corpus = resolve(voice.context.folder, voice.settings.corpus)
    texts = probes_among(voice.probes, read_manifest(corpus).rows)
    return overlap_note(texts, corpus) if texts else None
