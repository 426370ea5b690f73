"""`voices compare`"""

from argparse import Namespace

from harness import reports
from harness.comparison import compare
from harness.reports.terminal import columns


def run(arguments: Namespace) -> int:
    found = compare(reports.read(arguments.a), reports.read(arguments.b))
    shown = [c for c in found if arguments.all or c.change != "within noise"]
    for line in columns([[c.voice, c.subject, c.change, c.message] for c in shown]):
        print(line)
    changes = [comparison.change for comparison in found]
    print(", ".join(f"{changes.count(c)} {c}" for c in ("worse", "better", "within noise")))
    return int("worse" in changes)
