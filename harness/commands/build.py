"""`voices build`"""

import sys
from argparse import Namespace
from statistics import mean

from harness.commands.common import print_some
from harness.corpus.building import build
from harness.corpus.output import BuiltLine
from harness.corpus.own_files import BUILD_RECORD
from harness.reports.terminal import columns
from harness.support.files import shown


def run(arguments: Namespace) -> int:
    result = build(
        arguments.script,
        arguments.out,
        voice=arguments.voice,
        config=arguments.config,
        progress=lambda text: print(text, file=sys.stderr),
    )
    lost = [line for line in result.lines if not line.kept]
    print_some(
        [f"REJECTED {line.style} {line.text}\n  {line.others[0].rejected}" for line in lost],
        f" in {BUILD_RECORD}",
    )
    styles: dict[str, list[BuiltLine]] = {}
    for line in result.lines:
        styles.setdefault(line.style, []).append(line)
    header = ["style", "lines", "kept", "trimmed", "takes", "minutes", "distance"]
    print("\n".join(columns([header, *([name, *_row(lines)] for name, lines in styles.items())])))
    if same := [anchor.style for anchor in result.anchors if anchor.repeats]:
        print(f"{', '.join(same)}: the seed changes nothing, so each line was drawn once")
    if unfinished := sum(line.unfinished for line in result.lines):
        print(f"the engine failed on takes of {unfinished} lines; run this again to draw those")
    print_some([f"NOTE {note}" for note in result.notes])
    if result.close_error:
        print(f"ERROR {result.close_error}")
    print(f"{result.drawn} takes drawn, {result.reused} kept from an earlier run")
    print(f"corpus: {shown(result.manifest)}")
    return 0 if result.passed else 1


def _row(lines: list[BuiltLine]) -> list[str]:
    kept = [line.kept for line in lines if line.kept]
    trimmed = sum(take.cut is not None for take in kept)
    takes = sum(len({take.number for take in (line.kept, *line.others) if take}) for line in lines)
    return [
        *map(str, (len(lines), len(kept), trimmed, takes)),
        f"{sum(take.seconds for take in kept) / 60:.1f}",
        f"{mean(take.distance or 0 for take in kept):.2f}" if kept else "-",
    ]
