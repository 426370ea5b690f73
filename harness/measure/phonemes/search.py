"""Finds the reading of a lattice that fits the head's output best: CTC's Viterbi search."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from harness.measure.phonemes.kana import BLANK, GEMINATE, INDEX, LONG, SYMBOLS, VOWELS, phonemes
from harness.measure.phonemes.readings import Arc, Lattice

ANY = len(SYMBOLS)  # the symbol of a word whose reading is unknown, which matches every sound
OUTSIDE = ANY + 1  # the symbol before and after the script
_VOICELESS = ("k", "s", "sh", "t", "ch", "ts", "h", "f", "p")
# The vowels that may merely prolong a vowel: セイ is also セー.
_PROLONGING = {"a": "a", "i": "i", "u": "u", "e": "ei", "o": "ou", LONG: "aiueo"}
_START = 0  # the state before the first phoneme
_KEPT_FRAMES = 1000  # Longer clips compute their scores twice, so that memory stays bounded.


class Path(NamedTuple):
    """For each frame, the symbol on the best path and the place in the text that it belongs to."""

    symbols: np.ndarray
    places: np.ndarray


class _Graph:
    """CTC's states for a lattice. Each phoneme has a state, and the next state is its blank."""

    def __init__(self, lattice: Lattice) -> None:
        self._symbols, self._places, self._sources = [OUTSIDE], [0], [[_START]]
        reached: dict[int, set[int]] = {0: {_START}}  # the last phonemes, by place in the text
        for arc in lattice.arcs:
            if arc.start in reached:
                reached.setdefault(arc.end, set()).update(self._add_arc(arc, reached[arc.start]))
        last = reached[len(lattice.text)]
        self.final = np.array([*self._exits(last, BLANK), self._add(OUTSIDE, 0, last)])
        self.symbols, self.places = np.array(self._symbols), np.array(self._places)
        self.sources = np.concatenate(self._sources)
        self.bounds = np.cumsum([0, *map(len, self._sources)])

    def _add_arc(self, arc: Arc, last: set[int]) -> set[int]:
        if arc.kana is None:
            return last | {self._add(ANY, arc.start, last)}
        if not arc.kana and last != {_START}:  # a phrase may end drawn out, or with a catch
            for sound in (LONG, GEMINATE):
                last = last | {self._add(INDEX[sound], max(0, arc.start - 1), last)}
        before = ""
        for sound in phonemes(arc.kana):
            new = {self._add(INDEX[sound], arc.start, last)}
            if sound == LONG and before in VOWELS:
                new |= {self._add(INDEX[vowel], arc.start, last) for vowel in _PROLONGING[before]}
            elif sound in VOWELS and (held := {s for s in last if self._prolonged_by(s, sound)}):
                new.add(self._add(INDEX[LONG], arc.start, held))
            devoiced = sound in ("i", "u") and before in _VOICELESS
            last, before = (new | last if devoiced else new), sound
        return last

    def _prolonged_by(self, state: int, vowel: str) -> bool:
        symbol = self._symbols[state]
        return symbol < ANY and vowel in _PROLONGING.get(SYMBOLS[symbol], "")

    def _add(self, symbol: int, place: int, last: set[int]) -> int:
        state = len(self._symbols)
        self._sources += [[state, *self._exits(last, symbol)], [state + 1, state]]
        self._symbols += [symbol, BLANK]
        self._places += [place, place]
        return state

    def _exits(self, last: set[int], symbol: int) -> Iterator[int]:
        """The states that `symbol` can follow. CTC needs a blank between two equal symbols."""
        for state in sorted(last):
            if state == _START or self._symbols[state] != symbol:
                yield state
            if state != _START:
                yield state + 1

    def forward(self, before: np.ndarray, log_probs: np.ndarray) -> np.ndarray:
        """The best score of each state, before the first frame and after each."""
        scores = np.vstack([before, log_probs[:, self.symbols]])
        for frame in range(len(log_probs)):
            scores[frame + 1] += np.maximum.reduceat(scores[frame][self.sources], self.bounds[:-1])
        return scores


_graph = lru_cache(256)(_Graph)


def best_path(lattice: Lattice, log_probs: np.ndarray, outside_nats: float = np.inf) -> Path | None:
    """`log_probs` has a row a frame. None means that the clip has fewer frames than phonemes.

    A frame of sound before or after the script costs at most `outside_nats`.
    """
    graph = _graph(lattice)
    best = log_probs.max(1)
    with_any = np.column_stack(
        [log_probs, best, np.maximum(log_probs[:, BLANK], best - outside_nats)]
    )
    stretches = np.split(with_any, range(_KEPT_FRAMES, len(with_any), _KEPT_FRAMES))
    checkpoints = [np.where(np.arange(len(graph.symbols)) == _START, 0, -np.inf).astype(np.float32)]
    for stretch in stretches:
        scores = graph.forward(checkpoints[-1], stretch)
        checkpoints.append(scores[-1].copy())
    state = graph.final[scores[-1, graph.final].argmax()]
    if not np.isfinite(scores[-1, state]):
        return None
    states = []
    for number in reversed(range(len(stretches))):
        if number < len(stretches) - 1:
            scores = graph.forward(checkpoints[number], stretches[number])
        for before in scores[-2::-1]:
            states.append(state)
            sources = graph.sources[graph.bounds[state] : graph.bounds[state + 1]]
            state = sources[before[sources].argmax()]
    symbols = graph.symbols[states[::-1]]
    symbols[symbols == OUTSIDE] = BLANK
    return Path(np.where(symbols == ANY, log_probs.argmax(1), symbols), graph.places[states[::-1]])
