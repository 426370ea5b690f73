"""Finds the stretches in which a transcript sounds different from its script."""

import re
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise, product
from operator import itemgetter

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from harness.measure.text.base import Language, Word, bare, sounds_of, text_of

# Unrelated texts share short words by chance, and each stretch between those would be put to
# Whisper. So texts that match in many places, and in a small share of their sounds, differ as one.
_MAX_CHANCE_RUNS = 3
_RELATED_SHARE = 0.3
_MAX_PARTS = 5  # into which one differing stretch is split
_DIGIT_STRING = 7  # digits, as in the shortest telephone numbers
_LONGEST_REREAD = 200  # sounds; other readings of a longer stretch would not explain it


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


_Cut = tuple[int, int]  # a word's index in the script and in the transcript
_Region = tuple[slice, slice]  # some words of the script, and some of the transcript
_Placed = tuple[slice, Mismatch]  # with its words in the transcript


def mismatches(rules: Language, written: str, spoken: str, heard: str) -> list[Mismatch]:
    """Compares `heard` with `spoken`, which is the script `written` with its readings put in."""
    wanted, got = rules.words(spoken), rules.words(heard)
    found = _compare(rules, wanted, got)
    if written != spoken:
        found = _with_written_script(rules, rules.words(written), spoken, got, found)
    return [mismatch for _, mismatch in found]


def _compare(rules: Language, wanted: list[Word], got: list[Word]) -> list[_Placed]:
    regions = _regions(wanted, got)
    contradicted = [rules.contradicts(wanted[a], got[b]) for (a, b), _ in regions]
    if not regions or (not any(contradicted) and _may_sound_alike(rules, wanted, got)):
        return []
    found = []
    for (region, (wide_a, wide_b)), contradiction in zip(regions, contradicted, strict=True):
        if not contradiction and (
            not _edits(rules, wanted[region[0]], got[region[1]])
            or _may_sound_alike(rules, wanted[wide_a], got[wide_b])
        ):
            continue
        restored = text_of([*got[: wide_b.start], *wanted[wide_a], *got[wide_b.stop :]])
        for a, b in _split_at_quantities(wanted, got, region):
            if edits := _edits(rules, wanted[a], got[b]):
                texts = map(text_of, (wanted[a], got[b], got[: b.start], got[b.stop :]))
                script, heard, before, after = texts
                counts = map(edits.count, ("insert", "delete", "replace"))
                mismatch = Mismatch(script, heard, before, after, restored, *counts)
                found.append((b, _narrowed_to_digits(mismatch)))
    return found


def _split_at_quantities(wanted: list[Word], got: list[Word], region: _Region) -> list[_Region]:
    """Pairs off quantities and other words, if the two sides have them in the same order.

    Whisper's doubt about a word must not excuse a wrong number next to it.
    """
    kinds, places = [], []
    for words, part in zip((wanted, got), region, strict=True):
        sounded = [(i, w.quantity) for i, w in enumerate(words[part], part.start) if w.sounds]
        runs = [(kind, next(run)[0]) for kind, run in groupby(sounded, itemgetter(1))]
        cuts = [part.start, *(start for _, start in runs[1:]), part.stop]
        kinds.append([kind for kind, _ in runs])
        places.append([slice(*cut) for cut in pairwise(cuts)])
    if kinds[0] != kinds[1] or len(kinds[0]) > _MAX_PARTS:
        return [region]
    return list(zip(*places, strict=True))


def _narrowed_to_digits(mismatch: Mismatch) -> Mismatch:
    """Of a long string of digits, keeps only those that differ.

    Whisper groups such digits at will, and its score for a grouping would drown that for a digit.
    """
    texts = mismatch.script, mismatch.heard
    script, heard = (re.sub(r"\D", "", text) for text in texts)
    in_digits = all(re.fullmatch(r"[\d\s()-]+\W*", text) for text in texts)
    if not in_digits or script == heard or min(len(script), len(heard)) < _DIGIT_STRING:
        return mismatch
    lead = Prefix.similarity(script, heard)
    tail = Postfix.similarity(script[lead:], heard[lead:])
    places = [digit.start() for digit in re.finditer(r"\d", mismatch.heard)]
    differing = places[lead : len(places) - tail]
    start = differing[0] if differing else places[lead - 1] + 1 if lead else places[0]
    stop = differing[-1] + 1 if differing else start
    narrow = replace(
        mismatch,
        script=script[lead : len(script) - tail],
        heard=mismatch.heard[start:stop],
        before=mismatch.before + mismatch.heard[:start],
        after=mismatch.heard[stop:] + mismatch.after,
    )
    return replace(narrow, restored=narrow.before + narrow.script + narrow.after)


def _may_sound_alike(rules: Language, wanted: list[Word], got: list[Word]) -> bool:
    heard = rules.readings(text_of(got), transcript=True)
    return not rules.readings(text_of(wanted)).isdisjoint(heard)


