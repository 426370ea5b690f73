"""How often baselines fail an unchanged sampling voice, and how often they catch a change.

    python -m benchmarks.regressions [--emotions MANIFEST]

Piper speaks each probe several times, unseeded. Each trial records a baseline from some of those
takes and judges others against it with the gate's own checks.
"""

import argparse
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import soxr
from scipy.stats import mannwhitneyu

from benchmarks.common import print_table, rate, read_items
from benchmarks.synthesize import probes, say
from harness.audio import Audio
from harness.checks import Judge, MeasuredClip, StyleNorm
from harness.checks.limits import Limits
from harness.checks.norms import ProbeNorm
from harness.checks.registry import all_checks
from harness.checks.running import judge_style
from harness.checks.statistics import Summary, distance
from harness.gate.cases import RECORDED_TAKES
from harness.gate.results import TakeRecord
from harness.gate.styles import measured_style, record_style
from harness.measure.measurer import Measurer, ScriptedAudio
from harness.model.baseline import Baseline
from harness.model.measurements import Measurements, Signal
from harness.model.script import Script
from harness.takes.judging import Job, judge_clips

LJSPEECH, JOHN, CORI = "en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high"
POOL = 7  # takes of each probe
LIMITS = Limits()
TRIALS = 200
CHECKS = ("loudness", "style", "identity")  # `benchmarks.quality` has the trials of that check


def pool(measurer, voice, takes=POOL, semitones=0):
    """Each probe's takes. Raising the pitch resamples slower speech, so the formants rise too."""
    factor, texts, clips = 2 ** (semitones / 12), probes("en"), []
    for text in texts:
        for _ in range(takes):
            audio = say(voice, text, speed=1 / factor)
            audio = Audio(soxr.resample(audio.samples, factor * 1000, 1000), audio.rate)
            clips.append(ScriptedAudio(audio, Script.of(text, "en")))
    measured = iter(measurer.measure(clips))
    return {text: [next(measured).prosody for _ in range(takes)] for text in texts}


def shifted(takes, **steps):
    """The takes with exact steps added to their features."""

    def moved(take):
        return replace(
            take,
            **{
                f: getattr(take, f) + step
                for f, step in steps.items()
                if getattr(take, f) is not None
            },
        )

    return {text: [moved(take) for take in some] for text, some in takes.items()}


def draw(takes, texts, count, rng):
    """Takes for a baseline, and different ones for a run."""
    recorded, now, first = {}, {}, max(count, RECORDED_TAKES)
    for text in texts:
        order = [
            TakeRecord(1, text, prosody=takes[text][i]) for i in rng.permutation(len(takes[text]))
        ]
        recorded[text], now[text] = order[:first], order[-count:]
    return recorded, now


def red_checks(recorded, now, styles_in_run):
    """The checks that fail for one voice. Both arguments are by style, neutral first."""
    neutral = next(iter(recorded))
    entries = {name: record_style(name, recorded, neutral) for name in recorded}
    baseline, red = Baseline(format=1, features=1, recognizer="", styles=entries), set()
    for name, takes in now.items():
        norm, style = StyleNorm(baseline, name, styles_in_run), measured_style(name, now, neutral)
        findings = {c: judge_style(all_checks()[c], style, LIMITS, norm) for c in CHECKS}
        red |= {check for check, finding in findings.items() if finding.status != "pass"}
        for check in map(all_checks().get, ("loudness", "identity")):
            judge = Judge(check, LIMITS)
            for text, some in takes.items():
                for take in some:
                    measured = Measurements(Signal(0), prosody=take.prosody)
                    clip = MeasuredClip(Script.of(text, "en"), measured)
                    check.compare_clip(clip, ProbeNorm(norm, len(some)), judge)
            red |= {check.name} if judge.violations else set()
    return red


def trial(before, after, count, rng, texts=None, styles_in_run=None):
    """`before` and `after` are pools by style. Where they are one pool, no take is used twice."""
    texts = texts or probes("en")
    drawn = {name: draw(takes, texts, count, rng) for name, takes in before.items()}
    now = {
        n: drawn[n][1] if t is before[n] else draw(t, texts, count, rng)[1]
        for n, t in after.items()
    }
    return red_checks({n: pair[0] for n, pair in drawn.items()}, now, styles_in_run or len(before))


def release_is_green(pools, rng):
    """12 voices x 12 styles x 6 probes. A style is the voice's takes at another pitch and pace."""
    for number in range(12):
        takes, texts = pools[number % len(pools)], list(rng.choice(probes("en"), 6, replace=False))
        steps = [(0, 0), *list(product((-4, 4, 8), (-30, 0, 30, 60)))[:11]]
        voice = {str(i): shifted(takes, pitch=p, pace=r) for i, (p, r) in enumerate(steps)}
        if trial(voice, voice, 1, rng, texts, 144):
            return False
    return True


