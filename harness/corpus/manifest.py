"""Lists of clips and their scripts, in the formats that training corpora come in."""

import csv
import io
import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path, PureWindowsPath

from harness.model.script import language_code
from harness.support.errors import VoicesError
from harness.support.files import read_encoded, read_text, resolve, shown

AUDIO_SUFFIXES = (".wav", ".flac", ".mp3", ".ogg", ".opus")
_ALIASES = {
    "file": [
        "path",
        "audio",
        "wav",
        "filename",
        "filepath",
        "audiopath",
        "audiofilepath",
        "ファイル",
    ],
    "text": ["sentence", "transcript", "transcription", "script", "テキスト", "セリフ"],
    "language": ["lang", "locale"],
    "voice": ["speaker", "話者"],
    "style": ["emotion", "スタイル", "感情"],
    "reading": ["読み"],
    "caption": [],
    "id": [],
}
_AUDIO_FOLDERS = ("", "wavs", "raw")
_TITLE_LINES = 20  # that may stand above the header


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    raw: str  # as it is written
    fields: dict[str, str]
    problem: str | None = None  # why the line cannot be read


@dataclass(frozen=True)
class Manifest:
    path: Path
    rows: list[Row]
    header: str = ""  # what stands above the rows
    audio_folders: Sequence[str] = ("",)
    encoding: str = "utf_8"

    @property
    def folder(self) -> Path:
        return self.path if self.path.is_dir() else self.path.parent

    def audio_path(self, row: Row) -> Path:
        """Where the clip is, or else where it was first looked for."""
        name = row.fields.get("file", "")
        names = [name] if name.lower().endswith(AUDIO_SUFFIXES) else [name + ".wav", name]
        names += [unicodedata.normalize(form, n) for form in ("NFC", "NFD") for n in names]
        paths = [resolve(self.folder / folder, n) for folder in self.audio_folders for n in names]
        return next((path for path in paths if os.path.isfile(path)), paths[0])

    def place(self, row: Row) -> str:
        return shown(self.path) if self.path.is_dir() else f"{shown(self.path)}:{row.line}"

    @property
    def suffix(self) -> str:
        return ".tsv" if self.path.is_dir() else self.path.suffix

    def listing(self, rows: Iterable[Row]) -> bytes:
        """A manifest like this one, with these rows alone."""
        lines = (row.raw if row.raw.endswith(("\n", "\r")) else row.raw + "\n" for row in rows)
        return (self.header + "".join(lines)).encode(self.encoding, "replace")


def read_manifest(path: Path, required: Sequence[str] = ("file", "text")) -> Manifest:
    if path.is_dir():
        manifest = Manifest(path, list(_folder_rows(path)), "file\ttext\n")
    else:
        text, encoding = read_encoded(path)
        lines = io.StringIO(text, newline="").readlines()
        top = list(islice(filter(None, map(str.strip, lines)), _TITLE_LINES))
        if any(re.match(r'{\s*"', line) for line in top):
            manifest = Manifest(path, list(_json_rows(lines)))
        elif table := _table(path, lines, required):
            manifest = table
        elif "file" in required and any("|" in line for line in top):
            manifest = Manifest(path, list(_bar_rows(lines)), audio_folders=_AUDIO_FOLDERS)
        elif text.strip():
            forms = "JSON Lines or lines of file|text" if "file" in required else "JSON Lines"
            columns = " and ".join(map(repr, required))
            raise VoicesError(f"{shown(path)}: has no header with {columns}, and is not {forms}")
        else:
            raise VoicesError(f"{shown(path)}: is empty")
        manifest = replace(manifest, encoding=encoding)
    if not manifest.rows:
        raise VoicesError(f"{shown(path)}: lists nothing")
    return manifest


def name_key(name: str) -> str:
    """Joy, joy and ｊｏｙ are one name."""
    return unicodedata.normalize("NFKC", name).casefold()


def _columns(names: Sequence[str]) -> dict[str, list[int]]:
    """The places of each known column. A column's own name wins over its aliases."""
    keys = [re.sub(r"[\W_]", "", name_key(name)) for name in names]
    found = {}
    for column, aliases in _ALIASES.items():
        if key := next((key for key in (column, *aliases) if key in keys), None):
            found[column] = [index for index, other in enumerate(keys) if other == key]
    return found


