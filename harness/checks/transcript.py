"""The `transcript` check."""

from collections.abc import Sequence

from harness.checks.base import Check, Limit, Rule
from harness.checks.judge import Judge
from harness.checks.subjects import MeasuredClip
from harness.model.measurements import Difference, Hearing, Span

_EVIDENCE_SHARE = {"number": 0.15, "other": 1, "near": 1.85}  # of `min_evidence`
_MAX_SURPRISAL = 5  # nats of Whisper's doubt that can count against a difference
_WORD_BEATS = 4  # Whisper may mishear this much of a short script that is well spoken


class Transcript(Check):
    """Whisper hears the script."""

    name = "transcript"
    limits = {
        "min_match": Limit(0.82, highest=1),
        "min_match_unstretched": Limit(None, highest=1, optional=True),
        "max_inserted": Limit(1, whole=True),
        "max_missing": Limit(0, whole=True),
        "max_replaced": Limit(0, whole=True, optional=True),
        "max_numbers": Limit(0, whole=True),
        "max_unclear": Limit(0.45, highest=1),
        "min_evidence": Limit(7.5),
    }
    casual = {"min_match_unstretched": 0.7, "max_missing": 1, "max_replaced": None}
    rules = {
        "number": Rule("max_numbers", second_hearing=True),
        "unclear": Rule("max_unclear", second_hearing=True),
        "missing": Rule("max_missing", second_hearing=True),
        "inserted": Rule("max_inserted", second_hearing=True),
        "replaced": Rule("max_replaced", second_hearing=True),
        "match": Rule("min_match", at_least=True, second_hearing=True),
        "match_unstretched": Rule("min_match_unstretched", at_least=True, second_hearing=True),
    }

    def judge_clip(self, clip: MeasuredClip, judge: Judge) -> None:
        hearing, least = clip.hearing, judge.limit("min_evidence")
        real = [d for d in hearing.differences if _is_real(d, hearing, least)]
        if numbers := [difference for difference in real if difference.kind == "number"]:
            _test(judge, "number", len(numbers), "a number, sign or unit differs", numbers)
        for kind in ("missing", "inserted", "replaced"):
            some = [difference for difference in real if getattr(difference, kind)]
            count = sum(getattr(difference, kind) for difference in some)
            _test(judge, kind, count, f"{_sounds(count)} {kind}", some)
        # Insertions alone are left to their own limit, or it would not hold in a short script.
        if any(d.missing or d.replaced for d in real) or judge.violations:
            lenient = judge.optional_limit("min_match_unstretched") is not None
            rule = "match_unstretched" if lenient and not hearing.stretch_marks else "match"
            match = _match(hearing, real)
            _test(judge, rule, match, f"{match:.2f} of the script was heard", real)
        # Whisper is unsure of every word of mumbled speech, so its doubt cannot excuse them all.
        if len(real) < len(hearing.differences) and _exceeds_a_word(hearing):
            share = 1 - _match(hearing, hearing.differences)
            outcome = f"{share:.2f} of the script could not be made out"
            _test(judge, "unclear", share, outcome, hearing.differences)

        counted = {words for violation in judge.violations for words in violation.words}
        for d in hearing.differences:
            if (d.script, d.heard) not in counted:
                why = "that is within the limits" if d in real else "Whisper is not sure of that"
                judge.remark(f"forgiven: {_described(d)}; {why}", d.span, [(d.script, d.heard)])
        match = _match(hearing, hearing.differences)
        rest = ", and the rest is forgiven" if hearing.differences else ""
        judge.summarise(f"{match:.2f} of the script was heard{rest}", round(match, 3))


def _test(
    judge: Judge, rule: str, value: float, outcome: str, differences: Sequence[Difference]
) -> None:
    """Describes only the differences that no earlier violation has described."""
    told = {words for violation in judge.violations for words in violation.words}
    new = ", ".join(_described(d) for d in differences if (d.script, d.heard) not in told)
    spans = [difference.span for difference in differences if difference.span]
    span: Span | None = (spans[0][0], spans[-1][1]) if spans else None
    words = [(difference.script, difference.heard) for difference in differences]
    judge.test(rule, value, f"{new}: {outcome}" if new else outcome, span, words=words)


def _match(hearing: Hearing, differences: Sequence[Difference]) -> float:
    """The share of the sounds that these differences leave as the script has them."""
    inserted = sum(d.inserted for d in differences)
    wrong = inserted + sum(d.missing + d.replaced for d in differences)
    return max(0, 1 - wrong / max(1, hearing.sounds + inserted))


def _exceeds_a_word(hearing: Hearing) -> bool:
    """Whether the differences together are too long to be one short word that Whisper misheard."""
    lost = sum(d.missing + d.replaced for d in hearing.differences) * hearing.sound_beats
    added = sum(d.inserted for d in hearing.differences) * hearing.sound_beats
    return lost >= _WORD_BEATS or lost + added > _WORD_BEATS


def _is_real(difference: Difference, hearing: Hearing, min_evidence: float) -> bool:
    """Whisper often writes a near sound for the right one, and rarely invents or drops syllables.

    So a change of length stands on little evidence, and a change of a consonant needs much.
    What Whisper would prefer unheard, and what it is unsure of, count against the difference,
    unless it is a number: Whisper hardly ever prefers another one to one that is well spoken.
    """
    d, prior_log_odds = difference, max(0, difference.prior_log_odds)
    if d.kind == "number":
        return d.log_odds >= _EVIDENCE_SHARE[d.kind] * min_evidence
    surprisal = min(d.surprisal, _MAX_SURPRISAL)
    growth = (d.inserted - d.missing) * hearing.sound_beats
    size = (d.inserted + d.missing + d.replaced) * hearing.sound_beats
    if not d.script:
        return d.log_odds > (0 if growth >= 2 else min_evidence / 2)
    # Silent letters overstate a change of length, as between "would you" and "we do".
    syllables = 2.5 if d.replaced and not hearing.in_morae else 2
    dropped = size == -growth and size >= (1 if hearing.in_morae and not d.heard else 1.5)
    if abs(growth) >= syllables or size >= 4 or dropped:
        share = 0.15 if growth <= -2 else 0.3 if growth >= 2 else 0.5
        return d.log_odds - prior_log_odds / 4 - surprisal >= share * min_evidence
    return d.log_odds - prior_log_odds / 2 - 2 * surprisal >= _EVIDENCE_SHARE[d.kind] * min_evidence


def _sounds(count: int) -> str:
    return f"{count} sound{'s' * (count != 1)}"


def _described(difference: Difference) -> str:
    if not difference.script:
        return f'"{difference.heard}" was added'
    if not difference.heard:
        return f'"{difference.script}" was not heard'
    return f'"{difference.script}" was heard as "{difference.heard}"'
