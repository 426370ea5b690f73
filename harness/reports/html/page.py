"""What a page shows. The gate, a scan and a comparison each fill in these records."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from harness.model.findings import Gauge
from harness.model.measurements import Span
from harness.reports.html.statements import Statement
from harness.reports.overview import counted

Kind = Literal["gate", "scan", "compare"]


@dataclass(frozen=True)
class Clip:
    """One piece of audio with its script. The path is None if no audio was made."""

    path: Path | None
    script: str
    heard: str | None = None
    speech: Span | None = None
    label: str = ""  # tells it from the other clips of its entry


@dataclass(frozen=True)
class Entry:
    """What is said of one take, one style or a whole voice.

    The spans and words of its statements lie in its first clip.
    """

    title: str
    style: str | None  # None if it concerns every style
    statements: list[Statement]
    clips: list[Clip]
    rerun: str | None = None  # a shell command
    waivers: list[str] = field(default_factory=list)  # lines of YAML

    @property
    def checks(self) -> list[str]:
        return list(dict.fromkeys(statement.check for statement in self.statements))


@dataclass(frozen=True)
class Group:
    """Entries of one voice that are likely to have one cause, or that are all healthy."""

    voice: str
    status: str
    summary: str
    entries: list[Entry]
    healthy: bool = False  # nothing is wrong with its entries, so it comes last and stays closed


@dataclass(frozen=True)
class Cell:
    """One style of one voice in the grid."""

    status: str
    text: str


@dataclass
class VoiceRow:
    """A voice's row in the grid and in the plots. Each mapping is keyed by style."""

    verdict: str
    cells: dict[str, Cell] = field(default_factory=dict)
    distances: dict[str, Gauge] = field(default_factory=dict)
    loudness: dict[str, list[float]] = field(default_factory=dict)  # of each clip, in LUFS


@dataclass(frozen=True)
class Page:
    kind: Kind
    headline: str
    facts: str
    voices: dict[str, VoiceRow]
    groups: list[Group]
    notes: list[str]
    compared_with: str | None = None  # what the plot sets each distance against

    @property
    def styles(self) -> list[str]:
        return list(dict.fromkeys(style for row in self.voices.values() for style in row.cells))

    @property
    def checks(self) -> list[str]:
        entries = (entry for group in self.groups for entry in group.entries)
        return list(dict.fromkeys(check for entry in entries for check in entry.checks))


def checks_at_fault(entries: Iterable[Entry]) -> str:
    """Names the checks that have more than a remark to make about these entries."""
    statements = (statement for entry in entries for statement in entry.statements)
    return ", ".join(dict.fromkeys(s.check for s in statements if s.tone != "remark"))


def remarks_group(voice: str, entries: list[Entry]) -> Group:
    """Gathers the entries that have remarks and no fault."""
    count = sum(len(entry.statements) for entry in entries)
    return Group(
        voice, "remark", f"{counted(count, 'remark')} on what the checks let through", entries
    )
