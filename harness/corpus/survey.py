"""Finds what a scan shows only over many clips: yield, outliers and flat styles."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.checks.norms import FEWEST_PEERS, PeerNorm
from harness.checks.registry import all_checks
from harness.checks.running import judge_style, outlying
from harness.checks.statistics import Summary, distance
from harness.checks.subjects import Contrast, MeasuredStyle
from harness.config.voices import neutral_among
from harness.corpus.names import name_key
from harness.corpus.scanning import Scan, ScannedClip
from harness.model.findings import Finding


@dataclass(frozen=True)
class Outlier:
    clip: ScannedClip
    check: str
    finding: Finding


@dataclass(frozen=True)
class StyleSurvey:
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
        return Counter(
            n for clip in self.clips for n, f in clip.checks.items() if f.status == "fail"
        )


def survey(scan: Scan) -> list[StyleSurvey]:
    voices: dict[str, dict[str, list[ScannedClip]]] = {}
    spellings: dict[tuple[str, str], str] = {}

    def name(clip: ScannedClip, column: str) -> str:
        written = clip.row.fields.get(column, "")
        return spellings.setdefault((column, name_key(written)), written)

    for clip in scan.clips:
        voices.setdefault(name(clip, "voice"), {}).setdefault(name(clip, "style"), []).append(clip)
    surveys = []
    for voice, styles in voices.items():
        neutral = neutral_among(styles) or ""
        plain = _passing(styles.get(neutral, []))
        for style, clips in styles.items():
            passing = _passing(clips)
            away = None if style == neutral else _distance(style, passing, neutral, plain)
            surveys.append(StyleSurvey(voice, style, clips, list(_outliers(passing)), away))
    return surveys


_Passing = list[tuple[ScannedClip, Summary]]


def _passing(clips: Sequence[ScannedClip]) -> _Passing:
    return [(clip, s) for clip in clips if clip.status == "pass" and (s := clip.judged.summary)]


def _outliers(clips: _Passing) -> Iterator[Outlier]:
    if len(clips) >= FEWEST_PEERS:
        peers = PeerNorm([summary for _, summary in clips])
        for clip, _ in clips:
            assert clip.judged.measured
            found = outlying(clip.judged.measured, peers, clip.judged.limits)
            yield from (Outlier(clip, check, finding) for check, finding in found.items())


def _distance(name: str, style: _Passing, neutral_name: str, neutral: _Passing) -> Finding | None:
    """Clips are paired by sentence where the styles share enough, and otherwise by length."""
    if (count := min(len(style), len(neutral))) < FEWEST_PEERS:
        return None
    a, b = ({clip.text: summary for clip, summary in side} for side in (style, neutral))
    if len(a.keys() & b.keys()) < max(FEWEST_PEERS, count / 2):
        a, b = (_by_length(side, count) for side in (style, neutral))
    contrast = Contrast(neutral_name or "neutral", b, distance(a, b), embedded=False)
    limits = style[0][0].judged.limits
    return judge_style(all_checks()["style"], MeasuredStyle(name, a, contrast), limits)


def _by_length(clips: _Passing, count: int) -> dict[str, Summary]:
    ordered = [summary for _, summary in sorted(clips, key=lambda pair: len(pair[0].text))]
    return {str(i): ordered[i * len(ordered) // count] for i in range(count)}
