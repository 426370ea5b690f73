"""Where the phonemes that were heard differ from the script's best reading."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from harness.measure.phonemes.kana import BLANK, GEMINATE, LONG, SYMBOLS, VOWELS, spell
from harness.measure.phonemes.readings import Lattice
from harness.measure.phonemes.search import best_path

FLOOR = -30.0  # nats; the head's probabilities below this say nothing more
_OUTSIDE_NATS = 2.0  # a frame; far less than a wrong phoneme inside the script costs
_PAUSE_FRAMES = 9  # without a phoneme
_JOINED_PHONEMES = 2  # differences with no more than this between them are one
_OVERHANG_PHONEMES = 3  # by which a wrong first or last word may be longer; the rest is not its own
# Sounds that merge in quick or soft speech, or that a narrow channel makes alike.
_NEAR_GROUPS = (
    "m n N;n g;n r;d r;d t;g k;b p;b m;b w;b d;z s;z j;z d;z ts;j ch;j y;sh ch;sh s;sh h;s ts;"
    "ch ts;t ts;t k p;h f;h k;f s;i e;i y;i u;u o;u w;o w;a o;u N;i :;u :;N :;a :;e :;o :"
)
_NEAR = {(a, b) for g in _NEAR_GROUPS.split(";") for a in g.split() for b in g.split()}
_FAINT = ("y", "w", "h", "i", "u")  # glides and weak sounds, which come and go


class Token(NamedTuple):
    sound: str
    start: int  # in frames
    end: int


@dataclass(frozen=True)
class Mismatch:
    """Some neighbouring words that were not heard as any of their readings."""

    characters: tuple[int, int]  # of the lattice's text
    frames: tuple[int, int]
    expected: str  # in katakana
    heard: str
    in_number: bool
    in_name: bool
    log_ratio: float  # the log-likelihood ratio, in nats, of what was heard to the reading
    distinct: int  # phonemes that were replaced by an unlike one, added or left out
    near: int  # phonemes that were replaced by a like one, and faint ones added or left out
    lengths: int  # long vowels and geminates that were added or left out
    dropped: int  # how many fewer phonemes were heard than the reading has, if any
    uncertainty: float  # the mean improbability of the phonemes that were heard here
    # The rest of the clip shows how well the head hears this voice.
    other_phonemes: int
    other_errors: int
    other_uncertainty: float  # summed over the other phonemes


def find_mismatches(lattice: Lattice, log_probs: np.ndarray) -> list[Mismatch] | None:
    """None means that the script does not fit into the clip.

    Sounds before and after the script are left to the checks that judge those.
    """
    log_probs = np.maximum(log_probs, FLOOR)
    path = best_path(lattice, log_probs, _OUTSIDE_NATS)
    if path and (path.symbols != log_probs.argmax(1)).any():
        log_probs = _without_outside_sound(log_probs, path.symbols)
        path = best_path(lattice, log_probs)
    if path is None:
        return None
    expected, heard = _tokens(path.symbols), _tokens(log_probs.argmax(1))
    if not expected:
        return []
    best = log_probs.max(1)
    deficit = best - log_probs[np.arange(len(best)), path.symbols]
    doubt = np.array([1 - np.exp(best[token.start : token.end].max()) for token in heard])
    starts = [word.start for word in lattice.words]
    words = np.searchsorted(starts, path.places[[token.start for token in expected]], "right") - 1
    regions = _regions(expected, heard, words)
    edits = [_edits(_sounds(expected[a:b]), _sounds(heard[c:d])) for a, b, c, d in regions]
    errors = [min(3, distinct + near) for distinct, near, _ in edits]
    found = []
    for (a, b, c, d), (distinct, near, lengths), own in zip(regions, edits, errors, strict=True):
        # The neighbours, on which both agree, bound the frames that the difference can affect.
        around = [*expected[max(0, a - 1) : b + 1], *heard[c - (a > 0) : d + (b < len(expected))]]
        first, last = _extent(around)
        low, high = words[min(a, b - 1)], words[b - 1]
        begin, end = np.searchsorted(words, low), np.searchsorted(words, high, "right")
        characters = lattice.words[low].start, lattice.words[high].end
        lead = max(0, c - (a - begin))
        said = heard[lead : d + (end - b)]
        found.append(
            Mismatch(
                characters,
                _extent([*expected[begin:end], *said]),
                _spelled(expected, begin, end),
                _spelled(heard, lead, lead + len(said)),
                not lattice.numbers.isdisjoint(range(*characters)),
                not lattice.names.isdisjoint(range(*characters)),
                float(deficit[first:last].sum()),
                distinct,
                near,
                lengths,
                max(0, (b - a) - (d - c)),
                float(doubt[max(0, c - 1) : d + 1].mean()) if heard else 1,
                len(expected) - (b - a),
                sum(errors) - own,
                float(doubt.sum() - doubt[c:d].sum()),
            )
        )
    return found


def _without_outside_sound(log_probs: np.ndarray, symbols: np.ndarray) -> np.ndarray:
    """Silences the sound that a pause separates from the script, whose frames `symbols` gives.

    Otherwise the last phoneme could be matched in a tail, and the tail be taken for the last word.
    """
    scripted = np.flatnonzero(symbols != BLANK)
    if not len(scripted):
        return log_probs
    sounding = np.union1d(scripted, np.flatnonzero(log_probs.argmax(1) != BLANK))
    silenced = log_probs.copy()
    for phrase in np.split(sounding, np.flatnonzero(np.diff(sounding) > _PAUSE_FRAMES) + 1):
        if phrase[-1] < scripted[0] or phrase[0] > scripted[-1]:
            silenced[phrase] = np.where(np.arange(len(SYMBOLS)) == BLANK, 0, FLOOR)
    return silenced


def _extent(tokens: list[Token]) -> tuple[int, int]:
    return min(token.start for token in tokens), max(token.end for token in tokens)


def _tokens(symbols: np.ndarray) -> list[Token]:
    """CTC's reading of a symbol for each frame: a run is one phoneme, and blanks are nothing."""
    starts = np.flatnonzero(np.diff(symbols, prepend=-1)).tolist()
    runs = zip(starts, [*starts[1:], len(symbols)], strict=False)
    return [Token(SYMBOLS[symbols[a]], a, b) for a, b in runs if symbols[a] != BLANK]


