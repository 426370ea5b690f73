"""False alarms and recall of the `quality` check. It needs no recognizer.

    python -m benchmarks.quality [MANIFEST ...] [--voices VOICE ...] [--takes N]

The manifests' clips are judged alone, as in a scan. The voices are recorded and then gated.
"""

import argparse
import csv
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from benchmarks.common import print_table, rate
from benchmarks.defects import Source
from benchmarks.degradations import DEGRADATIONS
from benchmarks.synthesize import ROOT, probes
from harness.audio import Audio, read_audio
from harness.checks import Judge, MeasuredClip, StyleNorm
from harness.checks.limits import Limits
from harness.checks.norms import ProbeNorm
from harness.checks.registry import all_checks
from harness.checks.running import judge_style
from harness.engines import Context, Request, engine_class
from harness.gate.results import TakeRecord
from harness.gate.styles import measured_style, record_style
from harness.measure.acoustics.quality import measure_quality
from harness.model.baseline import Baseline
from harness.model.measurements import Measurements, Prosody, Signal
from harness.model.script import Script

CHECK, LIMITS = all_checks()["quality"], Limits()
UNUSED_PROSODY = Prosody(-20, 200, 10, 6, 0.1, 4, -10, -3, (0.0,) * 24)
ALONE = ("tone", "click", "dropout")  # the losses that fail with no baseline
ALSO_NAMED = {"muffled": "clip_muffled", "hiss": "clip_hiss", "click": "crackle"}
STYLES_IN_RELEASE, PROBES, TRIALS = 144, 6, 200


def measured(audio, text=""):
    found = Measurements(
        Signal(audio.seconds), prosody=UNUSED_PROSODY, quality=measure_quality(audio)
    )
    clip = MeasuredClip(Script.of(text, "en"), found)
    figures = {f"quality.{name}": value for name, value in CHECK.figures(audio, clip).items()}
    return MeasuredClip(clip.script, found, figures)


def broken_rules(clip, norm=None):
    judge = Judge(CHECK, LIMITS)
    CHECK.judge_clip(clip, judge)
    if norm:
        CHECK.compare_clip(clip, norm, judge)
    return {violation.rule.removeprefix("quality.") for violation in judge.violations}


def degraded(audio, make, rng):
    return Audio.from_array(make(Source(audio.samples.astype(float), audio.rate), rng), audio.rate)


