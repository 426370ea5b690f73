"""Rejects the takes of a build that sound unlike their speaker or their style."""

from collections.abc import Iterable, Sequence

from harness.checks.judge import finding_of
from harness.checks.norms import FEWEST_PEERS, PeerNorm
from harness.checks.running import outlying
from harness.corpus.candidates import Candidate, Pool
from harness.model.findings import Finding, failures

_FEWEST_TO_OUTVOTE = 3  # takes of one sentence, so that their median is not an outlier's own
_PITCH_RULE = "identity.clip_pitch"
_Findings = dict[str, Finding]  # by check


def reject_among_lines(pools: Sequence[Pool], style: Sequence[Pool], voice: Sequence[Pool]) -> None:
    """Judges the takes of `pools`. `style` and `voice` hold all the pools so far, anchors too.

    A large style is its own norm. In a small one a take would weigh on its own norm, so its speaker
    is compared with other sentences only.
    """
    if sum(bool(pool.passing) for pool in style) > FEWEST_PEERS:  # one of them is the anchor
        peers = _peers(style, "the style's other takes")
        _reject((take, _outlying(take, peers)) for pool in pools for take in pool.passing)
        return
    verdicts = []
    for pool in pools:
        in_style = _peers((p for p in style if p is not pool), "the style's other sentences")
        in_voice = _peers((p for p in voice if p is not pool), "the voice's other takes")
        for take in pool.passing:
            found = _speaker(take, in_style)
            # A few sentences say little about timbre, so there the whole voice has to agree.
            only_timbre = found == _without_pitch(found)
            if not only_timbre or _without_pitch(_speaker(take, in_voice)):
                verdicts.append((take, found))
    _reject(verdicts)
    _reject_among_own_takes(pools)


def reject_among_anchors(pools: Sequence[Pool], anchors: Sequence[Pool]) -> None:
    """Judges the takes of `pools`, which are some of the voice's `anchors`.

    A style may differ from the others by design, in timbre too, and a whisper does. So a timbre
    far from the other styles' anchors only counts against takes that are too few to show a design.
    """
    _reject_among_own_takes(pools)
    verdicts = []
    for pool in pools:
        if not _shows_a_design(pool, pool.passing):
            others = _peers((p for p in anchors if p is not pool), "the other styles' anchors")
            verdicts += [(take, _without_pitch(_speaker(take, others))) for take in pool.passing]
    _reject(verdicts)
    for pool in pools:
        sound = [t for t in pool.candidates if t.judged and t.judged.status == "pass"]
        if not pool.passing and _shows_a_design(pool, sound):  # over several rounds of drawing
            _reject((take, {}) for take in sound)
            _reject_among_own_takes([pool])


def _shows_a_design(pool: Pool, takes: Sequence[Candidate]) -> bool:
    """An engine that repeats itself leaves nothing to chance, so its one take is enough."""
    return pool.repeats or _distinct(takes) >= _FEWEST_TO_OUTVOTE


def _reject_among_own_takes(pools: Sequence[Pool]) -> None:
    for pool in pools:
        if _distinct(pool.passing) >= _FEWEST_TO_OUTVOTE:
            peers = _peers([pool], "the sentence's other takes")
            _reject((take, _outlying(take, peers)) for take in pool.passing)


def _distinct(takes: Sequence[Candidate]) -> int:
    return len({take.digest for take in takes})


def _peers(pools: Iterable[Pool], name: str) -> PeerNorm | None:
    passing = [summary for pool in pools for take in pool.passing if (summary := take.summary)]
    return PeerNorm(passing, name) if passing else None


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


def _reject(verdicts: Iterable[tuple[Candidate, _Findings]]) -> None:
    """Gives each take its findings as the reason against it. A take with none passes."""
    for take, findings in verdicts:
        take.reason = failures(findings)
