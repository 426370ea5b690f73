"""False alarms and recall of the `pronunciation` check by engine, on speech it was not fitted to.

It takes the sources of `python -m training`, and manifests of real speech with an `engine` column.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

import torch

from benchmarks.common import print_table, rate
from harness.audio import Audio, read_audio
from harness.checks.pronunciation import FAILING_EVIDENCE, NOTABLE_EVIDENCE
from harness.config.probes import load_probes
from harness.config.voices import load_config
from harness.measure.phonemes.differences import find_mismatches
from harness.measure.phonemes.head import load_head
from harness.measure.phonemes.pronunciation import measure_pronunciation
from harness.measure.phonemes.readings import lattice
from harness.measure.text.japanese import pyopenjtalk
from harness.model.script import Script
from training.changed_scripts import KINDS, changed_scripts
from training.encoding import encoder_states
from training.held_out import held_out_clips, kokoro_clips, manifest_clips, word_clips
from training.ideal import ideal_log_probs
from training.sentences import corpus_sentences
from training.voices import OpenJTalk

ROOT = Path(__file__).parent.parent
SPOKEN = "wrong reading, spoken"
COLUMNS = ("clean, failed", "clean, remarked", SPOKEN, *KINDS)


def hear(audios, precision):
    head = load_head()
    states = encoder_states([audio.for_analysis() for audio in audios], precision)
    return [head(one.float()).numpy() for one in states]


def strongest(script, log_probs):
    """The misreading with the most evidence. The script of every clip here fits into it."""
    found = measure_pronunciation(script, log_probs).misreadings
    return max(found, key=lambda misreading: misreading.evidence, default=None)


def evidence(script, log_probs):
    return found.evidence if (found := strongest(script, log_probs)) else 0


def report(clips, heard):
    """A changed script counts as caught only in a clip that passes with its own script."""
    outcomes, rng = defaultdict(lambda: defaultdict(list)), random.Random(0)
    for clip, log_probs in zip(clips, heard, strict=True):
        own, script = outcomes[clip.engine], Script.of(clip.text, "ja")
        failed = evidence(script, log_probs) > FAILING_EVIDENCE
        if failed != bool(clip.misread):
            print("failed" if failed else "missed", clip.file.name, strongest(script, log_probs))
        if clip.misread:
            own[SPOKEN].append(failed)
            continue
        own["clean, failed"].append(failed)
        own["clean, remarked"].append(
            not failed and evidence(script, log_probs) >= NOTABLE_EVIDENCE
        )
        for kind, changed, _ in () if failed else changed_scripts(clip.text, rng, draws=2):
            own[kind].append(evidence(changed, log_probs) > FAILING_EVIDENCE)
    rows = [[engine, *(rate(own[name]) for name in COLUMNS)] for engine, own in outcomes.items()]
    print_table(["Engine", *COLUMNS], rows)


def report_probes(precision):
    """Every Japanese probe that ships, in every Open JTalk style of voices.yaml."""
    probes = [one for file in sorted(ROOT.glob("probes/ja*.yaml")) for one in load_probes(file)]
    styles = [
        style.options
        for voice in load_config(ROOT / "voices.yaml").voices.values()
        if voice.language == "ja"
        for style in voice.styles.values()
    ]
    scripts = [Script.of(probe.text, "ja", probe.reading) for probe in probes] * len(styles)
    audios = [
        Audio.from_array(samples / 65536, sample_rate)
        for style in styles
        for probe in probes
        for samples, sample_rate in [pyopenjtalk.tts(probe.text, style.speed, style.half_tone)]
    ]
    found = list(map(strongest, scripts, hear(audios, precision)))
    scores = [one.evidence if one else 0 for one in found]
    print(*(one for one in found if one and one.evidence >= NOTABLE_EVIDENCE), sep="\n")
    print(f"Probes failed: {rate(s > FAILING_EVIDENCE for s in scores)}; at most {max(scores)}")


def report_readings(sentences):
    """How often the lattice lacks the reading that a corpus's authors give, length aside."""
    lacking = [
        any(
            found.distinct + found.near
            for found in find_mismatches(lattice(Script.of(text, "ja")), ideal_log_probs(reading))
        )
        for text, reading in corpus_sentences(sentences, ("EMOTION", "RECITATION"))
    ]
    print(f"ITA sentences with a reading that the lattice lacks: {rate(lacking)}")


@torch.no_grad()
def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifests", type=Path, nargs="*")
    for name in ("--work", "--tofugu", "--kokoro-voices", "--sentences"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--precision", default="auto")
    arguments = parser.parse_args()
    mei = OpenJTalk(Path(pyopenjtalk.DEFAULT_HTS_VOICE.decode()))
    work, sentences = arguments.work, arguments.sentences
    clips = [
        *held_out_clips(work / "report" / "Open JTalk", "report", mei.say, sentences, 60),
        *kokoro_clips(work, "report", arguments.kokoro_voices, sentences),
        *word_clips(arguments.tofugu, "report"),
        *(clip for manifest in arguments.manifests for clip in manifest_clips(manifest)),
    ]
    report(clips, hear([read_audio(clip.file) for clip in clips], arguments.precision))
    report_probes(arguments.precision)
    report_readings(sentences)


if __name__ == "__main__":
    main()