def scan(manifests):
    """Clips are grouped by the column `set`, or else by their folder."""
    sets, rng = defaultdict(list), np.random.default_rng(0)
    for manifest in manifests:
        with manifest.open(encoding="utf-8") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                sets[row.get("set", manifest.parent.name)].append(manifest.parent / row["file"])
    rows = []
    for name, paths in sets.items():
        found = [broken_rules(measured(read_audio(path))) for path in paths]
        rows.append([name, rate(found), ", ".join(sorted(set().union(*found)))])
    print_table(["Clean clips", "Failed", "Rules"], rows)
    every = [path for paths in sets.values() for path in paths]
    some = [read_audio(path) for path in every[:: max(1, len(every) // 40)]]
    some = [audio for audio in some if audio.rate >= 16_000]
    rows = [
        [
            f"{rule}: {way}",
            rate(rule in broken_rules(measured(degraded(a, make, rng))) for a in some),
        ]
        for rule in ALONE
        for way, make in DEGRADATIONS[rule].items()
    ]
    print_table(["Loss, in one clip alone", "Caught under its name"], rows)


def speak(model, count, first_seed, **options):
    """Each probe's takes. A seed is never used twice."""
    kind = engine_class("piper")
    settings = kind.options_class(model=model, **options)
    engine = kind(settings, Context(ROOT, "cpu"))
    seeds = iter(range(first_seed, first_seed + 1000))
    return {
        text: [
            engine.synthesize(Request("", "", "", text, "en", seed=next(seeds)), settings)
            for _ in range(count)
        ]
        for text in probes("en")
    }


def quantised(voice, bits, by_filter, folder):
    """The voice's model with its weights rounded to this many bits, by filter or by tensor."""
    kind = engine_class("piper")
    options = kind.options_class(model=voice)
    path = kind(options, Context(ROOT, "cpu")).weight_paths(options)[0]
    model = onnx.load(path)
    for tensor in model.graph.initializer:
        if (weights := numpy_helper.to_array(tensor)).dtype == np.float32 and weights.ndim > 1:
            axes = tuple(range(int(by_filter), weights.ndim))
            step = np.abs(weights).max(axes, keepdims=True) / (2 ** (bits - 1) - 1)
            rounded = np.round(weights / np.maximum(step, 1e-12)) * step
            tensor.CopyFrom(numpy_helper.from_array(rounded.astype(np.float32), tensor.name))
    onnx.save(model, target := folder / f"{bits}.onnx")
    Path(f"{target}.json").write_bytes(Path(f"{path}.json").read_bytes())
    return str(target)


def gate(recorded, now):
    """The rules that one style breaks, judged with its share of a large release's false alarms."""

    def records(takes):
        by_probe = {
            text: [TakeRecord(1, text, prosody=UNUSED_PROSODY, figures=c.figures) for c in clips]
            for text, clips in takes.items()
        }
        return {"s": by_probe}

    # The release's twelve styles of a voice pool their degrees of freedom.
    styles = dict.fromkeys(["s", *"abcdefghijk"], record_style("s", records(recorded), None))
    baseline = Baseline(format=1, features=1, recognizer="", styles=styles)
    norm = StyleNorm(baseline, "s", STYLES_IN_RELEASE)
    finding = judge_style(CHECK, measured_style("s", records(now), None), LIMITS, norm)
    rules = {violation.rule.removeprefix("quality.") for violation in finding.violations}
    rules |= {"unmeasured"} if finding.unmeasured else set()
    return rules.union(*(broken_rules(c, ProbeNorm(norm, 1)) for cs in now.values() for c in cs))


def trials(pool, changed, rng):
    """Six probes, with three takes recorded and one gated that is none of those three."""
    for _ in range(TRIALS):
        recorded, now = {}, {}
        for text in rng.choice(list(pool), PROBES, replace=False):
            last = rng.integers(len(changed[text]))
            others = rng.permutation([i for i in range(len(pool[text])) if i != last])
            recorded[text], now[text] = [pool[text][i] for i in others[:3]], [changed[text][last]]
        yield gate(recorded, now)


def releases(voices, count):
    outcomes, rng = defaultdict(list), np.random.default_rng(0)

    def each(takes, change=lambda audio: audio, most=None):
        return {t: [measured(change(a), t) for a in some[:most]] for t, some in takes.items()}

    def padded(audio):
        return Audio(np.pad(audio.samples, audio.rate // 3), audio.rate)

    def faster(audio):
        return Audio(audio.samples, round(audio.rate * 1.015))

    for voice in voices:
        takes = speak(voice, count, 0)
        with tempfile.TemporaryDirectory() as folder:
            bits = {
                kind: speak(quantised(voice, *kind, Path(folder)), 1, 1000 * kind[0])
                for kind in [(8, True), (6, True), (6, False)]
            }
        changes = {
            (None, "unchanged"): (pool := each(takes)),
            (None, "8-bit weights"): each(bits[8, True]),
            (None, "1.5% faster and higher"): each(takes, faster, 2),
            (None, "other padding"): each(takes, padded, 2),
            ("rough", "noise_scale 1.5"): each(speak(voice, 1, 1000, noise_scale=1.5)),
            ("rough", "6-bit weights, by filter"): each(bits[6, True]),
            ("rough", "6-bit weights, by tensor"): each(bits[6, False]),
        }
        for rule, ways in DEGRADATIONS.items():
            for way, make in ways.items():
                changes[rule, way] = each(takes, lambda a, make=make: degraded(a, make, rng), 2)
        for key, changed in changes.items():
            outcomes[key] += trials(pool, changed, rng)
    rows = []
    for (rule, way), found in outcomes.items():
        named = rate(rules & {rule, ALSO_NAMED.get(rule)} for rules in found) if rule else "-"
        broken = ", ".join(sorted(set().union(*found)))
        rows.append([f"{rule}: {way}" if rule else way, rate(found), named, broken])
    print_table(["Change in one style of six probes", "Red", "Under its name", "Rules"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifests", nargs="*", type=Path)
    parser.add_argument("--voices", nargs="*", default=["en_US-john-medium", "en_GB-cori-high"])
    parser.add_argument("--takes", type=int, default=6, help="of each probe")
    arguments = parser.parse_args()
    if arguments.manifests:
        scan(arguments.manifests)
    if arguments.voices:
        releases(arguments.voices, arguments.takes)


if __name__ == "__main__":
    main()