def piper(measurer, releases):
    rng = np.random.default_rng(0)
    pools = {voice: pool(measurer, voice) for voice in (LJSPEECH, JOHN)}
    higher = {voice: pool(measurer, voice, 3, semitones=2) for voice in pools}
    cori = pool(measurer, CORI, 3)

    def outcomes(change, check, count):
        for i in range(TRIALS):
            voice = list(pools)[i % 2]
            takes = pools[voice]
            before = {
                "neutral": takes,
                "joy": shifted(takes, pitch=3, pace=10),
                "calm": shifted(takes, pitch=-2, pace=-16),
            }
            if not change:
                yield not trial(before, before, count, rng)
            else:
                yield check in trial(before, before | change(voice, before), count, rng)

    changes = {
        "unchanged (green)": (None, None),
        "3 dB quieter": (lambda v, b: {"neutral": shifted(pools[v], loudness=-3)}, "loudness"),
        "15% faster": (
            lambda v, b: {"neutral": shifted(pools[v], pace=100 * np.log(1.15))},
            "style",
        ),
        "2 semitones higher": (lambda v, b: {"neutral": higher[v]}, "style"),
        "a style replaced by neutral takes": (lambda v, b: {"joy": dict(pools[v])}, "style"),
        "two styles swapped": (lambda v, b: {"joy": b["calm"], "calm": b["joy"]}, "style"),
        "a speaker of the other sex": (
            lambda v, b: {"neutral": pools[JOHN if v == LJSPEECH else LJSPEECH]},
            "identity",
        ),
    }
    rows = [
        [name, *(rate(outcomes(*how, count)) for count in (1, 3))] for name, how in changes.items()
    ]
    same_sex = [
        rate(
            "identity" in trial({"n": pools[LJSPEECH]}, {"n": cori}, count, rng)
            for _ in range(TRIALS)
        )
        for count in (1, 3)
    ]

    def one_clip(count):
        text, takes = str(rng.choice(probes("en"))), pools[LJSPEECH]
        recorded, now = draw(takes, probes("en"), count, rng)
        now[text] = [*now[text][1:], draw(cori, [text], 1, rng)[1][text][0]]
        return "identity" in red_checks({"n": recorded}, {"n": now}, 1)

    strangers = [rate(one_clip(count) for _ in range(TRIALS)) for count in (1, 3)]
    rows.append(["one clip by a speaker of the same sex", *strangers])
    green = rate(release_is_green(list(pools.values()), rng) for _ in range(releases))
    rows += [["a speaker of the same sex", *same_sex], ["12 x 12 x 6 release (green)", green, "-"]]
    print_table(["Change", "1 take", "3 takes"], rows)


def fresh_runs(measurer, runs):
    """Whole runs of new takes: six probes, every per-clip check, and the baseline."""
    recorded, green = {}, []

    def takes(voice, texts):
        jobs = [Job(say(voice, text), Script.of(text, "en"), LIMITS) for text in texts]
        return list(zip(texts, judge_clips(measurer, jobs), strict=True))

    def records(spoken):
        by_text = {text: [] for text, _ in spoken}
        for text, measured in spoken:
            by_text[text].append(TakeRecord(1, text, prosody=measured.prosody))
        return {"neutral": by_text}

    for run in range(runs):
        voice, texts = (LJSPEECH, JOHN)[run % 2], probes("en")[run % 2 :: 2]
        if voice not in recorded:
            recorded[voice] = records(takes(voice, texts * RECORDED_TAKES))
        spoken = takes(voice, texts)
        red = [str(f) for _, m in spoken for f in m.checks.values() if f.status != "pass"]
        if red := [*red, *red_checks(recorded[voice], records(spoken), 1)]:
            print(f"run {run}, {voice}: {red}", flush=True)
        green.append(not red)
    print(f"Green runs of unchanged voices: {rate(green)}")


def mean_of(prosodies):
    return Summary.mean([Summary.of_take(prosody) for prosody in prosodies])


def emotions(measurer, manifest):
    """A speaker's neutral takes are halved: one half is the reference, the other a flat style."""
    items = read_items(manifest, "report", by=("voice",))
    measured = measurer.measure([ScriptedAudio(item.audio, item.script) for item in items])
    groups, rng = {}, np.random.default_rng(0)
    for item, found in zip(items, measured, strict=True):
        groups.setdefault(item.voice, {}).setdefault(item.style, []).append(found.prosody)
    distances = {}
    for by_style in groups.values():
        for _ in range(20):
            neutral = list(rng.permutation(by_style["neutral"]))
            reference = {"": mean_of(neutral[::2])}
            for name, takes in (by_style | {"neutral": neutral[1::2]}).items():
                some = list(rng.permutation(takes)[: len(neutral[1::2])])
                distances.setdefault(name, []).append(distance({"": mean_of(some)}, reference))
    flat = distances.pop("neutral")
    rows = [
        [
            name,
            f"{np.median(found):.1f}",
            f"{mannwhitneyu(found, flat).statistic / len(found) / len(flat):.3f}",
        ]
        for name, found in sorted(distances.items())
    ]
    print_table(
        ["Emotion", "Median distance", "AUC"], [*rows, ["neutral", f"{np.median(flat):.1f}", "-"]]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--emotions", type=Path, help="a manifest with voices and styles")
    parser.add_argument("--releases", type=int, default=60)
    arguments = parser.parse_args()
    measurer = Measurer()
    fresh_runs(measurer, 50)
    piper(measurer, arguments.releases)
    if arguments.emotions:
        emotions(measurer, arguments.emotions)


if __name__ == "__main__":
    main()
