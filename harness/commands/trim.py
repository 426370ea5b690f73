"""`voices trim`"""

from argparse import Namespace
from collections import Counter

from harness.commands.common import scan_options
from harness.corpus.trimming import trim
from harness.support.files import shown


def run(arguments: Namespace) -> int:
    result = trim(arguments.manifest, arguments.out, **scan_options(arguments))
    for clip in result.clips:
        if clip.outcome == "trimmed":
            print(f"TRIMMED {clip.file} at {clip.cut:.2f} s")
        elif clip.outcome == "rejected":
            print(f"REJECTED {clip.file}\n  {clip.reason}")
    for note in result.notes:
        print(note)
    counts = Counter(clip.outcome for clip in result.clips)
    print(
        ", ".join(f"{counts[outcome]} {outcome}" for outcome in ("copied", "trimmed", "rejected"))
    )
    print(f"corpus: {shown(result.manifest)}")
    return 0 if result.passed else 1
