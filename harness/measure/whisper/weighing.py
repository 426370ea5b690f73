"""Asks Whisper how sure it is of the places where its transcripts leave their scripts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from rapidfuzz.distance import Postfix, Prefix

from harness.measure.text import language_rules
from harness.measure.text.compare import Mismatch
from harness.measure.whisper.decoder import Candidate, Decoder
from harness.measure.whisper.encoder import Encoded
from harness.measure.whisper.workers import TEXT_LOCK
from harness.model.measurements import Difference
from harness.model.script import Script

_FOLLOWING = 10  # tokens after a difference; later ones barely depend on it
_LONGEST_RESPELLED = 60  # characters; each spelling of a longer stretch costs as much as the clip

_Scores = dict[str, list[float]]  # the log-probability of each token, by text


@dataclass(frozen=True)
class Question:
    """One mismatch in one clip of a batch."""

    row: int
    script: Script
    heard: str
    mismatch: Mismatch
    max_tokens: int  # more than the clip can hold, so the rest of a text would add nothing


def weigh(decoder: Decoder, audio: Encoded, questions: Sequence[Question]) -> list[Difference]:
    """Scores each transcript against itself with one stretch put right, in each spelling.

    All questions share two passes: one on the audio, and one on silence.
    """
    if not questions:
        return []
    with TEXT_LOCK:
        trials = [_Trial(decoder, question) for question in questions]
    on_audio = _scores(decoder, audio, [trial.candidates() for trial in trials])
    pairs = [trial.best_pair(scores) for trial, scores in zip(trials, on_audio, strict=True)]
    on_silence = _scores(decoder, audio.muted(), pairs)
    with TEXT_LOCK:
        return list(map(_Trial.difference, trials, on_audio, on_silence))


class _Trial:
    """The texts that answer one question."""

    def __init__(self, decoder: Decoder, question: Question) -> None:
        self._question, self._eot = question, decoder.eot
        script, mismatch = question.script, question.mismatch
        self._rules = language_rules(script.language)
        self._said = mismatch.before + mismatch.heard + mismatch.after
        respelled = len(mismatch.script) <= _LONGEST_RESPELLED
        spellings = self._rules.spellings(mismatch.script) if respelled else [mismatch.script]
        self._mended = [mismatch.before + spelling + mismatch.after for spelling in spellings]
        if not mismatch.heard:  # the transcript's capitals and stops have closed over the gap
            self._mended.append(mismatch.restored)
        if script.spoken != script.text:
            self._mended.append(script.text)
        self._tokens = {
            text: decoder.sentence(text)[: question.max_tokens]
            for text in (question.heard, self._said, *self._mended)
        }

    def candidates(self) -> dict[str, Candidate]:
        compared = self._where_they_differ([self._said, *self._mended])
        heard = self._tokens[self._question.heard]  # may differ from the others anywhere
        shared = min(Prefix.similarity(heard, self._tokens[text]) for text in self._mended)
        whole = Candidate(self._question.row, [*heard, self._eot], shared)
        return {self._question.heard: whole} | compared

    def best_pair(self, scores: _Scores) -> dict[str, Candidate]:
        return self._where_they_differ([self._said, self._best(scores)])

    def difference(self, scores: _Scores, on_silence: _Scores) -> Difference:
        mismatch, said, best = self._question.mismatch, self._said, self._best(scores)
        return Difference(
            mismatch.script.strip(),
            mismatch.heard.strip(),
            mismatch.inserted,
            mismatch.missing,
            mismatch.replaced,
            log_odds=sum(scores[said]) - sum(scores[best]),
            prior_log_odds=sum(on_silence[said]) - sum(on_silence[best]),
            # `said` has numerals in kanji, which may be less likely than the transcript itself.
            surprisal=min(
                _surprisal(self._tokens[text], scores[text], self._tokens[best])
                for text in (self._question.heard, said)
            ),
            kind=self._rules.confusion(mismatch.script, mismatch.heard),
        )

    def _best(self, scores: _Scores) -> str:
        return max(self._mended, key=lambda text: sum(scores[text]))

    def _where_they_differ(self, texts: list[str]) -> dict[str, Candidate]:
        """Leaves out what all the texts begin with, and most of what they all end with."""
        rows = [self._tokens[text] for text in texts]
        skip = min(Prefix.similarity(rows[0], row) for row in rows)
        ending = min(Postfix.similarity(rows[0][skip:], row[skip:]) for row in rows)
        cut = max(0, ending - _FOLLOWING)
        return {
            text: Candidate(self._question.row, row[:-cut] if cut else [*row, self._eot], skip)
            for text, row in zip(texts, rows, strict=True)
        }


def _scores(decoder: Decoder, audio: Encoded, groups: list[dict[str, Candidate]]) -> list[_Scores]:
    found = iter(decoder.score(audio, [one for group in groups for one in group.values()]))
    return [dict(zip(group, islice(found, len(group)), strict=True)) for group in groups]


def _surprisal(tokens: list[int], logprobs: list[float], other: list[int]) -> float:
    """Summed over the tokens that `other` does not share, or at the place where it has more."""
    start = Prefix.similarity(tokens, other)
    end = len(tokens) - Postfix.similarity(tokens, other)
    return -sum(logprobs[start : max(end, start + 1)])
