"""Trains the head with CTC on encoder states that were computed beforehand."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import torch
import torch.nn.functional as F
from rapidfuzz.distance import Levenshtein
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from harness.measure.phonemes.head import PhonemeHead
from harness.measure.phonemes.kana import BLANK, INDEX, phonemes

BATCH_FRAMES = 2048
LEARNING_RATE = 2e-3
DROPOUT = 0.2
MASKED_CHANNELS = 0.3  # of the input, in each batch


class Example(NamedTuple):
    states: Tensor
    kana: str

    @property
    def target(self) -> Tensor:
        return torch.tensor([INDEX[sound] for sound in phonemes(self.kana)])


def train(examples: list[Example], epochs: int) -> PhonemeHead:
    torch.manual_seed(0)
    rng = random.Random(0)
    sample = torch.cat([example.states for example in examples[::20]]).float()
    mean, spread = sample.mean(0), sample.std(0)
    head = PhonemeHead(len(mean), DROPOUT)
    batches = [batch for _ in range(epochs) for batch in _batches(examples, rng)]
    optimizer = torch.optim.AdamW(head.parameters(), weight_decay=0.15, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, LEARNING_RATE, total_steps=len(batches), pct_start=0.1
    )
    losses = []
    for step, batch in enumerate(batches, 1):
        # The clips are laid end to end, in a fixed length, so that the kernels are compiled once.
        lengths = [len(example.states) for example in batch]
        filler = torch.zeros(BATCH_FRAMES - sum(lengths), len(mean), dtype=torch.bfloat16)
        states = torch.cat([*(example.states for example in batch), filler])
        states.sub_(mean.bfloat16()).mul_(F.dropout(1 / spread, MASKED_CHANNELS).bfloat16())
        with torch.autocast("cpu", torch.bfloat16):
            log_probs = head(states)
        targets = [example.target for example in batch]
        loss = F.ctc_loss(
            pad_sequence(list(log_probs[: sum(lengths)].split(lengths))),
            torch.cat(targets),
            lengths,
            [len(target) for target in targets],
            reduction="sum",
            zero_infinity=True,
        ) / sum(map(len, targets))
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(head.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
        if step % 500 == 0:
            print(f"step {step} of {len(batches)}: loss {sum(losses[-500:]) / 500:.3f}", flush=True)
    with torch.no_grad():  # The standardisation of the input becomes part of the first layer.
        head.project.weight /= spread
        head.project.bias -= head.project.weight @ mean
    return head.eval().requires_grad_(False)


def _batches(examples: list[Example], rng: random.Random) -> Iterator[list[Example]]:
    batch: list[Example] = []
    for example in rng.sample(examples, len(examples)):
        if sum(len(one.states) for one in (*batch, example)) > BATCH_FRAMES:
            yield batch
            batch = []
        batch.append(example)
    yield batch


def phoneme_error_rate(head: PhonemeHead, examples: list[Example]) -> float:
    errors = 0
    for example in examples:
        heard = head(example.states.float()).argmax(1).unique_consecutive()
        errors += Levenshtein.distance(heard[heard != BLANK].tolist(), example.target.tolist())
    return errors / sum(len(example.target) for example in examples)
