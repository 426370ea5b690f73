"""What a scan shows only over many clips: yield, outliers and flat styles."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from harness.checks import CLIP_CHECKS
from harness.checks.base import Judge
from harness.checks.identity import FEWEST_SENTENCES, PEERS_SPREAD, Peers
from harness.checks.limits import Limits
from harness.checks.statistics import Summary, distance
from harness.config.voices import neutral_among
from harness.corpus.manifest import name_key
from harness.corpus.scanning import Scan, ScannedClip
from harness.model.findings import Finding, Gauge
from harness.model.measurements import Prosody

_LOUDNESS_FACTOR = 6  # median deviations, or four standard ones


@dataclass(frozen=True)
class Outlier:
    clip: ScannedClip
    check: str
    finding: Finding


@dataclass(frozen=True)
class Group:
    """The clips of one voice in one style. Either name is empty if the manifest has none."""

    voice: str
    style: str
    clips: list[ScannedClip]
    outliers: list[Outlier]
    distance: Finding | None  # from neutral, with its gauge

    @property
    def kept(self) -> list[ScannedClip]:
        return [clip for clip in self.clips if clip.status == "pass"]

    @property
    def flat(self) -> bool:
        return self.distance is not None and self.distance.status == "fail"

    @property
    def failed(self) -> Counter[str]:
        return Counter(n for c in self.clips for n in CLIP_CHECKS if c.checks[n].status == "fail")


def survey(scan: Scan) -> list[Group]:
    voices: dict[str, dict[str, list[ScannedClip]]] = {}
    spellings: dict[tuple[str, str], str] = {}

    def name(clip: ScannedClip, column: str) -> str:
        written = clip.row.fields.get(column, "")
        return spellings.setdefault((column, name_key(written)), written)

    for clip in scan.clips:
        voices.setdefault(name(clip, "voice"), {}).setdefault(name(clip, "style"), []).append(clip)
    groups = []
    for voice, styles in voices.items():
        neutral = _sound(styles.get(neutral_name := neutral_among(styles) or "", []))
        for style, clips in styles.items():
            sound = _sound(clips)
            away = None if style == neutral_name else _distance(sound, neutral, scan.limits)
            groups.append(Group(voice, style, clips, list(_outliers(sound, scan.limits)), away))
    return groups


_Sound = list[tuple[ScannedClip, Prosody]]


def _sound(clips: Sequence[ScannedClip]) -> _Sound:
    return [(clip, clip.prosody) for clip in clips if clip.status == "pass" and clip.prosody]


def _outliers(clips: _Sound, limits: Limits) -> Iterator[Outlier]:
    if len(clips) < FEWEST_SENTENCES:
        return
    peers = Peers([prosody for _, prosody in clips])
    levels = np.array([prosody.loudness for _, prosody in clips])
    steps = levels - np.median(levels)
    noise = _LOUDNESS_FACTOR * float(np.median(np.abs(steps)))
    for (clip, prosody), step in zip(clips, steps.tolist(), strict=True):
        message = f"{abs(step):.1f} LU {'above' if step > 0 else 'below'} the style's other clips"
        findings = {
            "loudness": Judge("loudness", limits).at_most(
                "clip_tolerance", abs(step), "LU", message, None, noise, PEERS_SPREAD
            ),
            "identity": peers.check(prosody, limits),
        }
        yield from (Outlier(clip, check, f) for check, f in findings.items() if f.status == "fail")


def _distance(style: _Sound, neutral: _Sound, limits: Limits) -> Finding | None:
    """Clips are paired by sentence where the styles share enough, and otherwise by length."""
    if (count := min(len(style), len(neutral))) < FEWEST_SENTENCES:
        return None
    a, b = ({clip.text: Summary.of([p]) for clip, p in side} for side in (style, neutral))
    if len(a.keys() & b.keys()) < max(FEWEST_SENTENCES, count / 2):
        a, b = (_by_length(side, count) for side in (style, neutral))
    away = round(distance(a, b), 2)
    finding = Judge("style", limits).at_least(
        "min_distance", away, "or more", f"{away:.2f} from neutral"
    )
    return replace(finding, gauge=Gauge(away, finding.limit))


def _by_length(clips: _Sound, count: int) -> dict[str, Summary]:
    ordered = [prosody for _, prosody in sorted(clips, key=lambda pair: len(pair[0].text))]
    return {str(i): Summary.of([ordered[i * len(ordered) // count]]) for i in range(count)}
