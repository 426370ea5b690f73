"""The corpus tools: hidden tails, a long manifest, two ways to choose a take, and speakers.

    python -m benchmarks.corpus MANIFEST

MANIFEST lists at least 198 clean clips, such as the sentences of `benchmarks.synthesize`.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice, product
from pathlib import Path

import numpy as np
import soundfile
import yaml

import harness
from benchmarks.common import peak_gigabytes, print_table, rate, read_items
from benchmarks.defects import KINDS, Source
from benchmarks.synthesize import sentences
from harness.checks.norms import PeerNorm
from harness.checks.running import outlying
from harness.checks.statistics import Summary, distance

STYLES = {
    "neutral": {},
    "slow": {"length_scale": 1.15},
    "brisk": {"length_scale": 0.88},
    "lively": {"noise_scale": 0.9},
}


def tails(manifest, folder):
    rng, items = np.random.default_rng(0), read_items(manifest)
    items = [items[index] for index in rng.choice(len(items), 198, replace=False)]
    rows, ends = [], {}
    for index, item in enumerate(items):
        samples = item.audio.samples.astype(float)
        if index < len(makers := list(KINDS["tail"][1].values())):
            source = Source(samples, item.audio.rate)
            samples, ends[f"{index}.wav"] = makers[index](source, rng), source.at(source.speech[1])
        within = samples / max(1, np.abs(samples).max())
        soundfile.write(folder / f"{index}.wav", within, item.audio.rate)
        rows.append(f"{index}.wav\t{item.script.text}\t{item.script.language}\t{item.voice}\n")
    write_manifest(folder / "corpus.tsv", rows)
    scan = harness.scan(folder / "corpus.tsv")
    for clip in scan.clips:
        if clip.status != "pass" or clip.file in ends:
            red = [check for check, finding in clip.checks.items() if finding.status != "pass"]
            print(
                clip.file,
                "tail" if clip.file in ends else "clean",
                red,
                clip.text,
                clip.judged.heard,
            )
    trimmed = harness.trim(folder / "corpus.tsv", folder / "trimmed")
    intact = 0
    for name in (clip.file for clip in trimmed.clips if clip.outcome == "trimmed"):
        old, new = (soundfile.read(at / name)[0] for at in (folder, folder / "trimmed"))
        intact += np.array_equal(old[: ends[name]], new[: ends[name]])
    flagged = {clip.file for clip in scan.clips if clip.status != "pass"}
    figures = [len(ends), len(flagged & ends.keys()), len(flagged - ends.keys()), intact]
    print_table(["Tails", "Flagged", "Others flagged", "Repaired, speech unchanged"], [figures])
    return rows


def speakers(manifest):
    """Each clip against the clips of its own voice, and of each other voice in its language."""
    scan, voices = harness.scan(manifest), {}
    for clip in scan.clips:
        if clip.status == "pass":
            key = clip.row.fields["language"], clip.row.fields["voice"]
            voices.setdefault(key, []).append(clip.judged)
    flagged = {True: [], False: []}
    for a, b in product(voices, repeat=2):
        if a[0] == b[0]:
            peers = PeerNorm([clip.summary for clip in voices[a]])
            flagged[a == b] += [
                "identity" in outlying(c.measured, peers, c.limits) for c in voices[b]
            ]
    print_table(["Own clips flagged", "Another speaker's flagged"], [map(rate, flagged.values())])


def write_manifest(path, rows):
    path.write_text("file\ttext\tlanguage\tvoice\n" + "".join(rows), "utf-8")


def long_manifests(folder, rows):
    """The clips repeat, so the cache answers and what is left is the scan's own memory."""
    table = []
    for count in (1000, 10_000):
        write_manifest(folder / "long.tsv", islice(cycle(rows), count))
        command, start = (
            [Path(sys.executable).with_name("voices"), "scan", "long.tsv"],
            time.perf_counter(),
        )
        quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        memory = peak_gigabytes(subprocess.Popen(command, cwd=folder, **quiet))
        table.append([count, f"{time.perf_counter() - start:.1f}", f"{memory:.2f}"])
    print_table(["Lines", "Seconds", "Peak GB"], table)


def selection(folder):
    """Each style's distance from the first passing neutral takes of the same sentences."""
    voice = {"engine": "piper", "model": "en_US-ljspeech-medium", "language": "en"}
    voice |= {"probes": "lines.yaml", "styles": STYLES}
    texts = sentences("en", "report")[:12]
    (folder / "lines.yaml").write_text(yaml.safe_dump(texts))
    (folder / "script.yaml").write_text(yaml.safe_dump({style: list(texts) for style in STYLES}))
    (folder / "voices.yaml").write_text(yaml.safe_dump({"voices": {"a": voice}}))
    start = time.perf_counter()
    built = harness.build(folder / "script.yaml", folder / "built", config=folder / "voices.yaml")
    print(f"\n{built.drawn} takes in {time.perf_counter() - start:.0f} s")
    ranked, first = {style: {} for style in STYLES}, {style: {} for style in STYLES}
    for line in (line for line in built.lines if line.kept):
        passing = [line.kept, *(t for t in line.others if t.rejected.startswith("another take"))]
        ranked[line.style][line.text] = Summary.of_take(line.kept.prosody)
        first[line.style][line.text] = Summary.of_take(min(passing, key=lambda t: t.number).prosody)
    rows = [
        [
            style,
            len(ranked[style]),
            *(f"{distance(way[style], first['neutral']):.2f}" for way in (first, ranked)),
        ]
        for style in list(STYLES)[1:]
    ]
    print_table(["Style", "Lines kept", "First that passes", "Filter, then rank"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    manifest = parser.parse_args().manifest
    with tempfile.TemporaryDirectory() as name:
        long_manifests(folder := Path(name), tails(manifest, folder))
        selection(folder)
    speakers(manifest)


if __name__ == "__main__":
    main()
