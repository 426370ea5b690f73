"""Reads the rows of a table, of JSON Lines, and of the lists that trainers separate with bars."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath

from harness.corpus.cells import split_cells
from harness.corpus.names import name_key
from harness.corpus.rows import Row
from harness.model.script import language_code

TITLE_LINES = 20  # how many lines may stand above a header
AUDIO_FOLDERS = ("", "wavs", "raw")  # where the audio of a list with bars may be
_MOST_LINES_IN_A_CELL = 10
_ESD_CELLS, _LJSPEECH_CELLS = 4, 3
_ESD_PHONEMES = re.compile(r"[^|]*\|[\d ]+\|[\d ]+")  # what preprocessing adds after the text
_ALIASES = {
    "file": "path audio wav filename filepath audiopath audiofilepath ファイル ファイル名",
    "text": "sentence transcript transcription script テキスト セリフ",
    "language": "lang locale 言語",
    "voice": "speaker speakername voicename 話者 話者名",
    "style": "emotion stylename スタイル スタイル名 感情",
    "reading": "読み",
    "caption": "キャプション",
    "id": "",
}


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    names: list[str]  # as they are written
    columns: dict[str, list[int]]  # the indices of each column that we know


def known_columns(names: Sequence[str]) -> dict[str, list[int]]:
    """Returns the indices of each known column. A column's own name wins over its aliases."""
    keys = [re.sub(r"[\W_]", "", name_key(name)) for name in names]
    found = {}
    for column, aliases in _ALIASES.items():
        if key := next((key for key in (column, *aliases.split()) if key in keys), None):
            found[column] = [index for index, other in enumerate(keys) if other == key]
    return found


def find_header(lines: Sequence[str], required: Sequence[str], separators: str) -> Header | None:
    """Finds the line that names the most columns, since a title such as `Script` names one too."""
    best, previous = None, None
    for number, line in enumerate(lines[:TITLE_LINES], 1):
        if not (names := [split_cells(line, separator) for separator in separators])[0]:
            continue
        readings = zip(separators, names, strict=True)
        header = max(
            (Header(number, sep, cells, known_columns(cells)) for sep, cells in readings),
            key=lambda header: len(header.columns),
        )
        if header.columns.keys() >= set(required) and (
            best is None or len(header.columns) + (previous is best) > len(best.columns)
        ):
            best = header  # of two equals that follow each other, the first is the title
        if line.strip(separators + " \r\n"):
            previous = header
    return best


def table_rows(lines: Sequence[str], header: Header) -> Iterator[Row]:
    width, columns = len(header.names), {name: i for name, (i, *_) in header.columns.items()}
    records = [
        (number, record, cells)
        for number, record in _records(lines, header)
        if (cells := split_cells(record, header.separator)) != header.names
        and any(cell.strip() for cell in cells)
    ]
    usual = max(width, _usual(len(cells) for _, _, cells in records))
    for number, record, cells in records:
        fields = {name: cells[i].strip() for name, i in columns.items() if i < len(cells)}
        # A separator within the text pushes its end into the next column, which may be a blank one.
        shifted = len(cells) > usual and "".join(cells[columns["text"] + 1 :]).strip()
        problem = None
        if shifted or "".join(cells[width:]).strip():
            problem = (
                f"{len(cells)} cells under {width} columns; "
                f"quote a text that has {header.separator!r}"
            )
        yield Row(number, record, fields, problem, columns.get("file", 0))


def _usual(cell_counts: Iterable[int]) -> int:
    """Returns the commonest count, or the smallest of those that tie."""
    counts = Counter(cell_counts)
    return min(counts, key=lambda count: (-counts[count], count), default=0)


def _records(lines: Sequence[str], header: Header) -> Iterator[tuple[int, str]]:
    """Yields each record with its line number. A quoted cell may run over several lines."""
    start = header.line
    while start < len(lines):
        end = _record_end(lines, start, header)
        yield start + 1, "".join(lines[start:end])
        start = end


def _record_end(lines: Sequence[str], start: int, header: Header) -> int:
    """Two lines that each have all their columns never join, whatever quotation marks they hold."""
    separator, width = header.separator, len(header.names)
    if lines[start].count('"') % 2 and re.search(f'(^|[{separator}])"', lines[start]):
        later = range(start + 1, min(start + 1 + _MOST_LINES_IN_A_CELL, len(lines)))
        if last := next((index for index in later if lines[index].count('"') % 2), None):
            joined = lines[start : last + 1]
            whole_lines = sum(line.count(separator) + 1 >= width for line in joined)
            if whole_lines < 2 and len(split_cells("".join(joined), separator)) == width:
                return last + 1
    return start + 1


