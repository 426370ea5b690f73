"""What a page shows, whether of the gate, a scan or a comparison."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from harness.model.findings import Finding, Gauge
from harness.model.measurements import Span

Kind = Literal["gate", "scan", "compare"]


@dataclass(frozen=True)
class Player:
    path: Path | None
    script: str
    heard: str | None = None
    speech: Span | None = None
    label: str = ""


@dataclass(frozen=True)
class Item:
    """One clip or one style, with all that was found in it. Spans lie in its first clip."""

    title: str
    style: str | None
    findings: list[tuple[str, Finding]]  # each with its check
    clips: list[Player]
    command: str | None = None

    @property
    def checks(self) -> list[str]:
        return [check for check, _ in self.findings]


@dataclass(frozen=True)
class Group:
    """Items that are likely to have one cause."""

    voice: str
    status: str
    summary: str
    items: list[Item]


@dataclass(frozen=True)
class Cell:
    status: str
    text: str


@dataclass
class VoiceView:
    verdict: str
    cells: dict[str, Cell] = field(default_factory=dict)  # by style, as are the next two
    distances: dict[str, Gauge] = field(default_factory=dict)
    loudness: dict[str, list[float]] = field(default_factory=dict)


@dataclass(frozen=True)
class Page:
    kind: Kind
    headline: str
    facts: str
    voices: dict[str, VoiceView]
    groups: list[Group]
    notes: list[str]
    reference: str | None = None  # what distances are set against

    @property
    def checks(self) -> list[str]:
        return checks_of([item for group in self.groups for item in group.items])


def checks_of(items: list[Item]) -> list[str]:
    return list(dict.fromkeys(check for item in items for check in item.checks))
