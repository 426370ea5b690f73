"""Lists of clips and their scripts, in the formats that training corpora come in."""

import io
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, islice
from pathlib import Path
from typing import Literal

from harness.audio import AUDIO_SUFFIXES
from harness.corpus import formats
from harness.corpus.cells import cell_spans, formula_starts, json_value_spans
from harness.corpus.folders import FOLDER_HEADER, read_folder
from harness.corpus.formats import AUDIO_FOLDERS, TITLE_LINES, Header
from harness.corpus.names import FileFinder
from harness.corpus.own_files import UNFINISHED_TRIM
from harness.corpus.rows import Row
from harness.support.errors import VoicesError
from harness.support.files import read_text_file, resolve, shown

Format = Literal["folder", "table", "json", "esd", "ljspeech"]


@dataclass(frozen=True)
class Manifest:
    path: Path
    format: Format
    rows: list[Row]
    separator: str = "\t"  # between cells, in any format but JSON
    header: Header | None = None  # a table's
    preamble: bytes = b""  # the byte order mark, and any title and header
    encoding: str = "utf-8"  # of the rows
    notes: Sequence[str] = ()  # on the files of a folder that are not among the rows
    _finder: FileFinder = field(default_factory=FileFinder, compare=False, repr=False)

    @property
    def folder(self) -> Path:
        return self.path if self.format == "folder" else self.path.parent

    @property
    def suffix(self) -> str:
        """The suffix for a list of its rows."""
        return ".tsv" if self.format == "folder" else self.path.suffix

    def place(self, row: Row) -> str:
        return shown(self.path) if self.format == "folder" else f"{shown(self.path)}:{row.line}"

    def audio_path(self, row: Row) -> Path:
        """Returns where the row's clip is, or else where it was first looked for."""
        if row.audio:
            return row.audio
        name = row.fields.get("file", "")
        for find in (Path, self._finder.find):  # an exact name wins over another spelling
            for path in map(find, self._audio_candidates(name)):
                if path and os.path.isfile(path):
                    return path
        return next(self._audio_candidates(name))

    def _audio_candidates(self, name: str) -> Iterator[Path]:
        names = [name] if name.lower().endswith(AUDIO_SUFFIXES) else [f"{name}.wav", name]
        for folder in AUDIO_FOLDERS if self.format in ("esd", "ljspeech") else [""]:
            yield from (resolve(self.folder / folder, name) for name in names)
        if self.format == "esd" and name.endswith(".wav"):  # as it is called once resampled
            stem = name.removesuffix(".wav")
            yield from (resolve(self.folder / "raw", stem + suffix) for suffix in AUDIO_SUFFIXES)

    def with_file(self, row: Row, name: str) -> Row:
        """Returns the row with another name for its audio. The name must need no CSV quoting."""
        if self.format == "json":
            span = json_value_spans(row.written)[row.file_cell]
            name = json.dumps(name, ensure_ascii=row.written.isascii())
        else:
            span = cell_spans(row.written, self.separator)[row.file_cell]
            name = f'"{name}"' if row.written.startswith('"', span[0]) else name
        return row.edited(span, name, self.encoding)

    def listing(self, rows: Iterable[Row]) -> bytes:
        """Returns a manifest like this one with these rows alone, each in its own bytes.

        A cell that a spreadsheet would run as a formula gets a space before it. That keeps it text
        there, and unlike an apostrophe it changes nothing for this reader or for a trainer.
        """
        first = self.rows[0].written
        newline = (first[len(first.rstrip("\r\n")) :] or "\n").encode(self.encoding)
        parts = [self.preamble]
        for row in rows:
            if self.format != "json":
                for start in reversed(list(formula_starts(row.written, self.separator))):
                    row = row.edited((start, start), " ", self.encoding)
            parts += [row.data, b"" if row.written.endswith(("\n", "\r")) else newline]
        return b"".join(parts)


def read_manifest(path: Path, required: Sequence[str] = ("file", "text")) -> Manifest:
    for folder in (real := path.resolve(), *real.parents):
        if os.path.exists(folder / UNFINISHED_TRIM):
            raise VoicesError(f"{shown(folder)} is an unfinished trim; run that trim again")
    if path.is_dir():
        rows, notes = read_folder(path)
        manifest = Manifest(path, "folder", rows, preamble=FOLDER_HEADER, notes=notes)
    else:
        manifest = _read_list(path, required)
    if not manifest.rows:
        raise VoicesError("; ".join([f"{shown(path)}: lists nothing", *manifest.notes]))
    return manifest


def _read_list(path: Path, required: Sequence[str]) -> Manifest:
    file = read_text_file(path)
    lines, encoding = io.StringIO(file.text, newline="").readlines(), file.body_encoding
    manifest = _parse(path, lines, required)
    sizes = (len(line.encode(encoding)) for line in lines)
    line_starts = list(accumulate(sizes, initial=len(file.byte_order_mark)))

    def with_bytes(row: Row) -> Row:
        start = line_starts[row.line - 1]
        return replace(row, data=file.data[start : start + len(row.written.encode(encoding))])

    preamble = file.data[: line_starts[manifest.header.line if manifest.header else 0]]
    rows = list(map(with_bytes, manifest.rows))
    return replace(manifest, rows=rows, preamble=preamble, encoding=encoding)


def _parse(path: Path, lines: list[str], required: Sequence[str]) -> Manifest:
    top = list(islice(filter(None, map(str.strip, lines)), TITLE_LINES))
    if not top:
        raise VoicesError(f"{shown(path)}: is empty")
    if any(re.match(r'{\s*"', line) for line in top):
        return Manifest(path, "json", list(formats.json_rows(lines)))
    # A header of one column shows no separator, and gets the first of these.
    separators = ",\t;|" if path.suffix.lower() == ".csv" else "\t,;|"
    if header := formats.find_header(lines, required, separators):
        for name, indices in header.columns.items():
            if len(indices) > 1 and name != "id":
                raise VoicesError(f"{shown(path)}:{header.line}: two columns are {name!r}")
        rows = list(formats.table_rows(lines, header))
        return Manifest(path, "table", rows, header.separator, header)
    if "file" in required and any("|" in line for line in top):
        if formats.is_esd(lines):
            return Manifest(path, "esd", list(formats.esd_rows(lines)), "|")
        return Manifest(path, "ljspeech", list(formats.ljspeech_rows(lines)), "|")
    forms = "JSON Lines or lines of file|text" if "file" in required else "JSON Lines"
    columns = " and ".join(map(repr, required))
    raise VoicesError(f"{shown(path)}: has no header with {columns}, and is not {forms}")
