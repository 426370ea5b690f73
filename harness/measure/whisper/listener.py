"""Listens to clips: what was said, how sure Whisper is of each difference, and when."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, groupby, islice
from typing import TypeVar

import numpy as np
import torch
from torch.nn.attention import sdpa_kernel

from harness.audio import ANALYSIS_RATE as RATE
from harness.measure.acoustics.frames import STEP
from harness.measure.phonemes.head import BLOCKS
from harness.measure.phonemes.listener import phoneme_log_probs
from harness.measure.phonemes.pronunciation import LANGUAGE, end_to_end, measure_pronunciation
from harness.measure.recognizer import Heard, Utterance
from harness.measure.text import language_rules
from harness.measure.text.compare import Mismatch, divide, mismatches
from harness.measure.timeline import Alignment
from harness.measure.whisper.alignment import FRAME_SECONDS, align
from harness.measure.whisper.arithmetic import NotFiniteError
from harness.measure.whisper.attention import KERNELS
from harness.measure.whisper.decoder import Decoder
from harness.measure.whisper.encoder import ClipStates, Encoded
from harness.measure.whisper.padding import CLUSTERS
from harness.measure.whisper.pieces import cut_into_pieces
from harness.measure.whisper.prepared import prepared_encoder
from harness.measure.whisper.source import weight_files
from harness.measure.whisper.weighing import Question, weigh
from harness.measure.whisper.weights import load_whisper
from harness.measure.whisper.workers import (
    TEXT_LOCK,
    in_parallel,
    unless_out_of_memory,
    worker_count,
)
from harness.model.measurements import Difference, Hearing, Span
from harness.model.script import Script
from harness.support.devices import Precision, release_memory, threads
from harness.support.errors import VoicesError

LONGEST_PIECE = 28 * RATE
_SHORTEST_LIMIT = 8 * RATE  # a wordy script makes the pieces shorter, down to this
_PIECE_TOKENS = 300  # of a letter-by-letter script; the decoder has room for 443
_TOKENS_PER_SECOND = 20  # more than anyone says
_SPARE_TOKENS = 20  # by which a text that is weighed may pass the longest transcript
# With each clip's clusters of padding. In fp32, the decoder of `small` holds 74 kB for each.
_BATCH_FRAMES = {"cpu": 2_000, "cuda": 20_000}
_CERTAIN = 99  # nats of evidence

_Result = TypeVar("_Result")
_HeardPiece = tuple[Heard, np.ndarray | None]  # with the phoneme head's output, if it ran


@dataclass(frozen=True, eq=False)
class _Piece:
    """A clip, or a part of a long one, that fits Whisper's window."""

    samples: np.ndarray
    script: Script
    start: float = 0  # seconds into the clip
    draft: list[int] | None = None  # for speculative decoding, in place of the script
    # A long clip's pieces are encoded and transcribed before its script can be divided.
    states: ClipStates | None = None
    transcript: str | None = None

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE

    @property
    def max_tokens(self) -> int:
        return int(_TOKENS_PER_SECOND * (self.seconds + 1))