def _edits(rules: Language, wanted: list[Word], got: list[Word]) -> list[str]:
    """The kind of each edit between the closest readings of the two."""
    closest = plain = sounds_of(wanted), sounds_of(got)
    if all(plain) and max(map(len, plain)) <= _LONGEST_REREAD:
        scripts = sorted(rules.readings(text_of(wanted)) - {""})
        heards = sorted(rules.readings(text_of(got), transcript=True) - {""})
        pairs = [plain, *product(scripts, heards)]
        closest = min(pairs, key=lambda pair: Levenshtein.distance(*pair))
        if 0 < Levenshtein.distance(*closest) == len(closest[1]) - len(closest[0]):
            closest = plain  # a far-fetched reading must not turn a wrong word into a slip
    edits = [edit.tag for edit in Levenshtein.editops(*closest)]
    return edits or ["replace"] * rules.contradicts(wanted, got)


def _with_written_script(
    rules: Language, written: list[Word], spoken: str, got: list[Word], found: list[_Placed]
) -> list[_Placed]:
    """Corrects what was found against a reading by what the written script shows.

    Whisper may write the very word whose reading the user gave, which is right if it stands where
    the script has it. And a reading in kana does not show that a word is a number.
    """
    copied = _copied_words(written, got)
    found = [
        (b, mismatch)
        for b, mismatch in found
        if not (mismatch.script and mismatch.heard and all(copied[b]))
        or mismatch.heard.strip() in spoken
    ]
    if not any(word.quantity for word in written):
        return found
    against_written = _compare(rules, written, got)
    for number in against_written:
        script, heard = number[1].script, number[1].heard
        touched = [one for one in found if _touch(one, number)]
        # Where the transcript agrees with the reading, only a number that sounds the same is wrong.
        wrong = touched or rules.sounds(script) == rules.sounds(heard)
        if wrong and rules.confusion(script, heard) == "number":
            instead = [w for w in against_written if any(_touch(w, t) for t in (number, *touched))]
            found = [one for one in found if one not in touched + instead] + instead
    return sorted(found, key=lambda one: one[0].start)


def _touch(one: _Placed, other: _Placed) -> bool:
    return bool(one[0].start <= other[0].stop and other[0].start <= one[0].stop)


def _copied_words(written: list[Word], got: list[Word]) -> list[bool]:
    """Whether each heard word is the script's own at that place, with nothing lost beside it."""
    ends = [0, *accumulate(len(bare(word.text)) for word in got)]
    spelled = ("".join(bare(word.text) for word in words) for words in (written, got))
    changes = [change for change in Levenshtein.opcodes(*spelled) if change.tag != "equal"]
    return [
        not any(
            start <= change.dest_start <= end
            if change.tag == "delete"
            else change.dest_start < end and start < change.dest_end
            for change in changes
        )
        for start, end in pairwise(ends)
    ]


def divide(rules: Language, script: str, transcripts: list[str]) -> list[str]:
    """Cuts a script into the parts that were heard in consecutive pieces of one clip."""
    words = rules.words(script)
    pieces = [sounds_of(rules.words(transcript)) for transcript in transcripts]
    matches = Levenshtein.opcodes(sounds_of(words), "".join(pieces))
    ends, cuts = _boundaries(words), [0]
    for heard_end in accumulate(map(len, pieces[:-1])):
        at = max((m for m in matches if m.dest_start <= heard_end), key=lambda m: m.src_start)
        position = min(at.src_start + heard_end - at.dest_start, at.src_end)
        cuts.append(min(range(cuts[-1], len(ends)), key=lambda i: (abs(ends[i] - position), -i)))
    return [text_of(words[a:b]) for a, b in zip(cuts, [*cuts[1:], len(words)], strict=True)]


def _boundaries(words: list[Word]) -> list[int]:
    return [0, *accumulate(len(word.sounds) for word in words)]


def _regions(wanted: list[Word], got: list[Word]) -> list[tuple[_Region, _Region]]:
    """What lies between the runs of whole words that sound alike, and that with its neighbours."""
    # A number is aligned by its value too, since 四日 and 八日 differ only in length of sound.
    wanted, got = ([Word(w.text, w.sounds + w.value) for w in words] for words in (wanted, got))
    script, heard = sounds_of(wanted), sounds_of(got)
    a_word = {end: index for index, end in enumerate(_boundaries(wanted))}
    b_word = {end: index for index, end in enumerate(_boundaries(got))}
    runs: list[list[_Cut]] = []
    for match in Levenshtein.opcodes(script, heard).as_matching_blocks():
        shared = [
            (a_word[match.a + i], b_word[match.b + i])
            for i in range(match.size + 1)
            if match.a + i in a_word and match.b + i in b_word
        ]
        if len(shared) > 1:
            runs.append(shared)
    matched = sum(len(sounds_of(wanted[run[0][0] : run[-1][0]])) for run in runs)
    if len(runs) > _MAX_CHANCE_RUNS and matched < _RELATED_SHARE * max(len(script), len(heard)):
        runs = []
    runs = [[(0, 0)] * 2, *runs, [(len(wanted), len(got))] * 2]
    regions = [(_between(x[-1], y[0]), _between(x[-2], y[1])) for x, y in pairwise(runs)]
    return [((a, b), wide) for (a, b), wide in regions if sounds_of(wanted[a]) != sounds_of(got[b])]


def _between(start: _Cut, end: _Cut) -> _Region:
    return slice(start[0], end[0]), slice(start[1], end[1])
