"""Decides where each player finds its audio, and draws the waveforms.

The gate's audio is in the page's folder already. A scan's and a comparison's is copied there, so
that the folder can travel. A corpus may be many gigabytes, so the copies have a budget, and the
clips beyond it play from where they are.
"""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

import numpy as np

from harness.audio import Audio, read_audio
from harness.reports.html.geometry import waveform_outline
from harness.reports.html.page import Clip, Page
from harness.support.errors import ClipError
from harness.support.files import write_atomically

COPIES = f"clips/copy-{'[0-9a-f]' * 16}.wav"  # a glob pattern, under the page's folder
MAX_COPIED_BYTES = 200 * 2**20
MAX_WAVEFORMS = 1000
HEALTHY_COPIES_A_STYLE = 10


@dataclass(frozen=True)
class Waveform:
    seconds: float
    outline: str


@dataclass(frozen=True)
class Source:
    url: str
    waveform: Waveform | None = None


@dataclass(frozen=True)
class _Use:
    """One place where a page plays a file."""

    path: Path
    rank: int  # among the entries of its group and style
    healthy: bool


def prepare_sources(page: Page, folder: Path) -> dict[Path, Source | None]:
    """Writes the copies. A file that is missing, unreadable or empty has no source."""
    sources: dict[Path, Source | None] = {}
    copied_bytes = waveforms = 0
    for use in _uses_by_importance(page):
        wanted = not use.healthy or use.rank < HEALTHY_COPIES_A_STYLE
        copy = page.kind != "gate" and wanted and copied_bytes < MAX_COPIED_BYTES
        draw = not use.healthy and waveforms < MAX_WAVEFORMS
        known = sources.get(use.path)
        if known and (known.waveform or not draw):
            continue
        if not (copy or draw):
            sources[use.path] = Source(_url(use.path, folder)) if use.path.is_file() else None
        elif audio := _read(use.path):
            played = use.path
            if copy and not known:
                played = _copy(audio, use.path, folder)
                copied_bytes += played.stat().st_size
            waveform = Waveform(audio.seconds, waveform_outline(audio.samples)) if draw else None
            waveforms += draw
            sources[use.path] = Source(known.url if known else _url(played, folder), waveform)
        else:
            sources[use.path] = None
    return sources


def longest_waveform(clips: Iterable[Clip], sources: Mapping[Path, Source | None]) -> float:
    """Returns its length in seconds, or 0 if none of the clips is drawn."""
    found = (sources.get(clip.path) for clip in clips if clip.path)
    return max((s.waveform.seconds for s in found if s and s.waveform), default=0)


def _uses_by_importance(page: Page) -> list[_Use]:
    """The first entry behind each cell of the grid comes first, and other healthy ones last."""
    uses = []
    for group in page.groups:
        ranks: Counter[str | None] = Counter()
        for entry in group.entries:
            paths = (clip.path for clip in entry.clips if clip.path)
            uses += [_Use(path, ranks[entry.style], group.healthy) for path in paths]
            ranks[entry.style] += 1
    return sorted(uses, key=lambda use: (use.rank > 0, use.healthy, use.rank))


def _read(path: Path) -> Audio | None:
    try:
        audio = read_audio(path)
    except ClipError:
        return None
    return audio if audio.seconds else None


def _copy(audio: Audio, original: Path, folder: Path) -> Path:
    """Writes 16-bit WAV, which every browser plays whatever the original's format was."""
    digest = hashlib.sha256(os.fsencode(os.path.abspath(original))).hexdigest()[:16]
    path = folder / "clips" / f"copy-{digest}.wav"
    playable = replace(audio, samples=np.nan_to_num(audio.samples).clip(-1, 1))
    write_atomically(path, playable.wav("PCM_16"))
    return path


def _url(path: Path, folder: Path) -> str:
    """The address is relative to the page, unless Windows has the two on different drives."""
    path, folder = path.absolute(), folder.absolute()
    if path.drive != folder.drive:
        return path.as_uri()
    return quote(os.fsencode(os.path.relpath(path, folder).replace(os.sep, "/")))
