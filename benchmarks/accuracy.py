"""False alarms on clean clips, and recall on copies with seeded defects.

    python -m benchmarks.accuracy [MANIFEST ...] [--clean-only MANIFEST ...]

Without a manifest it synthesizes sentences with the checkout's voices.
"""

import argparse
import tempfile
from dataclasses import dataclass, replace
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks.common import Item, print_table, rate, read_items
from benchmarks.defects import KINDS, Source
from benchmarks.peers import simple_rules_fail, ttsproof_fails
from benchmarks.synthesize import SPLITS, sentence_set
from harness.audio import Audio
from harness.checks import MeasuredClip
from harness.checks.limits import Limits
from harness.checks.running import judge_clip
from harness.measure.measurer import Measurer, ScriptedAudio
from harness.measure.text import language_rules
from harness.model.script import Script
from harness.takes.judging import Job, judge_clips

CHECKS = ("transcript", "trailing", "elongation", "integrity")
PEERS = {"simple rules": simple_rules_fail} | (
    {"ttsproof": ttsproof_fails} if find_spec("ttsproof") else {}
)
COUNTS = {
    "tail": 80,
    "tail, several bursts": 48,
    "tail, short gap": 60,
    "tail, quiet": 48,
    "elongation": 72,
    "skip": 40,
    "repeat": 40,
    "cut": 40,
    "dead": 32,
    "replaced word": 20,
    "lead": 18,
    "stall": 12,
    "clipping": 8,
    "loop": 4,
    "dead air": 6,
    "wrong rate": 8,
}


@dataclass(frozen=True)
class Verdict:
    item: Item
    failed: dict  # our findings, by check
    peers: list


def failures(findings):
    return {check: findings[check] for check in CHECKS if findings[check].status != "pass"}


def with_full_window(measurer, verdict):
    """Only where we are wrong can the full window be better, so only those clips are heard."""
    audio, script = verdict.item.audio, verdict.item.script
    (measured,) = measurer.measure([ScriptedAudio(audio, script)], full_window=True)
    return failures(judge_clip(audio, MeasuredClip(script, measured), Limits())[1])


def verdicts(measurer, items):
    clips = judge_clips(measurer, (Job(item.audio, item.script, Limits()) for item in items))
    return [
        Verdict(
            item, failures(clip.checks), [fails(item, clip.heard or "") for fails in PEERS.values()]
        )
        for item, clip in zip(items, clips, strict=True)
    ]


def with_defect(kind, sources, rng):
    """Endless damaged copies, taking the kind's ways in turn."""
    ways = {"": None} if kind == "replaced word" else KINDS[kind][1]
    for index, (way, make) in enumerate(cycle(ways.items())):
        damaged = None
        while damaged is None:
            item = sources[rng.integers(len(sources))]
            if make is None:
                damaged = _with_other_word(item, sources[rng.integers(len(sources))], rng)
            elif (
                x := make(Source(item.audio.samples.astype(float), item.audio.rate), rng)
            ) is not None:
                damaged = replace(item, audio=Audio.from_array(x, item.audio.rate))
        if kind == "dead" and index // len(ways) % 2:  # what Whisper tends to write for silence
            damaged = replace(damaged, script=Script.of("ありがとうございました", "ja"))
        yield replace(damaged, name=f"{item.name} ({way})")


def _with_other_word(item, other, rng):
    """The audio stays, and one of the script's words becomes a word of another sentence."""
    language = item.script.language
    rules = language_rules(language)
    words, theirs = rules.words(item.script.text), rules.words(other.script.text)[1:]
    places = [i for i, word in enumerate(words) if i and len(word.sounds) * rules.sound_beats >= 2]
    choices = [
        w
        for w in theirs
        if len(w.sounds) * rules.sound_beats >= 2 and w.sounds not in rules.sounds(item.script.text)
    ]
    if other.script.language != language or not places or not choices:
        return None
    words[rng.choice(places)] = choices[rng.integers(len(choices))]
    return replace(item, script=Script.of("".join(word.text for word in words), language))


def row(name, found, ours):
    by_check = [sum(check in verdict.failed for verdict in found) for check in CHECKS]
    peers = [sum(verdict.peers[i] for verdict in found) for i in range(len(PEERS))]
    return [name, rate(map(ours, found)), *by_check, *peers]


def false_alarms(measurer, sets):
    rows = []
    for name, items in sets.items():
        found = verdicts(measurer, items)
        rows.append(row(name, found, lambda verdict: verdict.failed))
        styles = sorted({item.style for item in items} - {""})
        for style in styles:
            rows.append(
                row(f"- {style}", [v for v in found if v.item.style == style], lambda v: v.failed)
            )
        for verdict in found:
            if verdict.failed and not with_full_window(measurer, verdict):
                print(f"the full window passes {name}/{verdict.item.name}")
            for check, finding in verdict.failed.items():
                print(
                    f"false alarm: {name}/{verdict.item.name} {check}: {finding.message}",
                    flush=True,
                )
    print_table(["Clean clips", "Failed", *CHECKS, *PEERS], rows)


def recall(measurer, sources, scale, seed):
    rows = []
    for number, (kind, count) in enumerate(COUNTS.items()):
        expected = set(KINDS[kind][0]) if kind in KINDS else {"transcript"}
        copies = with_defect(kind, sources, np.random.default_rng([seed, number]))
        found = verdicts(measurer, list(islice(copies, round(count * scale))))
        rows.append(row(kind, found, lambda v, expected=expected: expected & v.failed.keys()))
        for verdict in found:
            if not expected & verdict.failed.keys():
                print(f"missed: {kind} in {verdict.item.name}", flush=True)
                if expected & with_full_window(measurer, verdict).keys():
                    print("  the full window catches it")
    print_table(["Defect", "Caught", *CHECKS, *PEERS], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifests", nargs="*", type=Path)
    parser.add_argument(
        "--clean-only", nargs="*", type=Path, default=[], help="these get no defects"
    )
    parser.add_argument("--split", choices=SPLITS, default="report")
    parser.add_argument("--model", default="small")
    parser.add_argument("--every", type=int, default=1, help="use every N-th clean clip")
    parser.add_argument("--scale", type=float, default=1, help="of the number of defects")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    def read(manifests, split):
        return {path.parent.name: read_items(path, split) for path in manifests}

    sets = read(arguments.manifests, arguments.split)
    if not sets:
        with tempfile.TemporaryDirectory() as folder:
            sets = read([sentence_set(Path(folder), split) for split in SPLITS], None)
    sources = [item for items in sets.values() for item in items if item.audio.seconds < 5]
    sets |= read(arguments.clean_only, arguments.split)
    measurer = Measurer(arguments.model)
    false_alarms(measurer, {name: items[:: arguments.every] for name, items in sets.items()})
    recall(measurer, sources, arguments.scale, arguments.seed)


if __name__ == "__main__":
    main()
