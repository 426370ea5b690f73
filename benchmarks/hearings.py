"""How far the full window changes the first hearing of clips that fail for their transcript.

    python -m benchmarks.hearings MANIFEST ... [--split tune|report] [--defects N]

The margin within which a clip is heard again should cover every clip that the full window passes.
"""

import argparse
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.accuracy import with_defect
from benchmarks.common import print_table, rate, read_items
from benchmarks.synthesize import SPLITS
from harness.checks.limits import Limits
from harness.checks.running import fails_on_transcript
from harness.checks.subjects import MeasuredClip
from harness.measure.measurer import Measurer, ScriptedAudio
from harness.takes.hearing import at_best

DEFECTS = ("skip", "replaced word", "repeat", "cut")


def fails(script, measured):
    return fails_on_transcript(MeasuredClip(script, measured), Limits())


def both_hearings(measurer, items):
    """The script, first hearing and second hearing of each clip that fails at first."""
    for start in range(0, len(items), 64):
        clips = [ScriptedAudio(item.audio, item.script) for item in items[start : start + 64]]
        for clip, first in zip(clips, measurer.measure(clips), strict=True):
            if fails(clip.script, first):
                yield clip.script, first, measurer.measure([clip], full_window=True)[0]


def report(heard):
    falls = [
        a.log_odds - b.log_odds
        for _, first, second in heard
        for a in first.hearing.differences
        for b in second.hearing.differences
        if (a.script, a.heard) == (b.script, b.heard)
    ]
    again = [not fails(script, at_best(first)) for script, first, _ in heard]
    passed = [not fails(script, second) for script, _, second in heard]
    rows = [
        ["Within the margin, and so heard again", rate(again)],
        ["Passed by the full window", rate(passed)],
        ["- though beyond the margin", rate(p > a for p, a in zip(passed, again, strict=True))],
        ["Largest fall of a difference's log-likelihood ratio", f"{max(falls, default=0):.1f}"],
    ]
    print_table(["Clips that fail at first", ""], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifests", nargs="+", type=Path)
    parser.add_argument("--split", choices=SPLITS, default="tune")
    parser.add_argument("--defects", type=int, default=12, help="of each kind")
    arguments = parser.parse_args()
    items = [item for path in arguments.manifests for item in read_items(path, arguments.split)]
    short, rng = [item for item in items if item.audio.seconds < 5], np.random.default_rng(0)
    for kind in DEFECTS:
        items += islice(with_defect(kind, short, rng), arguments.defects)
    report(list(both_hearings(Measurer(), items)))


if __name__ == "__main__":
    main()
