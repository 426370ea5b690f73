"""Makes the data of the phoneme head, trains it, calibrates it and writes the files that ship.

docs/pronunciation.md says where each source comes from.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import safetensors.torch
import torch

from harness.audio import read_audio
from harness.measure.phonemes.evidence import CALIBRATION
from harness.measure.phonemes.head import WEIGHTS, PhonemeHead, load_head
from harness.measure.text.japanese import pyopenjtalk
from harness.support.files import write_atomically
from training.augment import augmented
from training.calibrate import HeardClip, calibrated
from training.encoding import encoder_states
from training.examples import shard
from training.fit import train
from training.held_out import kokoro_clips, manifest_clips, word_clips
from training.speech import (
    as_pronounced,
    kokoro_speaker,
    openjtalk_speaker,
    split_words,
    synthesized,
    tofugu_words,
)

KOKORO_CLIPS, OPENJTALK_CLIPS = 450, 600


def trained_head(arguments: argparse.Namespace) -> PhonemeHead:
    work, vocabulary = arguments.work, [word for _, word, _ in tofugu_words(arguments.tofugu)]
    voices = [Path(pyopenjtalk.DEFAULT_HTS_VOICE.decode()), *arguments.hts_voices]
    kokoro, openjtalk = (
        list(synthesized(work / name, speaker, count, arguments.sentences, vocabulary))
        for name, speaker, count in (
            ("kokoro", kokoro_speaker(arguments.kokoro_voices), KOKORO_CLIPS),
            ("openjtalk", openjtalk_speaker(voices), OPENJTALK_CLIPS),
        )
    )
    words = [
        (file, as_pronounced(word, kana))
        for file, word, kana in split_words(arguments.tofugu)["training"]
    ]
    examples = [
        example
        for number in range(arguments.shards)
        for example in shard(work / "states", number, words, kokoro, openjtalk)
    ]
    return train(examples, arguments.epochs)


def calibration_clips(arguments: argparse.Namespace, head: PhonemeHead) -> list[HeardClip]:
    """Each clip as it is, and once more with a changed voice and channel."""
    clips = [
        *kokoro_clips(arguments.work, "calibration", arguments.kokoro_voices, arguments.sentences),
        *word_clips(arguments.tofugu, "calibration"),
        *(clip for manifest in arguments.calibration for clip in manifest_clips(manifest)),
    ]
    clips = [clip for clip in clips if not clip.misread]
    rng = np.random.default_rng(0)
    samples = [read_audio(clip.file).for_analysis() for clip in clips]
    states = encoder_states(samples + [augmented(one, rng) for one in samples])
    return [
        HeardClip(clip.text, head(one.float()).numpy())
        for clip, one in zip(clips * 2, states, strict=True)
    ]


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    for name, meaning in {
        "--work": "a folder that keeps synthesized clips and encoder states between runs",
        "--tofugu": "the lib/mp3 folder of Tofugu's vocabulary audio",
        "--kokoro-voices": "the folder of Kokoro's voice vectors",
        "--sentences": "ITA and ROHAN as TSV, with the columns text, reading and source",
    }.items():
        parser.add_argument(name, type=Path, required=True, help=meaning)
    parser.add_argument("--hts-voices", type=Path, nargs="*", default=[], help="beside Mei")
    parser.add_argument(
        "--calibration", type=Path, nargs="*", default=[], help="manifests of well-read speech"
    )
    parser.add_argument("--shards", type=int, default=17, help="of about 12 minutes of speech each")
    parser.add_argument("--epochs", type=int, default=10, help="0 calibrates the shipped head")
    return parser


def main() -> None:
    arguments = parser().parse_args()
    if arguments.epochs:
        weights = {name: one.half() for name, one in trained_head(arguments).state_dict().items()}
        write_atomically(WEIGHTS, safetensors.torch.save(weights))
    with torch.no_grad():
        coefficients = calibrated(calibration_clips(arguments, load_head()))
    write_atomically(CALIBRATION, (json.dumps(coefficients, indent=2) + "\n").encode())


if __name__ == "__main__":
    main()
