"""Finds the stretches in which a transcript sounds different from its script."""

from dataclasses import dataclass
from itertools import accumulate, pairwise, product

from rapidfuzz.distance import Levenshtein

from harness.measure.text.base import Language, Word


@dataclass(frozen=True)
class Mismatch:
    """Whole words of the script and of the transcript that sound different."""

    script: str
    heard: str
    before: str  # the transcript around it
    after: str
    restored: str  # the transcript with the script's own text here and in the words on each side
    inserted: int
    missing: int
    replaced: int


def mismatches(rules: Language, written: str, spoken: str, heard: str) -> list[Mismatch]:
    """Compares `heard` with `spoken`, which is the script `written` with its readings put in."""
    if not rules.readings(spoken).isdisjoint(rules.readings(heard)):
        return []
    wanted, got = rules.words(spoken), rules.words(heard)
    found = []
    for (a, b), (wide_a, wide_b) in _regions(wanted, got):
        script, said = _text(wanted[a]), _text(got[b])
        closest = plain = _sounds(wanted[a]), _sounds(got[b])
        if all(plain):
            if said.strip() in written and said.strip() not in spoken:
                continue  # Whisper wrote the very word whose reading the user gave
            pairs = product(rules.readings(script) - {""}, rules.readings(said) - {""})
            closest = min([plain, *sorted(pairs)], key=lambda pair: Levenshtein.distance(*pair))
            if 0 < Levenshtein.distance(*closest) == len(closest[1]) - len(closest[0]):
                closest = plain  # a far-fetched reading must not turn a wrong word into a slip
        if edits := [edit.tag for edit in Levenshtein.editops(*closest)]:
            counts = map(edits.count, ("insert", "delete", "replace"))
            before, after = _text(got[: b.start]), _text(got[b.stop :])
            restored = _text([*got[: wide_b.start], *wanted[wide_a], *got[wide_b.stop :]])
            found.append(Mismatch(script, said, before, after, restored, *counts))
    return found


def divide(rules: Language, script: str, transcripts: list[str]) -> list[str]:
    """Cuts a script into the parts that were heard in consecutive pieces of one clip."""
    words = rules.words(script)
    pieces = [_sounds(rules.words(transcript)) for transcript in transcripts]
    matches = Levenshtein.opcodes(_sounds(words), "".join(pieces))
    ends, cuts = _boundaries(words), [0]
    for heard_end in accumulate(map(len, pieces[:-1])):
        at = max((m for m in matches if m.dest_start <= heard_end), key=lambda m: m.src_start)
        position = min(at.src_start + heard_end - at.dest_start, at.src_end)
        cuts.append(min(range(cuts[-1], len(ends)), key=lambda i: (abs(ends[i] - position), -i)))
    return [_text(words[a:b]) for a, b in zip(cuts, [*cuts[1:], len(words)], strict=True)]


def _text(words: list[Word]) -> str:
    return "".join(word.text for word in words)


def _sounds(words: list[Word]) -> str:
    return "".join(word.sounds for word in words)


def _boundaries(words: list[Word]) -> list[int]:
    return [0, *accumulate(len(word.sounds) for word in words)]


_Cut = tuple[int, int]  # a word's index in the script and in the transcript
_Region = tuple[slice, slice]


def _regions(wanted: list[Word], got: list[Word]) -> list[tuple[_Region, _Region]]:
    """What lies between the runs of whole words that sound alike, and that with its neighbours."""
    a_word = {end: index for index, end in enumerate(_boundaries(wanted))}
    b_word = {end: index for index, end in enumerate(_boundaries(got))}
    runs: list[list[_Cut]] = [[(0, 0)] * 2]
    for match in Levenshtein.opcodes(_sounds(wanted), _sounds(got)).as_matching_blocks():
        shared = [
            (a_word[match.a + i], b_word[match.b + i])
            for i in range(match.size + 1)
            if match.a + i in a_word and match.b + i in b_word
        ]
        if len(shared) > 1:
            runs.append(shared)
    runs.append([(len(wanted), len(got))] * 2)
    regions = [(_between(x[-1], y[0]), _between(x[-2], y[1])) for x, y in pairwise(runs)]
    return [((a, b), wide) for (a, b), wide in regions if _sounds(wanted[a]) != _sounds(got[b])]


def _between(start: _Cut, end: _Cut) -> _Region:
    return slice(start[0], end[0]), slice(start[1], end[1])
