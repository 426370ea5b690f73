"""Runs the head: on the recognizer's own states if that is Whisper small, or else beside it."""

from functools import cache

import numpy as np
import torch
from torch.nn.attention import sdpa_kernel

from harness.audio import ANALYSIS_RATE as RATE
from harness.measure.phonemes.head import BLOCKS, MODEL, PhonemeHead, load_head
from harness.measure.phonemes.pronunciation import end_to_end, measure_pronunciation
from harness.measure.phonemes.states import head_encoder, head_input
from harness.measure.recognizer import Utterance
from harness.measure.whisper.attention import KERNELS
from harness.measure.whisper.encoder import ClipStates
from harness.measure.whisper.pieces import cut_into_pieces
from harness.measure.whisper.workers import unless_out_of_memory
from harness.model.measurements import Pronunciation
from harness.support.devices import Precision
from harness.support.errors import VoicesError

_LONGEST_PIECE = 28 * RATE
_BESIDE = f"the pronunciation check needs Whisper {MODEL} beside the recognizer"


@cache
def _head(device: torch.device) -> PhonemeHead:
    return load_head().to(device)


def phoneme_log_probs(states: ClipStates, samples: np.ndarray) -> np.ndarray:
    """The clip must have been encoded by Whisper small, with BLOCKS tapped."""
    log_probs: np.ndarray = _head(states.final.device)(head_input(states, samples)).cpu().numpy()
    return log_probs


class SideListener:
    """Hears pronunciation for a recognizer other than Whisper small, with an encoder of its own."""

    @torch.inference_mode()
    def __init__(self, device: str, precision: Precision) -> None:
        try:
            with unless_out_of_memory(), sdpa_kernel(KERNELS):
                self._encoder = head_encoder(device, precision)
                return
        except VoicesError as error:
            raise VoicesError(f"{_BESIDE}: {error}") from error
        raise VoicesError(f"{_BESIDE}, and both do not fit into the memory of {device}")

    @torch.inference_mode()
    def listen(self, utterance: Utterance) -> Pronunciation | None:
        samples, pieces = utterance.samples, []
        with unless_out_of_memory(), sdpa_kernel(KERNELS):
            for cut in cut_into_pieces(samples, _LONGEST_PIECE):
                (states,) = self._encoder.states([samples[cut]], taps=BLOCKS)
                pieces.append((cut.start / RATE, phoneme_log_probs(states, samples[cut])))
            return measure_pronunciation(utterance.script, end_to_end(pieces))
        raise VoicesError(f"{_BESIDE}, and it ran out of memory on one clip")
