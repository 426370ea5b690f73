"""The script of a corpus: lines by style, linted before anything is drawn."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from harness.config.probes import Probe
from harness.config.voices import Voice
from harness.corpus.manifest import name_key, read_manifest
from harness.corpus.overlap import sentences
from harness.measure.text import language_rules
from harness.measure.text.base import Language
from harness.support.documents import Document, suggestion
from harness.support.errors import VoicesError
from harness.support.files import file_name, shown

_FAULTS_SHOWN = 20
# A broken-off beginning, and what follows it: だ、誰 and w-what, but not re-read.
_STUTTERS = (
    re.compile(
        r"(?<!\w)([ぁ-ヶ][ぁぃぅぇぉゃゅょァィゥェォャュョ]?)[っッー]?[、,，…‥・.\s]+(?=(\w+))"
    ),
    re.compile(r"(?i)(?<![\w-])([^\Waeiou\d]{1,3}|[ai])(?:[-–—…]|\.\.\.) ?(?=(\w+))"),
)


class _Entry(Probe):
    caption: str | None = None


@dataclass(frozen=True)
class Line:
    style: str
    probe: Probe
    caption: str | None = None  # in place of the style's
    place: str = ""


def read_lines(path: Path, voice: Voice, styles: Sequence[str]) -> list[Line]:
    """`styles` are the voice's, with neutral first. Every fault is named at once."""
    is_yaml = path.suffix.lower() in (".yaml", ".yml")
    lines, faults, known = [], [], {name_key(style): style for style in styles}
    seen: dict[object, Line] = {}
    for place, name, entry in _yaml_entries(path) if is_yaml else _table_entries(path):
        style, text = (
            known.get(name_key(name or styles[0]), name),
            normalize("NFC", entry.text).strip(),
        )
        plain = Language().sounds(text)
        digest = hashlib.sha256(text.encode()).hexdigest()[:10]
        probe = Probe(
            text=text,
            id=file_name(entry.id) if entry.id else f"{file_name(style)}_{digest}",
            reading=entry.reading or None,
            limits=entry.limits,
        )
        line = Line(style, probe, entry.caption or None, place)
        same_text = seen.setdefault((style, plain, text[-1:] in "?？"), line)
        same_id = seen.setdefault(probe.id.casefold(), line)
        if style not in styles:
            faults.append(f"{place}: the voice has no style {style!r}; {suggestion(style, styles)}")
        elif cause := fault_in(probe, voice):
            faults.append(f"{place}: the line {text[:40]!r} {cause}")
        elif same_text is not line:
            faults.append(f"{place}: the line {text[:40]!r} repeats {same_text.place}")
        elif same_id is not line:
            faults.append(f"{place}: the id {entry.id!r} repeats {same_id.place}")
        lines.append(line)
    if not lines:
        raise VoicesError(f"{shown(path)}: has no lines")
    if more := faults[_FAULTS_SHOWN:]:
        faults[_FAULTS_SHOWN:] = [f"and {len(more)} more"]
    if faults:
        raise VoicesError(
            "\n  ".join(["the script needs mending, and nothing was drawn:", *faults])
        )
    return lines


def fault_in(probe: Probe, voice: Voice) -> str | None:
    if cause := probe.fault:
        return cause
    if re.search(r"[|\x00-\x1f\x85\u2028\u2029]", probe.text):
        return (
            "has a '|', a line break or a control character, which a training manifest cannot hold"
        )
    sounds = language_rules(voice.language).sounds
    for pattern in () if voice.settings.build.allow_stutters else _STUTTERS:
        for found in pattern.finditer(probe.text):
            if (start := sounds(found[1])) and sounds(found[2]).startswith(start):
                return f"stutters at {found[0] + found[2]!r}; `allow_stutters` lets it through"
    return None


def holds(lines: Sequence[Line], text: str) -> bool:
    wanted = sentences(text)
    return any(wanted & sentences(line.probe.text) for line in lines)


def _yaml_entries(path: Path) -> Iterator[tuple[str, str, _Entry]]:
    document = Document(path)
    styles = {"": document.data} if isinstance(document.data, list) else document.data
    if not isinstance(styles, dict):
        raise document.error((), "write each style's name, and under it its lines after '- '")
    for style, entries in styles.items():
        at = [str(style)] if style != "" else []
        if not isinstance(entries, list):
            raise document.error(at, "must be a list of lines, each after '- '")
        for index, entry in enumerate(entries):
            if entry is not None:
                place: list[str | int] = [*at, index]
                yield document.place(place), str(style), _Entry.at(document, place, entry)


def _table_entries(path: Path) -> Iterator[tuple[str, str, _Entry]]:
    table = read_manifest(path, required=["text"])
    for row in table.rows:
        if row.problem:
            raise VoicesError(f"{table.place(row)}: {row.problem}")
        given = {key: row.fields.get(key, "") for key in ("text", "id", "reading", "caption")}
        yield table.place(row), row.fields.get("style", ""), _Entry.model_validate(given)
