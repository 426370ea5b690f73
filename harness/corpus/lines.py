"""The script of a corpus: lines by style, linted before anything is drawn."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from harness.config.probes import Probe
from harness.config.voices import Voice
from harness.corpus.cells import split_cells
from harness.corpus.formats import known_columns
from harness.corpus.manifest import Manifest, read_manifest
from harness.corpus.names import name_key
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
    """A sentence of the script, to be spoken in one style."""

    style: str
    probe: Probe
    caption: str | None = None  # in place of the style's
    place: str = ""


def read_lines(path: Path, voice: Voice, styles: Sequence[str]) -> list[Line]:
    """Reads a script, and names all its faults at once. `styles` must have neutral first."""
    is_yaml = path.suffix.lower() in (".yaml", ".yml")
    lines, faults, known = [], [], {name_key(style): style for style in styles}
    seen: dict[object, Line] = {}
    for place, name, entry in _yaml_entries(path) if is_yaml else _table_entries(path, styles):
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
    """Says why a sentence does not belong in a training corpus, if it does not."""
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


def shares_a_sentence(lines: Sequence[Line], text: str) -> bool:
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


def _table_entries(path: Path, styles: Sequence[str]) -> Iterator[tuple[str, str, _Entry]]:
    table, above = read_manifest(path, required=["text"]), ""
    if len(styles) > 1:
        _require_style_column(table)
    for row in table.rows:
        if row.problem:
            raise VoicesError(f"{table.place(row)}: {row.problem}")
        style = row.fields.get("style", "")
        if table.header and not style and name_key(above) not in ("", name_key(styles[0])):
            raise VoicesError(
                f"{table.place(row)}: the style is blank, which could mean {styles[0]!r} or, in "
                f"merged cells, {above!r}; write the style on every line"
            )
        above = style
        given = {key: row.fields.get(key, "") for key in ("text", "id", "reading", "caption")}
        yield table.place(row), style, _Entry.model_validate(given)


def _require_style_column(table: Manifest) -> None:
    """Without one every line is neutral, so no column that might hold styles may go unread."""
    if any("style" in row.fields for row in table.rows):
        return
    for row in (row for row in table.rows if not row.problem):
        if table.header:
            names, cells = table.header.names, split_cells(row.written, table.separator)
        else:
            values = json.loads(row.written)
            names, cells = list(values), list(values.values())
        known = {index for indices in known_columns(names).values() for index in indices}
        for index, (name, cell) in enumerate(zip(names, cells, strict=False)):
            if index not in known and str(cell).strip():
                raise VoicesError(
                    f"{table.place(row)}: the column {name or index + 1!r} is not known, and none "
                    "is named 'style'; name or add that column, or every line would be neutral"
                )
