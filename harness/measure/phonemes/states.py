"""Gets the head's input from the encoder of Whisper small."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from harness.measure.phonemes.head import BLOCKS, MODEL, STATE_SIZE
from harness.measure.whisper.encoder import FRAME_SAMPLES, ClipStates, Encoder
from harness.measure.whisper.prepared import prepared_encoder
from harness.measure.whisper.source import weight_files
from harness.measure.whisper.weights import load_whisper
from harness.support.devices import Precision

_FRAMES_AFTER = 3  # CTC may write a phoneme a little after its sound


def head_encoder(device: str, precision: Precision) -> Encoder:
    """Whisper small's encoder, up to the last block that the head reads."""
    model = load_whisper(MODEL, device, precision)
    del model.text, model.decoder_blocks[:], model.encoder_blocks[max(BLOCKS) + 1 :]
    return prepared_encoder(model, f"{weight_files(MODEL).fingerprint} up to {max(BLOCKS)}")


def head_input(states: ClipStates, samples: np.ndarray) -> Tensor:
    """A row for each frame of a clip that was encoded with BLOCKS tapped."""
    frames = len(samples) // FRAME_SAMPLES + _FRAMES_AFTER
    tapped = [states.tapped[block][:frames].float() for block in BLOCKS]
    return torch.cat([F.layer_norm(one, (STATE_SIZE,)) for one in tapped], 1)
