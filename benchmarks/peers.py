"""Other ways to judge a clip. Each is given our transcript, so only the judging differs."""

import tempfile
import unicodedata
from difflib import SequenceMatcher
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from harness.measure.acoustics.frames import runs


def simple_rules_fail(item, heard):
    """The rules that teams write first: a last block after a gap, and a match of spellings."""
    return (
        _last_block(item.audio)
        or SequenceMatcher(None, _folded(item.script.text), _folded(heard)).ratio() < 0.82
    )


def _folded(text):
    kept = filter(str.isalnum, unicodedata.normalize("NFKC", text).lower().replace("ー", ""))
    return "".join(chr(ord(c) - 0x60) if "ァ" <= c <= "ヶ" else c for c in kept)


def _last_block(audio):
    hop = audio.rate // 100
    starts = range(0, len(audio.samples) - 2 * hop, hop)
    rms = np.array([np.sqrt(np.mean(audio.samples[i : i + 2 * hop] ** 2)) for i in starts])
    blocks = [(a, b) for a, b in runs(rms > max(0.06 * rms.max(), 0.004)) if b - a >= 3]
    return (
        len(blocks) > 1
        and blocks[-1][1] - blocks[-1][0] >= 6
        and blocks[-1][0] - blocks[-2][1] >= 25
    )


def ttsproof_fails(item, heard):
    import ttsproof

    with tempfile.TemporaryDirectory() as folder:
        item.audio.write(path := Path(folder, "clip.wav"))
        asr = SimpleNamespace(transcribe=lambda *_: heard)
        row = ttsproof.qa_sample(item.script.text, path, language=item.script.language, asr=asr)
    return row["verdict"] != "pass"
