"""Turns the training speech into encoder states of augmented utterances."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from harness.audio import ANALYSIS_RATE, read_audio
from training.augment import augmented, trimmed
from training.encoding import encoder_states
from training.fit import Example
from training.speech import Labelled

WORD_TEMPO = 1.3  # words read one by one are this much slower than running speech
# The shards that it takes to go through each source once. Later shards augment it anew.
WORD_SHARDS, KOKORO_SHARDS, OPENJTALK_SHARDS = 12, 4, 10


def shard(
    folder: Path,
    number: int,
    words: list[Labelled],
    kokoro: list[Labelled],
    openjtalk: list[Labelled],
) -> list[Example]:
    """About 12 minutes of speech from all three sources. `folder` keeps it."""
    if not (file := folder / f"{number:02}.pt").exists():
        rng = np.random.default_rng(number)
        sentences = (
            kokoro[number % KOKORO_SHARDS :: KOKORO_SHARDS]
            + openjtalk[number % OPENJTALK_SHARDS :: OPENJTALK_SHARDS]
        )
        utterances = [
            *_strung_together(words[number % WORD_SHARDS :: WORD_SHARDS], rng),
            *((augmented(_samples(clip, 0.08), rng), kana) for clip, kana in sentences),
        ]
        clips, labels = zip(*utterances, strict=True)
        folder.mkdir(parents=True, exist_ok=True)
        torch.save(list(zip(encoder_states(clips), labels, strict=True)), file.with_suffix(".new"))
        file.with_suffix(".new").replace(file)
    return [Example(*one) for one in torch.load(file, mmap=True)]


def _samples(file: Path, margin_seconds: float) -> np.ndarray:
    samples = trimmed(read_audio(file).for_analysis(), margin_seconds)
    return samples / np.abs(samples).max()


def _strung_together(
    words: list[Labelled], rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, str]]:
    """From one to seven words at a time, with or without pauses."""
    waiting = [words[index] for index in rng.permutation(len(words))]
    while waiting:
        count = rng.integers(1, 8)
        chosen, waiting = waiting[:count], waiting[count:]
        pauses = (rng.choice([0, 0, 0, 0.05, 0.3], len(chosen)) * ANALYSIS_RATE).astype(int)
        pieces = [
            np.pad(_samples(file, 0.02), (0, pause))
            for (file, _), pause in zip(chosen, pauses, strict=True)
        ]
        yield augmented(np.concatenate(pieces), rng, WORD_TEMPO), "、".join(k for _, k in chosen)
