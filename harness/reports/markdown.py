"""A summary for a CI job's page."""

import re

from harness.gate.results import Run
from harness.reports import overview

_SHOWN_A_GROUP = 3
_SHOWN_REMARKS = 10


def report(run: Run) -> str:
    header, *rows = ([_text(cell) for cell in row] for row in overview.table(run))
    lines = [f"## {overview.headline(run)}", ""]
    if not run.complete:
        lines += ["**This run is incomplete.**", ""]
    lines += [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
    lines += ["", f"Whisper {_text(run.recognizer)} {overview.devices(run)}, {run.started}.", ""]
    lines += [
        f"- {_text(name)} spoke with {_text(voice.weights)}"
        for name, voice in run.voices.items()
        if voice.weights
    ]
    lines += [f"- {_text(note)}" for note in overview.notes(run)]
    for voice in run.voices.values():
        for group in overview.grouped(voice):
            for result in list(group.values())[:_SHOWN_A_GROUP]:
                title = f"{result.case.name} {result.case.check}"
                lines.append(f"- **{_text(title)}** {_text(str(result.finding)[:400])}")
            if len(group) > _SHOWN_A_GROUP:
                lines.append(f"- and {len(group) - _SHOWN_A_GROUP} more like these")
    remarks = overview.remarked(run)
    for result, remark in remarks[:_SHOWN_REMARKS]:
        lines.append(f"- {_text(f'{result.case.name} {result.case.check}: {remark}')}")
    if more := remarks[_SHOWN_REMARKS:]:
        lines.append(f"- and {len(more)} more like these")
    return "\n".join(lines) + "\n"


def _text(text: str) -> str:
    return re.sub(
        r"[\\`*_\[\]<>|&~#@$!]|:(?=/)", lambda m: f"&#{ord(m[0])};", " ".join(text.split())
    )
