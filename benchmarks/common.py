"""Reading clips, splitting them and printing rates."""

import csv
import time
from dataclasses import dataclass
from pathlib import Path

from scipy.stats import binomtest

from benchmarks.synthesize import SPLITS
from harness.audio import Audio, read_audio
from harness.model.script import Script


@dataclass(frozen=True)
class Item:
    name: str
    audio: Audio
    script: Script
    voice: str = ""
    style: str = ""


def read_items(manifest: Path, split=None, by=("voice", "text")):
    """Without a `split` column, voices and sentences alternate between the splits in sorted order.

    A clip whose voice and sentence fall in different splits is in neither.
    """
    with manifest.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    if split and "split" in rows[0]:
        rows = [row for row in rows if row["split"] == split]
    elif split:
        halves = {
            c: sorted({r[c] for r in rows})[SPLITS.index(split) :: 2] for c in by if c in rows[0]
        }
        rows = [row for row in rows if all(row[c] in half for c, half in halves.items())]
    return [
        Item(
            row["file"],
            read_audio(manifest.parent / row["file"]),
            Script.of(row["text"], row["language"], row.get("reading")),
            row.get("voice", ""),
            row.get("style", ""),
        )
        for row in rows
    ]


def rate(outcomes):
    """Such as "3/100, 3.0% (1.0-8.5)", with Wilson's 95% interval."""
    outcomes = list(outcomes)
    hits, total = sum(map(bool, outcomes)), len(outcomes)
    if not total:
        return "-"
    low, high = binomtest(hits, total).proportion_ci(method="wilson")
    return f"{hits}/{total}, {hits / total:.1%} ({100 * low:.1f}-{100 * high:.1f})"


def peak_gigabytes(process):
    """Waits for a process. Its rusage would include what its parent held before it started."""
    peak = 0
    while process.poll() is None:
        status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
        peak = int(status[0]) if status else peak
        time.sleep(0.05)
    return peak / 2**20


def print_table(header, rows):
    print()
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