def _sounds(tokens: list[Token]) -> list[str]:
    return [token.sound for token in tokens]


def _spelled(tokens: list[Token], start: int, end: int) -> str:
    """A word that starts by prolonging the vowel before it is written with that vowel."""
    sounds = _sounds(tokens[start:end])
    if start and sounds[:1] == [LONG] and tokens[start - 1].sound in VOWELS:
        sounds[0] = tokens[start - 1].sound
    return spell(sounds)


def _regions(
    expected: list[Token], heard: list[Token], words: np.ndarray
) -> list[tuple[int, int, int, int]]:
    """The ranges of both that differ, with those that are close or in one word joined."""
    # A phoneme that both have at the same time is the same one. That anchors the comparison, so
    # a sound that recurs in the sentence cannot be paired with the wrong occurrence.
    at_frame = {f: index for index, t in enumerate(heard) for f in range(t.start, t.end)}
    anchors = [(-1, -1)]
    for index, token in enumerate(expected):
        overlapping = (at_frame.get(frame, -1) for frame in range(token.start, token.end))
        same = [i for i in overlapping if i > anchors[-1][1] and heard[i].sound == token.sound]
        anchors += [(index, i) for i in same[:1]]
    anchors.append((len(expected), len(heard)))
    regions: list[tuple[int, int, int, int]] = []
    for (a, c), (b, d) in pairwise(anchors):
        a, c = a + 1, c + 1
        outside = a == b and a in (0, len(expected))
        if outside or _sounds(expected[a:b]) == _sounds(heard[c:d]):
            continue
        c = max(c, d - (b - a) - _OVERHANG_PHONEMES) if a == 0 else c
        d = min(d, c + (b - a) + _OVERHANG_PHONEMES) if b == len(expected) else d
        if regions:
            earlier = regions[-1][1]
            if a - earlier <= _JOINED_PHONEMES or words[earlier - 1] == words[min(a, b - 1)]:
                a, _, c, _ = regions.pop()
        regions.append((a, b, c, d))
    return regions


def _edits(expected: list[str], heard: list[str]) -> tuple[int, int, int]:
    """Counts the distinct edits, the near ones, and those of length."""
    distinct = near = lengths = 0
    for edit in Levenshtein.editops(expected, heard):
        old = expected[edit.src_pos] if edit.tag != "insert" else ""
        new = heard[edit.dest_pos] if edit.tag != "delete" else ""
        if {old, new} <= {LONG, GEMINATE, ""}:
            lengths += 1
        elif (old, new) in _NEAR or (not (old and new) and old + new in _FAINT):
            near += 1
        else:
            distinct += 1
    return distinct, near, lengths
