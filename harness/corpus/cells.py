"""Splits a line of a list into cells, and finds where each cell stands in the line."""

import csv
import json
import re
from collections.abc import Iterator

CellSpan = tuple[int, int]  # offsets in characters, with any quotation marks and spaces

_FORMULA = re.compile(r"[=+\-@]")
_NUMBER = re.compile(r"[+-](\d+[.,]?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)


def split_cells(record: str, separator: str) -> list[str]:
    """Where the quoting is not valid CSV, the quotation marks belong to the script."""
    cells = _csv_cells(record, separator)
    return record.rstrip("\r\n").split(separator) if cells is None else cells


def _csv_cells(record: str, separator: str) -> list[str] | None:
    if separator == "|" and not record.startswith('"'):  # trainers' own lists are never quoted
        return None
    try:
        reader = csv.reader([record], delimiter=separator, skipinitialspace=True, strict=True)
        return next(reader, [])
    except csv.Error:
        return None


def cell_spans(record: str, separator: str) -> list[CellSpan]:
    """Returns one span for each cell of `split_cells`."""
    quoted = "" if _csv_cells(record, separator) is None else ' *"(?:[^"]|"")*"|'
    pattern = f"(?:^|[{separator}])({quoted}[^{separator}]*)"
    return [match.span(1) for match in re.finditer(pattern, record.rstrip("\r\n"))]


def formula_starts(record: str, separator: str) -> Iterator[int]:
    """Yields the offset of each cell's content that a spreadsheet would run as a formula."""
    if not _FORMULA.search(record):
        return
    for start, end in cell_spans(record, separator):
        if record.startswith('"', start):
            start, end = start + 1, end - record.endswith('"', 0, end)
        if _FORMULA.match(record, start, end) and not _NUMBER.fullmatch(record, start, end):
            yield start


def json_value_spans(record: str) -> list[CellSpan]:
    """Returns the span of each value of a valid JSON object, in the order of its keys."""
    decoder, between, spans = json.JSONDecoder(), re.compile(r"[^\s,:]"), []
    end = record.index("{") + 1
    while (token := between.search(record, end)) and token[0] != "}":
        _, end = decoder.raw_decode(record, token.start())
        spans.append((token.start(), end))
    return spans[1::2]
