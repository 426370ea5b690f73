"""Whisper hears the script."""

from dataclasses import replace

from harness.checks.base import Judge, cause, first_failure
from harness.checks.limits import Limits
from harness.model.findings import Finding
from harness.model.measurements import Difference, Hearing, Measurements

_EVIDENCE_SHARE = {"number": 0.5, "other": 1, "near": 1.85}


def check(measured: Measurements, limits: Limits) -> Finding:
    if (hearing := measured.hearing) is None:
        return Finding("fail", f"nothing was said: {cause(measured)}")
    judge = Judge("transcript", limits)
    real = [d for d in hearing.differences if _is_real(d, hearing, limits.transcript.min_evidence)]
    inserted = sum(d.inserted for d in real)
    missing = sum(d.missing for d in real)
    replaced = sum(d.replaced for d in real)
    match = max(0, 1 - (inserted + missing + replaced) / max(1, hearing.sounds + inserted))

    lenient = limits.transcript.min_match_unstretched is not None and not hearing.stretch_marks
    name = "min_match_unstretched" if lenient else "min_match"
    ratio = judge.at_least(name, match, "or more", f"{match:.2f} of the script was heard")
    if inserted <= limits.transcript.max_inserted and inserted and not missing + replaced:
        ratio = replace(ratio, status="pass")  # or the allowance would not hold in a short script
    verdict = first_failure(
        [
            judge.at_most("max_missing", missing, "", f"{_sounds(missing)} missing"),
            judge.at_most("max_inserted", inserted, "", f"{_sounds(inserted)} inserted"),
            judge.at_most("max_replaced", replaced, "", f"{_sounds(replaced)} replaced"),
            ratio,
        ],
        ratio,
    )
    if verdict.status == "pass":
        return verdict
    spans = [d.span for d in real if d.span]
    message = f"{', '.join(map(_described, real))}: {verdict.message}"
    return replace(verdict, message=message, span=(spans[0][0], spans[-1][1]) if spans else None)


def _is_real(difference: Difference, hearing: Hearing, min_evidence: float) -> bool:
    """Whisper often writes a near sound for the right one, and rarely invents or drops syllables.

    So a change of length stands on little evidence, and a change of a consonant needs much.
    What Whisper would prefer unheard, and what it is unsure of, count against the difference.
    """
    d, prior_log_odds = difference, max(0, difference.prior_log_odds)
    growth = (d.inserted - d.missing) * hearing.sound_beats
    size = (d.inserted + d.missing + d.replaced) * hearing.sound_beats
    if not d.script:
        return d.log_odds > (0 if growth >= 2 else min_evidence / 2)
    # Silent letters overstate a change of length, as between "would you" and "we do".
    syllables = 2.5 if d.replaced and not hearing.in_morae else 2
    dropped = size == -growth and size >= (1 if hearing.in_morae and not d.heard else 1.5)
    if abs(growth) >= syllables or size >= 4 or dropped:
        share = 0.15 if growth <= -2 else 0.3 if growth >= 2 else 0.5
        return d.log_odds - prior_log_odds / 4 - d.surprisal >= share * min_evidence
    return (
        d.log_odds - prior_log_odds / 2 - 2 * d.surprisal >= _EVIDENCE_SHARE[d.kind] * min_evidence
    )


def _sounds(count: int) -> str:
    return f"{count} sound{'s' * (count != 1)}"


def _described(difference: Difference) -> str:
    if not difference.script:
        return f'"{difference.heard}" was added'
    if not difference.heard:
        return f'"{difference.script}" was not heard'
    return f'"{difference.script}" was heard as "{difference.heard}"'
