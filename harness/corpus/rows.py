"""A row of a manifest, with the bytes that it was read from."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from harness.corpus.cells import CellSpan


@dataclass(frozen=True, slots=True)
class Row:
    line: int  # the number of its first line
    written: str  # as it stands in the list
    fields: dict[str, str]
    problem: str | None = None  # why it cannot be read for certain
    file_cell: int = 0  # the index of the cell, or of the JSON value, that names the audio
    data: bytes = b""  # `written` in the list's own bytes, which Shift_JIS can spell in two ways
    audio: Path | None = None  # in a folder, the clip itself
    transcript: Path | None = None  # in a folder, the file that holds its text

    def edited(self, span: CellSpan, text: str, encoding: str) -> Self:
        """Returns the row with `text` in place of a span. Every other byte stays as it is."""
        start, end = (len(self.written[:offset].encode(encoding)) for offset in span)
        return replace(
            self,
            written=self.written[: span[0]] + text + self.written[span[1] :],
            data=self.data[:start] + text.encode(encoding) + self.data[end:],
        )