class Listener:
    def __init__(self, source: str, device: str, precision: Precision = "auto") -> None:
        if count := threads():
            torch.set_num_threads(count)
        self._source, self._device = source, device
        self._hears_phonemes = weight_files(source).is_small
        self._load(precision)
        self._most_frames = self.batch_frames = _BATCH_FRAMES[self.model.device.type]

    def _load(self, precision: Precision) -> None:
        self._decoders: dict[str, Decoder] = {}
        with unless_out_of_memory(), torch.inference_mode(), sdpa_kernel(KERNELS):
            weights = weight_files(self._source).fingerprint
            self.encoder = prepared_encoder(
                load_whisper(self._source, self._device, precision), weights
            )
            self.model = self.encoder.model
            return
        release_memory()
        raise VoicesError(
            f"the recognizer {self._source!r} does not fit into the memory of {self._device}. "
            "Free some, use fewer workers, or choose another device or a smaller model."
        )

    def decoder(self, language: str) -> Decoder:
        if language not in self._decoders:
            self._decoders[language] = Decoder(self.model, language)
        return self._decoders[language]

    def listen(self, clips: Sequence[Utterance], full_window: bool = False) -> list[Heard]:
        """If Whisper's scores are not finite, it listens in fp32 from then on."""
        self.batch_frames = min(2 * self.batch_frames, self._most_frames)  # memory may be free now
        try:
            with sdpa_kernel(KERNELS):
                plans = [self._pieces(clip, full_window) for clip in clips]
                pieces = [piece for plan in plans for piece in plan]
                heard = iter(self._in_batches(self._listen_to_batch, pieces, full_window))
            return [
                _whole(clip.script, [(piece.start, next(heard)) for piece in plan])
                for clip, plan in zip(clips, plans, strict=True)
            ]
        except NotFiniteError:
            if self.model.arithmetic.precision == "fp32":
                raise VoicesError(
                    f"the recognizer {self._source!r} computes NaN on {self._device}, even in "
                    "fp32. Its weights may be damaged."
                ) from None
        self._load("fp32")
        return self.listen(clips, full_window)

    def _pieces(self, clip: Utterance, full_window: bool) -> list[_Piece]:
        """The clip as pieces that fit, each with its part of the script."""
        script, size, decoder = clip.script, len(clip.samples), self.decoder(clip.script.language)
        longest = _SHORTEST_LIMIT
        if size > longest:
            letters = language_rules(script.language).letters(script.spoken)
            tokens = sum(len(decoder.encode(letter.text)) for letter in letters)
            longest = min(LONGEST_PIECE, max(longest, size * _PIECE_TOKENS // max(1, tokens)))
        if size <= longest:
            return [_Piece(clip.samples, script)]
        pieces = []
        for cut in cut_into_pieces(clip.samples, longest):
            # Until the script is divided, the draft is the text that an even pace would put here.
            first, last = (len(script.text) * at // size for at in (cut.start, cut.stop))
            slack = (last - first) // 2
            draft = decoder.sentence(script.text[max(0, first - slack) : last + slack])
            pieces.append(_Piece(clip.samples[cut], script, cut.start / RATE, draft=draft))
        pieces = self._in_batches(self._transcribe_batch, pieces, full_window)
        spoken = [script.as_spoken(piece.transcript or "") for piece in pieces]
        parts = map(str.strip, divide(language_rules(script.language), script.spoken, spoken))
        return [
            replace(piece, script=replace(script, text=part, spoken=part))
            for piece, part in zip(pieces, parts, strict=True)
        ]

    def _in_batches(
        self,
        work: Callable[[list[_Piece], bool], list[_Result]],
        pieces: list[_Piece],
        full_window: bool,
    ) -> list[_Result]:
        """A batch that runs out of memory is tried again in halves."""
        done: dict[_Piece, _Result] = {}

        def size(batch: list[_Piece]) -> int:
            return sum(self._frames(piece, full_window) for piece in batch)

        def attempt(batch: list[_Piece]) -> None:
            with unless_out_of_memory():
                done.update(zip(batch, work(batch, full_window), strict=True))

        while waiting := [piece for piece in pieces if piece not in done]:
            # The smallest go last, so that no worker is long left to finish alone.
            batches = sorted(self._batches(waiting, full_window), key=size, reverse=True)
            in_parallel([partial(attempt, batch) for batch in batches], self.model.device)
            if failed := [batch for batch in batches if batch[0] not in done]:
                release_memory()
                if max(map(len, failed)) == 1:
                    raise VoicesError("the recognizer ran out of memory on one clip")
                self.batch_frames = min(self.batch_frames, size(failed[0])) // 2
        return [done[piece] for piece in pieces]

    def _frames(self, piece: _Piece, full_window: bool) -> int:
        return self.encoder.frames(len(piece.samples), full_window) + CLUSTERS

    def _batches(self, pieces: list[_Piece], full_window: bool) -> Iterator[list[_Piece]]:
        """Pieces of one language and like length, in enough batches for all workers."""
        total = sum(self._frames(piece, full_window) for piece in pieces)
        workers = worker_count(self.model.device)
        room = self.batch_frames if workers == 1 else min(self.batch_frames, total // workers)
        ordered = sorted(pieces, key=lambda piece: (piece.script.language, -len(piece.samples)))
        for _, same_language in groupby(ordered, lambda piece: piece.script.language):
            batch: list[_Piece] = []
            for piece in same_language:
                if batch and (len(batch) + 1) * self._frames(batch[0], full_window) > room:
                    yield batch
                    batch = []
                batch.append(piece)
            yield batch

    def _encode(self, pieces: list[_Piece], full_window: bool) -> Encoded:
        new = [piece.samples for piece in pieces if piece.states is None]
        tapped = self._hears_phonemes and pieces[0].script.language == LANGUAGE
        states = iter(self.encoder.states(new, full_window, BLOCKS if tapped else ()))
        return self.encoder.for_decoder([piece.states or next(states) for piece in pieces])

    def _transcribe_batch(self, pieces: list[_Piece], full_window: bool) -> list[_Piece]:
        audio = self._encode(pieces, full_window)
        return [
            replace(piece, states=states, transcript=text)
            for piece, states, text in zip(
                pieces, audio.clips, self._transcribe(audio, pieces), strict=True
            )
        ]

    def _transcribe(self, audio: Encoded, pieces: list[_Piece]) -> list[str]:
        decoder = self.decoder(pieces[0].script.language)
        drafts = [piece.draft or decoder.sentence(piece.script.text) for piece in pieces]
        limits = [piece.max_tokens if piece.transcript is None else 0 for piece in pieces]
        return [
            piece.transcript or decoder.tokenizer.decode(tokens).strip()
            for piece, tokens in zip(pieces, decoder.transcribe(audio, drafts, limits), strict=True)
        ]

    def _listen_to_batch(self, pieces: list[_Piece], full_window: bool) -> list[_HeardPiece]:
        audio = self._encode(pieces, full_window)
        phonemes = [
            phoneme_log_probs(states, piece.samples) if states.tapped else None
            for piece, states in zip(pieces, audio.clips, strict=True)
        ]
        texts = self._transcribe(audio, pieces)
        differences = self._differences(audio, pieces, texts)
        with TEXT_LOCK:
            hearings = list(map(partial(_hearing, full_window), pieces, texts, differences))
        alignments = self._align(audio, pieces, [piece.script for piece in pieces])
        return list(zip(zip(hearings, alignments, strict=True), phonemes, strict=True))

    def _differences(
        self, audio: Encoded, pieces: list[_Piece], texts: list[str]
    ) -> list[list[Difference]]:
        """Where each transcript leaves its script, with Whisper's evidence and the time."""
        language = pieces[0].script.language
        rules = language_rules(language)
        with TEXT_LOCK:
            found = [
                mismatches(rules, script.text, script.spoken, script.as_spoken(text))
                if (script := piece.script).text
                else []
                for piece, text in zip(pieces, texts, strict=True)
            ]
        questions = [
            Question(row, piece.script, texts[row], mismatch, piece.max_tokens + _SPARE_TOKENS)
            for row, piece in enumerate(pieces)
            for mismatch in found[row]
        ]
        weighed = iter(weigh(self.decoder(language), audio, questions))
        return [
            [replace(d, span=s) for d, s in zip(islice(weighed, len(spans)), spans, strict=True)]
            for spans in self._locate(audio, pieces, found)
        ]

    def _locate(
        self, audio: Encoded, pieces: list[_Piece], found: list[list[Mismatch]]
    ) -> list[list[Span | None]]:
        """Aligns what was heard, since words that were not said have no place in the audio."""
        heard = [
            replace(piece.script, spoken=own[0].before + own[0].heard + own[0].after)
            if own
            else None
            for piece, own in zip(pieces, found, strict=True)
        ]
        letters, spans = language_rules(pieces[0].script.language).letters, []
        for piece, own, aligned in zip(
            pieces, found, self._align(audio, pieces, heard), strict=True
        ):
            with TEXT_LOCK:
                places = [(len(letters(m.before)), len(letters(m.before + m.heard))) for m in own]
            spans.append([aligned.around(*at, piece.seconds) if aligned else None for at in places])
        return spans

    def _align(
        self, audio: Encoded, pieces: list[_Piece], scripts: Sequence[Script | None]
    ) -> list[Alignment | None]:
        """Spelled letter by letter, a script makes the alignment heads step through each sound."""
        language = pieces[0].script.language
        rules, decoder = language_rules(language), self.decoder(language)
        with TEXT_LOCK:
            spoken = {row: script.spoken for row, script in enumerate(scripts) if script}
            letters = {row: rules.letters(text) for row, text in spoken.items()}
            endings = {row: rules.ending(text) for row, text in spoken.items()}
        spelled = {row: [decoder.encode(x.text) for x in own] for row, own in letters.items()}
        fitting = {
            row: tokens
            for row, by_letter in spelled.items()
            if len(tokens := [t for tokens in by_letter for t in tokens]) <= decoder.max_tokens
        }
        alignments: list[Alignment | None] = [None] * len(pieces)
        if not fitting:
            return alignments
        attention = decoder.attention(audio, [fitting.get(row) for row in range(len(pieces))])
        repeats = round(FRAME_SECONDS / STEP)
        for row in fitting:
            starts = [0, *accumulate(map(len, spelled[row]))]
            onsets = [at for at, letter in zip(starts, letters[row], strict=False) if letter.onset]
            frames = int(pieces[row].seconds / FRAME_SECONDS) + 1
            times, last = align(attention[row][:, onsets], frames) if onsets else (np.zeros(0),) * 2
            last = last.repeat(repeats) / repeats
            alignments[row] = Alignment(letters[row], times, last, endings[row])
        return alignments


def _hearing(full_window: bool, piece: _Piece, text: str, differences: list[Difference]) -> Hearing:
    script, rules = piece.script, language_rules(piece.script.language)
    if text and not script.text:  # a piece of a long clip, for which no script was left
        extra, whole = len(rules.sounds(text)), (0, piece.seconds)
        differences = [Difference("", text, extra, 0, 0, _CERTAIN, 0, 0, span=whole)]
    return Hearing(
        text,
        len(rules.sounds(script.spoken)),
        rules.sound_beats,
        tuple(differences),
        rules.stretches(script.spoken, text),
        full_window,
    )


def _whole(script: Script, pieces: list[tuple[float, _HeardPiece]]) -> Heard:
    hearing, alignment = _joined([(start, heard) for start, (heard, _) in pieces])
    if phonemes := [(start, own) for start, (_, own) in pieces if own is not None]:
        pronunciation = measure_pronunciation(script, end_to_end(phonemes))
        hearing = replace(hearing, pronunciation=pronunciation)
    return hearing, alignment


def _joined(pieces: list[tuple[float, Heard]]) -> Heard:
    hearings = [hearing for _, (hearing, _) in pieces]
    hearing = replace(
        hearings[-1],
        text=" ".join(hearing.text for hearing in hearings),
        sounds=sum(hearing.sounds for hearing in hearings),
        differences=tuple(
            replace(d, span=d.span and (round(start + d.span[0], 2), round(start + d.span[1], 2)))
            for start, (hearing, _) in pieces
            for d in hearing.differences
        ),
    )
    parts = [(start, alignment) for start, (_, alignment) in pieces if alignment]
    spoken = [(start, alignment) for start, alignment in parts if len(alignment.times)]
    if len(parts) < len(pieces) or not spoken:
        return hearing, None
    last_start, last = spoken[-1]
    return hearing, Alignment(
        [letter for _, alignment in parts for letter in alignment.letters],
        np.concatenate([start + alignment.times for start, alignment in spoken]),
        np.pad(last.last_attention, (round(last_start / STEP), 0)),
        last.ending,
    )
