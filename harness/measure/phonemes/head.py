"""A small network that turns the encoder states of Whisper small into phonemes, by CTC."""

from pathlib import Path

import torch.nn.functional as F
from safetensors.torch import load_file
from torch import Tensor, nn

from harness.measure.phonemes.kana import SYMBOLS

WEIGHTS = Path(__file__).with_name("weights") / "ja.safetensors"
MODEL = "small"
BLOCKS = (7, 9)  # the encoder blocks whose outputs the head reads, counted from 0
STATE_SIZE = 768
_CHANNELS, _KERNEL_FRAMES, _LAYERS = 192, 5, 3


class PhonemeHead(nn.Module):
    """Each frame sees 0.12 s to either side, which is too little to guess a sound from its word."""

    def __init__(self, inputs: int = len(BLOCKS) * STATE_SIZE, dropout: float = 0) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, _CHANNELS)
        self.norms = nn.ModuleList(nn.LayerNorm(_CHANNELS) for _ in range(_LAYERS))
        self.convolutions = nn.ModuleList(
            nn.Conv1d(_CHANNELS, _CHANNELS, _KERNEL_FRAMES, padding="same") for _ in range(_LAYERS)
        )
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Sequential(nn.LayerNorm(_CHANNELS), nn.Linear(_CHANNELS, len(SYMBOLS)))

    def forward(self, states: Tensor) -> Tensor:
        """Takes `head_input` of one clip, and gives each frame's log-probabilities of SYMBOLS."""
        x = self.project(states)
        for norm, convolution in zip(self.norms, self.convolutions, strict=True):
            x = x + F.relu(convolution(norm(x).T).T)
        logits: Tensor = self.output(self.dropout(x))
        return logits.float().log_softmax(-1)


def load_head(weights: Path = WEIGHTS) -> PhonemeHead:
    head = PhonemeHead()
    head.load_state_dict(load_file(weights))
    return head.eval().requires_grad_(False)
