"""Finds, in a script and its transcript, the words that statements speak of."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from harness.model.findings import Words
from harness.reports.html.statements import Statement, Tone

MarkedText = list[tuple[str, Tone]]  # consecutive pieces, of which the unmarked are "plain"
_CONTEXT_CHARACTERS = 20  # on each side of an occurrence, by which it is told from the others


def marked(
    script: str, heard: str, statements: Sequence[Statement]
) -> tuple[MarkedText, MarkedText]:
    """Marks nothing that the statements do not name, so a mere change of spelling stays plain."""
    faults: Counter[Words] = Counter()
    remarks: Counter[Words] = Counter()
    for statement in statements:
        if statement.tone == "remark":
            remarks.update(statement.words)
        else:
            faults |= Counter(statement.words)  # several rules may count the same difference
    named: list[tuple[Words, Tone]] = [(words, "fault") for words in faults.elements()]
    named += [(words, "remark") for words in remarks.elements()]
    mirrored = [((instead, words), tone) for (words, instead), tone in named]
    return _marked_side(script, heard, named), _marked_side(heard, script, mirrored)


def _marked_side(text: str, other: str, named: Sequence[tuple[Words, Tone]]) -> MarkedText:
    """Each pair holds some words of `text`, and what `other` has in their place.

    Of several occurrences, the one meant is that whose replacement brings the texts closest.
    """
    if not named:
        return [(text, "plain")]
    tones: list[Tone] = ["plain"] * len(text)
    aligned = _alignment(text, other)

    def gain(match: re.Match[str], instead: str) -> int:
        start = max(0, match.start() - _CONTEXT_CHARACTERS)
        end = min(len(text), match.end() + _CONTEXT_CHARACTERS)
        target = other[aligned[start] : aligned[end]]
        replaced = text[start : match.start()] + instead + text[match.end() : end]
        return Levenshtein.distance(text[start:end], target) - Levenshtein.distance(
            replaced, target
        )

    for (words, instead), tone in named:
        free = [m for m in _occurrences(words, text) if {*tones[m.start() : m.end()]} == {"plain"}]
        if free:
            start, end = max(free, key=lambda match: gain(match, instead)).span()
            tones[start:end] = [tone] * (end - start)
    runs = groupby(zip(text, tones, strict=True), lambda pair: pair[1])
    return [("".join(character for character, _ in run), tone) for tone, run in runs]


def _occurrences(words: str, text: str) -> list[re.Match[str]]:
    """In Latin letters only whole words count, so "a" is not found in "an"."""
    boundary = "(?:(?<![a-z])|(?![a-z]))"
    pattern = f"{boundary}{re.escape(words)}{boundary}"
    return list(re.finditer(pattern, text, re.IGNORECASE)) if words else []


def _alignment(text: str, other: str) -> list[int]:
    """Gives the position in `other` of each position in `text`, including its end."""
    positions = [
        min(block.dest_start + offset, block.dest_end)
        for block in Levenshtein.opcodes(text, other)
        for offset in range(block.src_end - block.src_start)
    ]
    return [0, *positions[1:], len(other)]
