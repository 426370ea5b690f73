"""Listens to clips: what was said, how sure Whisper is of each difference, and when."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

import numpy as np
import torch

from harness.audio import ANALYSIS_RATE as RATE
from harness.measure.acoustics.frames import STEP
from harness.measure.recognizer import Heard, Utterance
from harness.measure.text import language_rules
from harness.measure.text.compare import Mismatch, divide, mismatches
from harness.measure.timeline import Alignment
from harness.measure.whisper.alignment import FRAME_SECONDS, align
from harness.measure.whisper.decoder import Decoder
from harness.measure.whisper.encoder import Encoded, Encoder
from harness.measure.whisper.pieces import cut_into_pieces
from harness.measure.whisper.weighing import weigh
from harness.measure.whisper.weights import load_whisper
from harness.model.measurements import Difference, Hearing, Span
from harness.model.script import Script
from harness.support.devices import threads
from harness.support.errors import VoicesError

LONGEST_PIECE = 28 * RATE
_PIECE_TOKENS = 300  # of a letter-by-letter script; the decoder has room for 443


class Listener:
    def __init__(self, source: str, device: str) -> None:
        if count := threads():
            torch.set_num_threads(count)
        self.model = load_whisper(source, device)
        self.batch_frames = 12_000 if device.startswith("cuda") else 1_600
        self._decoders: dict[str, Decoder] = {}
        with torch.inference_mode():
            self.encoder = Encoder(self.model)

    def decoder(self, language: str) -> Decoder:
        if language not in self._decoders:
            self._decoders[language] = Decoder(self.model, language)
        return self._decoders[language]

    @torch.inference_mode()
    def listen(self, clips: Sequence[Utterance], full_window: bool = False) -> list[Heard]:
        plans = [self._pieces(clip, full_window) for clip in clips]
        heard = iter(self._listen([clip for plan in plans for _, clip in plan], full_window))
        return [_joined([(start, next(heard)) for start, _ in plan]) for plan in plans]

    def _pieces(self, clip: Utterance, full_window: bool) -> list[tuple[float, Utterance]]:
        """The clip as pieces that fit, each with its start and its part of the script."""
        script, size = clip.script, len(clip.samples)
        tokens = sum(map(len, self._letter_tokens(script)))
        longest = min(LONGEST_PIECE, max(8 * RATE, size * _PIECE_TOKENS // max(1, tokens)))
        if size <= longest:
            return [(0, clip)]
        cuts = cut_into_pieces(clip.samples, longest)
        unscripted = replace(script, text="", spoken="")
        first = self._listen(
            [Utterance(clip.samples[cut], unscripted) for cut in cuts], full_window
        )
        transcripts = [script.as_spoken(hearing.text) for hearing, _ in first]
        parts = divide(language_rules(script.language), script.spoken, transcripts)
        return [
            (
                cut.start / RATE,
                Utterance(clip.samples[cut], replace(script, text=part, spoken=part)),
            )
            for cut, part in zip(cuts, map(str.strip, parts), strict=True)
        ]

    def _listen(self, clips: list[Utterance], full_window: bool) -> list[Heard]:
        heard: dict[Utterance, Heard] = {}
        while waiting := [clip for clip in clips if clip not in heard]:
            try:
                for batch in self._batches(waiting, full_window):
                    heard.update(zip(batch, self._listen_to_batch(batch, full_window), strict=True))
            except torch.OutOfMemoryError as error:
                if len(batch) == 1:
                    raise VoicesError("the recognizer ran out of memory on one clip") from error
                self.batch_frames = sum(self._frames(clip, full_window) for clip in batch) // 2
        return [heard[clip] for clip in clips]

    def _frames(self, clip: Utterance, full_window: bool) -> int:
        return self.encoder.frames(len(clip.samples), full_window)

    def _batches(self, clips: list[Utterance], full_window: bool) -> Iterator[list[Utterance]]:
        ordered = sorted(clips, key=lambda clip: (clip.script.language, len(clip.samples)))
        for _, same_language in groupby(ordered, lambda clip: clip.script.language):
            batch: list[Utterance] = []
            for clip in same_language:
                if batch and (len(batch) + 1) * self._frames(clip, full_window) > self.batch_frames:
                    yield batch
                    batch = []
                batch.append(clip)
            yield batch

    def _listen_to_batch(self, clips: list[Utterance], full_window: bool) -> list[Heard]:
        language = clips[0].script.language
        rules, decoder = language_rules(language), self.decoder(language)
        audio = self.encoder([clip.samples for clip in clips], full_window)
        drafts = [decoder.sentence(clip.script.text) for clip in clips]
        limits = [20 + 20 * len(clip.samples) // RATE for clip in clips]
        hearings = []
        for row, tokens in enumerate(decoder.transcribe(audio, drafts, limits)):
            script, text = clips[row].script, decoder.tokenizer.decode(tokens).strip()
            found = []
            if script.text:
                found = mismatches(rules, script.text, script.spoken, script.as_spoken(text))
            differences = [weigh(decoder, audio.clip(row), script, text, one) for one in found]
            if found and full_window:  # only this hearing can fail a clip
                spans = self._locate(audio.clip(row), clips[row], found)
                differences = [replace(d, span=s) for d, s in zip(differences, spans, strict=True)]
            if text and not script.text:
                extra, whole = len(rules.sounds(text)), (0, len(clips[row].samples) / RATE)
                differences = [
                    Difference(
                        "",
                        text,
                        extra,
                        0,
                        0,
                        log_odds=99,
                        prior_log_odds=0,
                        surprisal=0,
                        span=whole,
                    )
                ]
            hearings.append(
                Hearing(
                    text,
                    len(rules.sounds(script.spoken)),
                    rules.sound_beats,
                    tuple(differences),
                    rules.stretches(script.spoken, text),
                    full_window,
                )
            )
        return list(zip(hearings, self._align(audio, clips), strict=True))

    def _locate(self, audio: Encoded, clip: Utterance, found: list[Mismatch]) -> list[Span | None]:
        """Aligns what was heard, since words that were not said have no place in the audio."""
        heard = replace(clip.script, spoken=found[0].before + found[0].heard + found[0].after)
        (alignment,) = self._align(audio, [replace(clip, script=heard)])
        letters, seconds = language_rules(heard.language).letters, len(clip.samples) / RATE
        places = [(len(letters(m.before)), len(letters(m.before + m.heard))) for m in found]
        return [alignment.around(*place, seconds) if alignment else None for place in places]

    def _letter_tokens(self, script: Script) -> list[list[int]]:
        letters = language_rules(script.language).letters(script.spoken)
        return [self.decoder(script.language).encode(letter.text) for letter in letters]

    def _align(self, audio: Encoded, clips: list[Utterance]) -> list[Alignment | None]:
        """Spelled letter by letter, a script makes the alignment heads step through each sound."""
        language = clips[0].script.language
        rules, decoder = language_rules(language), self.decoder(language)
        spelled = [self._letter_tokens(clip.script) for clip in clips]
        rows = [
            [t for tokens in letters for t in tokens][: decoder.max_tokens] for letters in spelled
        ]
        alignments: list[Alignment | None] = []
        for clip, tokens, attention in zip(
            clips, spelled, decoder.attention(audio, rows), strict=True
        ):
            letters = rules.letters(clip.script.spoken)
            starts = [0, *accumulate(map(len, tokens))]
            onsets = [start for start, letter in zip(starts, letters, strict=False) if letter.onset]
            if starts[-1] > decoder.max_tokens:
                alignments.append(None)
                continue
            frames = int(len(clip.samples) / RATE / FRAME_SECONDS) + 1
            times, last = align(attention[:, onsets], frames) if onsets else (np.zeros(0),) * 2
            repeats = round(FRAME_SECONDS / STEP)
            ending = rules.ending(clip.script.spoken)
            alignments.append(Alignment(letters, times, last.repeat(repeats) / repeats, ending))
        return alignments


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