def json_rows(lines: Sequence[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield _json_row(number, line)
            except (json.JSONDecodeError, RecursionError) as error:
                yield Row(number, line, {}, f"not a JSON object ({error})")
            except ValueError as error:
                yield Row(number, line, {}, str(error))


def _json_row(number: int, line: str) -> Row:
    pairs = json.loads(line, object_pairs_hook=tuple, parse_float=str, parse_int=str)
    if not isinstance(pairs, tuple):
        raise ValueError("not a JSON object")
    columns = known_columns([key if value is not None else "" for key, value in pairs])
    fields = {}
    for name, (index, *others) in columns.items():
        key, value = pairs[index]
        if isinstance(value, str) and not others and not re.search("[\ud800-\udfff]", value):
            fields[name] = value.strip()
        elif name != "id":
            raise ValueError(f"{key!r} must be given once, and as text")
    return Row(number, line, fields, file_cell=columns.get("file", [0])[0])


def is_esd(lines: Sequence[str]) -> bool:
    """Tells Style-Bert-VITS2's list from LJSpeech's, by the language in its third cell."""
    third = [cells[2] for line in lines if len(cells := split_cells(line, "|")) >= _ESD_CELLS]
    return 2 * sum(map(_is_language, third)) > len(third)


def _is_language(cell: str) -> bool:
    try:
        return bool(language_code(cell))
    except ValueError:
        return False


def esd_rows(lines: Sequence[str]) -> Iterator[Row]:
    """Reads Style-Bert-VITS2's `file|speaker|language|text`."""
    for number, line, cells in _bar_records(lines):
        if len(cells) < _ESD_CELLS:
            yield _malformed(number, line, "file|speaker|language|text")
            continue
        fields = dict(zip(("file", "voice", "language", "text"), cells, strict=False))
        if (folder := PureWindowsPath(cells[0]).parent.name) not in AUDIO_FOLDERS:
            fields["style"] = folder  # as Style-Bert-VITS2 takes it
        rest = cells[_ESD_CELLS:]
        cut_short = any(rest) and not _ESD_PHONEMES.fullmatch("|".join(rest))
        problem = _bar_in_text(cells, _ESD_CELLS) if cut_short else None
        yield Row(number, line, fields, problem or _broken_cell(lines, number, _ESD_CELLS))


def ljspeech_rows(lines: Sequence[str]) -> Iterator[Row]:
    """Reads LJSpeech's `id|text|normalised text`, whose last cell may be left out."""
    records = list(_bar_records(lines))
    width = min(_LJSPEECH_CELLS, _usual(len(cells) for _, _, cells in records if len(cells) > 1))
    for number, line, cells in records:
        if len(cells) == 1:
            yield _malformed(number, line, "file|text")
            continue
        text = next(filter(None, reversed(cells[1:_LJSPEECH_CELLS])), "")
        cut_short = any(cells[width:]) and not line.startswith('"')
        problem = _bar_in_text(cells, width) if cut_short else None
        yield Row(
            number,
            line,
            {"file": cells[0], "text": text},
            problem or _broken_cell(lines, number, width),
        )


def _bar_records(lines: Sequence[str]) -> Iterator[tuple[int, str, list[str]]]:
    for number, line in enumerate(lines, 1):
        if any(cells := [cell.strip() for cell in split_cells(line, "|")]):
            yield number, line, cells


def _broken_cell(lines: Sequence[str], number: int, width: int) -> str | None:
    """Notices a quoted cell that a spreadsheet has carried on to the next line."""
    pair = lines[number - 1 : number + 1]
    left_open = len(pair) == 2 and '|"' in pair[0] and all(line.count('"') % 2 for line in pair)
    if left_open and any(line.count("|") + 1 < width for line in pair):
        return "a quoted cell goes on in the next line; a text in this list must be one line"
    return None


def _malformed(number: int, line: str, form: str) -> Row:
    return Row(number, line, {}, f"{line.strip()[:40]!r} is not of the form {form}")


def _bar_in_text(cells: Sequence[str], width: int) -> str:
    return f"{len(cells)} cells where {width} are expected; a text in this list cannot hold a '|'"
