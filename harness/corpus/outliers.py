"""Rejects the takes of a build that sound unlike their speaker or their style."""

import math
from collections.abc import Iterable, Sequence

from harness.checks.judge import finding_of
from harness.checks.norms import FEWEST_PEERS, PeerNorm
from harness.checks.running import outlying
from harness.corpus.candidates import Candidate, Pool
from harness.model.findings import Finding, failures

_FEWEST_TO_AGREE = 3  # different takes of one sentence, so that their median is no outlier's own
# Two single takes lie this much farther apart than a take lies from its speaker's centre.
_BETWEEN_SINGLE_TAKES = math.sqrt(2)
_PITCH_RULE = "identity.clip_pitch"
_Findings = dict[str, Finding]  # by check
_Compared = list[tuple[Candidate, _Findings]]


def reject_among_lines(pools: Sequence[Pool], style: Sequence[Pool], voice: Sequence[Pool]) -> None:
    """Judges the takes of `pools`. `style` and `voice` hold every pool, with the anchors first.

    A large style is its own norm. In a small one a take would weigh on its own norm, so its speaker
    is compared with other sentences only.
    """
    if sum(bool(pool.passing) for pool in style) > FEWEST_PEERS:  # one of them is the anchor
        peers = _norm(_passing(style), "the style's other takes")
        for take in _passing(pools):
            take.reason = failures(_outlying(take, peers))
        return

    for pool, (compared, excusable) in [(p, _compare_line(p, style, voice)) for p in pools]:
        _settle(pool, compared, by_design=pool.repeats and excusable)


def _compare_line(
    pool: Pool, style: Sequence[Pool], voice: Sequence[Pool]
) -> tuple[_Compared, bool]:
    """Returns each take's findings, and whether the line's own words could explain them all.

    A few sentences say little about timbre, so it must be far from the whole voice as well,
    unless the anchor shows that the style itself is.
    """
    in_style = _norm(_passing(style, but=pool), "the style's other sentences")
    in_voice = _norm(_passing(voice, but=pool), "the voice's other takes")
    compared: _Compared = []
    excusable = True
    for take in _sound(pool):
        found = _speaker(take, in_style)
        far = _without_pitch(found if style[0].doubt else _speaker(take, in_voice))
        only_timbre = found == _without_pitch(found)
        compared.append((take, {} if only_timbre and not far else found))
        limit = take.judged.limits.values["identity"]["max_clip_distance"] if take.judged else 0
        distances = (finding.value or 0 for finding in far.values())
        excusable &= only_timbre and max(distances, default=0) <= _BETWEEN_SINGLE_TAKES * limit
    return compared, excusable


def reject_among_anchors(pools: Sequence[Pool], anchors: Sequence[Pool]) -> None:
    """Judges the takes of `pools`, which are some of the voice's `anchors`.

    Styles differ in pitch and loudness by design, so only timbre is compared between them. The one
    take of an engine that repeats itself is what its style sounds like.
    """

    def compare(pool: Pool) -> _Compared:
        others = _norm(_passing(anchors, but=pool), "the other styles' anchors")
        return [(take, _without_pitch(_speaker(take, others))) for take in _sound(pool)]

    for pool, compared in [(pool, compare(pool)) for pool in pools]:
        _settle(pool, compared, by_design=pool.repeats)


def _settle(pool: Pool, compared: _Compared, by_design: bool) -> None:
    """Decides on a sentence's takes, given how each one compares with other sentences or styles.

    Words and emotion move timbre as far as another speaker does. A take that is far therefore still
    passes if it resembles one that is near, or if there is none and enough takes agree with it.
    """
    near = _norm([take for take, found in compared if not found], "the sentence's other takes")
    agreed = not near and (by_design or _can_agree(_sound(pool)))
    pool.doubt = failures(compared[0][1]) if agreed and compared else None
    for take, found in compared:
        excused = agreed or (near and not _speaker(take, near))
        take.reason = None if excused else failures(found)
    if _can_agree(pool.passing):
        own = _norm(pool.passing, "the sentence's other takes")
        for take in pool.passing:
            take.reason = failures(_outlying(take, own))


def _sound(pool: Pool) -> list[Candidate]:
    """Returns the takes that pass every check on their own, from all rounds of drawing."""
    return [take for take in pool.candidates if take.judged and take.judged.status == "pass"]


def _passing(pools: Iterable[Pool], but: Pool | None = None) -> list[Candidate]:
    return [take for pool in pools if pool is not but for take in pool.passing]


def _can_agree(takes: Sequence[Candidate]) -> bool:
    return len({take.digest for take in takes}) >= _FEWEST_TO_AGREE


def _norm(takes: Sequence[Candidate], name: str) -> PeerNorm | None:
    summaries = [summary for take in takes if (summary := take.summary)]
    return PeerNorm(summaries, name) if summaries else None


def _outlying(take: Candidate, peers: PeerNorm | None) -> _Findings:
    assert take.judged
    assert take.judged.measured
    return outlying(take.judged.measured, peers, take.judged.limits) if peers else {}


def _speaker(take: Candidate, peers: PeerNorm | None) -> _Findings:
    return {check: found for check, found in _outlying(take, peers).items() if check == "identity"}


def _without_pitch(findings: _Findings) -> _Findings:
    kept = {}
    for check, found in findings.items():
        others = [violation for violation in found.violations if violation.rule != _PITCH_RULE]
        if len(others) == len(found.violations):
            kept[check] = found
        elif others:
            kept[check] = finding_of(others)
    return kept
