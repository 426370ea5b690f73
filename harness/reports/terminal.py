"""Tables for a terminal."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from harness.gate.results import Run
from harness.reports import overview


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
    lines += overview.notes(run)
    if any(voice.device for voice in run.voices.values()):
        lines.append(f"heard by Whisper {run.recognizer} {overview.devices(run)}")
    return lines
