"""Tables for a terminal."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from harness.gate.results import Run
from harness.reports import overview

_REMARKS_SHOWN = 5


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Aligned by display width, so that Japanese lines up."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(set_cell_size, row, widths)).rstrip() for row in rows]


def voice_table(run: Run) -> list[str]:
    lines = columns(overview.table(run))
    for name, voice in run.voices.items():
        findings = [result.finding for result in voice.results.values() if result.measured]
        errors = [f for f in findings if f.status == "error"]
        unrecorded = [f for f in findings if f.unrecorded]
        waived = [f for f in findings if f.status == "waived"]
        for finding in [*errors[:1], *unrecorded[:1], *waived]:
            lines.append(f"{name}: {finding.message.splitlines()[0]}")
    remarks = [f"{r.case.name} {r.case.check}: {text}" for r, text in overview.remarked(run)]
    lines += remarks[:_REMARKS_SHOWN]
    if more := remarks[_REMARKS_SHOWN:]:
        lines.append(f"and {len(more)} more like these, which the page lists")
    lines += overview.notes(run)
    if run.recording:
        lines.append(overview.headline(run))
    if any(voice.device for voice in run.voices.values()):
        lines.append(f"heard by Whisper {run.recognizer} {overview.devices(run)}")
    return lines
