"""The `pronunciation` check."""

from harness.checks.base import Check, Limit, Rule
from harness.checks.judge import Judge, seconds
from harness.checks.subjects import MeasuredClip, NotMeasuredError
from harness.model.measurements import Misreading

# The evidence is calibrated so that these two mean what docs/pronunciation.md says.
FAILING_EVIDENCE = 5.0
NOTABLE_EVIDENCE = 3.5


class Pronunciation(Check):
    """Each word is spoken with one of its readings."""

    name = "pronunciation"
    languages = frozenset({"ja"})
    limits = {
        "max_evidence": Limit(FAILING_EVIDENCE),
        "remark_evidence": Limit(NOTABLE_EVIDENCE),
    }
    rules = {"misread": Rule("max_evidence")}

    def judge_clip(self, clip: MeasuredClip, judge: Judge) -> None:
        if (pronunciation := clip.hearing.pronunciation) is None:
            raise NotMeasuredError("not measured: the script does not fit into the audio")
        for found in pronunciation.misreadings:
            words = [(found.word, found.heard)]
            if found.evidence > judge.limit("max_evidence"):
                message = f"{_described(found)}, with evidence {found.evidence:.1f}"
                judge.test("misread", found.evidence, message, found.span, words=words)
            elif found.evidence >= judge.limit("remark_evidence"):
                judge.remark(f"worth a listen: {_described(found)}", found.span, words)
        summary = "no word was clearly misread"
        if pronunciation.unknown:
            summary += f"; not judged, for want of a reading: {', '.join(pronunciation.unknown)}"
        strongest = max((found.evidence for found in pronunciation.misreadings), default=0)
        judge.summarise(summary, strongest)


def _described(found: Misreading) -> str:
    said = f"was said {found.heard}" if found.heard else "was not said"
    return f'"{found.word}" ({found.expected}) {said} at {seconds(found.span)}'