def _table(path: Path, lines: list[str], required: Sequence[str]) -> Manifest | None:
    for number, line in enumerate(lines[:_TITLE_LINES]):
        for separator in "\t,;|":
            names = _cells(line, separator)
            columns = _columns(names)
            if columns.keys() >= set(required):
                if twice := [name for name in columns if len(columns[name]) > 1 and name != "id"]:
                    raise VoicesError(f"{shown(path)}:{number + 1}: two columns are {twice[0]!r}")
                places = {name: index for name, (index, *_) in columns.items()}
                rows = _table_rows(lines, number + 1, separator, places, len(names))
                return Manifest(path, list(rows), "".join(lines[: number + 1]))
    return None


def _cells(record: str, separator: str) -> list[str]:
    try:
        return next(
            csv.reader([record], delimiter=separator, skipinitialspace=True, strict=True), []
        )
    except csv.Error:  # the quotation marks are the script's own
        return record.rstrip("\r\n").split(separator)


def _records(lines: list[str], start: int, separator: str) -> Iterator[tuple[int, str]]:
    """Joins the lines of a quoted cell. Two lines that have all their columns never join."""
    width, number = lines[start - 1].count(separator), start
    while number < len(lines):
        end = number + 1
        if lines[number].count('"') % 2 and re.search(f'(^|[{separator}])"', lines[number]):
            later = range(end, min(end + 10, len(lines)))
            last = next((n for n in later if lines[n].count('"') % 2), None)
            joined = "".join(lines[number : (last or number) + 1])
            if (
                last
                and sum(line.count(separator) >= width for line in lines[number : last + 1]) < 2
            ):
                end = last + 1 if len(_cells(joined, separator)) == width + 1 else end
        yield number + 1, "".join(lines[number:end])
        number = end


def _table_rows(
    lines: list[str], start: int, separator: str, places: dict[str, int], width: int
) -> Iterator[Row]:
    header = _cells(lines[start - 1], separator)
    for number, record in _records(lines, start, separator):
        cells = _cells(record, separator)
        if cells != header and any(cell.strip() for cell in cells):
            fields = {name: cells[i].strip() for name, i in places.items() if i < len(cells)}
            problem = (
                f"{len(cells)} cells under {width} columns; quote a text that has {separator!r}"
            )
            yield Row(number, record, fields, problem if "".join(cells[width:]).strip() else None)


def _json_rows(lines: list[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                values = [(k, v) for k, v in json.loads(line).items() if v is not None]
                places = _columns([key for key, _ in values])
                fields = {name: str(values[i][1]).strip() for name, (i, *_) in places.items()}
                yield Row(number, line, fields)
        except (ValueError, AttributeError, RecursionError) as error:
            yield Row(number, line, {}, f"not a JSON object ({error})")


def _bar_rows(lines: list[str]) -> Iterator[Row]:
    """Style-Bert-VITS2's `file|speaker|language|text`, or LJSpeech's `id|text|normalised text`."""
    table = [_cells(line, "|") if line.startswith('"') else line.split("|") for line in lines]
    wide = [cells[2] for cells in table if len(cells) >= 4]
    esd = 2 * sum(map(_is_language, wide)) > len(wide)
    for number, (line, written) in enumerate(zip(lines, table, strict=True), 1):
        if not any(cells := [cell.strip() for cell in written]):
            continue
        if len(cells) < (4 if esd else 2):
            form = "file|speaker|language|text" if esd else "file|text"
            yield Row(number, line, {}, f"{line.strip()[:40]!r} is not of the form {form}")
        elif esd:
            fields = dict(zip(("file", "voice", "language", "text"), cells, strict=False))
            if (folder := PureWindowsPath(cells[0]).parent.name) not in _AUDIO_FOLDERS:
                fields["style"] = folder  # as Style-Bert-VITS2 takes it
            yield Row(number, line, fields)
        else:
            text = next(filter(None, reversed(cells[1:3])), "")
            yield Row(number, line, {"file": cells[0], "text": text})


def _is_language(cell: str) -> bool:
    try:
        return bool(language_code(cell))
    except ValueError:
        return False


def _folder_rows(folder: Path) -> Iterator[Row]:
    clips = sorted(path for path in folder.rglob("[!.]*") if path.suffix.lower() in AUDIO_SUFFIXES)
    for number, clip in enumerate(clips, 1):
        name, text, problem = clip.relative_to(folder).as_posix(), "", None
        beside = (clip.with_suffix(suffix) for suffix in (".txt", ".lab", ".TXT", ".LAB"))
        try:
            text = " ".join(read_text(next(path for path in beside if path.is_file())).split())
        except StopIteration:
            problem = f"{name} has no .txt or .lab file beside it"
        except VoicesError as error:
            problem = str(error)
        raw = io.StringIO()
        csv.writer(raw, delimiter="\t", lineterminator="\n").writerow([name, text])
        yield Row(number, raw.getvalue(), {"file": name, "text": text}, problem)
