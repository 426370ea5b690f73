"""Whisper's decoder over a batch in which each row goes at its own pace."""

from collections.abc import Sequence

import numpy as np
import torch
import torch.nn.functional as F
from rapidfuzz.distance import Prefix
from torch import Tensor
from whisper.model import Whisper
from whisper.tokenizer import get_tokenizer

from harness.measure.text import language_rules
from harness.measure.whisper.attention import Rows
from harness.measure.whisper.encoder import Encoded
from harness.support.errors import VoicesError

_GUESSED = 16  # tokens of the draft that one pass tries

# Each layer's keys and values of the text so far: 2, row, head, position, channel
_Cache = list[Tensor]


class Decoder:
    def __init__(self, model: Whisper, language: str) -> None:
        self.model = model
        try:
            if not model.is_multilingual and language != "en":
                raise ValueError("it knows English alone")
            self.tokenizer = tokenizer = get_tokenizer(
                model.is_multilingual, num_languages=model.num_languages, language=language
            )
            self.prefix = list(tokenizer.sot_sequence_including_notimestamps)
        except ValueError as error:
            raise VoicesError(
                f"the recognizer cannot hear language {language!r}: {error}"
            ) from error
        self._space = language_rules(language).space
        self.eot: int = tokenizer.eot
        self.max_tokens: int = model.dims.n_text_ctx - len(self.prefix) - 1
        self._banned = torch.zeros(self.eot + 1, device=model.device)
        self._banned[list(tokenizer.non_speech_tokens)] = -torch.inf
        self._blank = [*tokenizer.encode(" "), self.eot]
        self._heads = [row.nonzero()[:, 0] for row in model.alignment_heads.to_dense()]

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = self.tokenizer.encoding.encode_ordinary(text)
        return tokens

    def sentence(self, text: str) -> list[int]:
        """The tokens of a whole transcript, as many as fit."""
        return self.encode(self._space + text.strip())[: self.max_tokens] if text.strip() else []

    def score(self, audio: Encoded, texts: Sequence[list[int]], skip: int = 0) -> list[list[float]]:
        """The log-probability of each token of each text for one clip, and then of its end.

        The texts all begin with the same `skip` tokens, which are run once and score 0.
        """
        shared = len(self.prefix) + skip - 1
        starts = [0] + [shared] * (len(texts) - 1)
        fed = [(self.prefix + text)[start:] for text, start in zip(texts, starts, strict=True)]
        hidden = self._forward(audio, fed, starts, [], shared=shared)
        wanted = [[*text[skip:], self.eot] for text in texts]
        found = self._logits(hidden, [len(tokens) for tokens in wanted])
        return [
            [0.0] * skip + logits.log_softmax(-1)[range(len(tokens)), tokens].tolist()
            for tokens, logits in zip(wanted, found, strict=True)
        ]

    def attention(self, audio: Encoded, texts: Sequence[list[int]]) -> list[np.ndarray]:
        """Where the alignment heads look before each token and the end: head, token, frame."""
        maps: list[Tensor] = []
        self._forward(audio, [self.prefix + text for text in texts], [0] * len(texts), [], maps)
        stacked = torch.cat(maps, 1)[:, :, len(self.prefix) - 1 :].cpu().numpy()
        return [
            stacked[row, :, : len(text) + 1, : audio.frames[row]] for row, text in enumerate(texts)
        ]

    def transcribe(
        self, audio: Encoded, drafts: Sequence[list[int]], limits: Sequence[int]
    ) -> list[list[int]]:
        """Each row's greedy transcript, of at most `limits` tokens.

        The draft only saves passes. Each pass shows how far greedy decoding would have followed a
        guess from the draft, so the transcript is the same whatever the draft says.
        """
        cache: _Cache = []
        heard: list[list[int]] = [[] for _ in drafts]
        room = [min(limit, self.max_tokens) for limit in limits]
        while going := [i for i, row in enumerate(heard) if self.eot not in row[-1:] and room[i]]:
            guesses = {i: _guess(drafts[i], heard[i])[: min(_GUESSED, room[i] - 1)] for i in going}
            fed = [
                (row[-1:] or self.prefix) + guesses[i] if i in guesses else []
                for i, row in enumerate(heard)
            ]
            starts = [len(self.prefix) + len(row) - 1 if row else 0 for row in heard]
            hidden = self._forward(audio, fed, starts, cache)
            found = self._logits([hidden[i] for i in going], [len(guesses[i]) + 1 for i in going])
            for i, logits in zip(going, found, strict=True):
                if not heard[i]:
                    logits[0, self._blank] = -torch.inf
                best = (logits + self._banned).max(-1).indices.tolist()
                agreed = best[: Prefix.similarity(best, guesses[i]) + 1]
                heard[i] += agreed
                room[i] -= len(agreed)
        return [[token for token in row if token != self.eot] for row in heard]

    def _logits(self, hidden: Sequence[Tensor], counts: list[int]) -> Sequence[Tensor]:
        """For the last `counts` positions of each row."""
        decoder = self.model.decoder
        x = decoder.ln(torch.cat([row[-n:] for row, n in zip(hidden, counts, strict=True)]))
        vocabulary = decoder.token_embedding.weight[: self.eot + 1]  # no timestamps or tasks
        return torch.split((vocabulary @ x.T).T.float().contiguous(), counts)

    def _forward(
        self,
        audio: Encoded,
        texts: Sequence[list[int]],
        starts: Sequence[int],
        cache: _Cache,
        maps: list[Tensor] | None = None,
        shared: int = 0,
    ) -> Sequence[Tensor]:
        """Runs each row's tokens from its start, after those that `cache` holds.

        The first row lends the others its first `shared` positions.
        """
        decoder, device = self.model.decoder, self.model.device
        lengths = [len(text) for text in texts]
        rows = Rows(lengths, self.model.dims.n_text_head, device)
        length = max(start + count for start, count in zip(starts, lengths, strict=True))
        steps = torch.arange(length, device=device)
        positions = torch.tensor(starts, device=device)[:, None] + steps[: max(lengths)]
        at, causal = positions[rows.filled], (steps <= positions[..., None])[:, None]
        tokens = torch.tensor([token for text in texts for token in text], device=device)
        x: Tensor = decoder.token_embedding(tokens) + decoder.positional_embedding[at]
        for layer, (block, memory) in enumerate(zip(decoder.blocks, audio.layers, strict=True)):
            own, cross, normed = block.attn, block.cross_attn, block.attn_ln(x)
            new = rows.by_head(
                torch.stack([_linear(own.key, normed), _linear(own.value, normed)], 1)
            )
            past = _with_room(cache, layer, new, len(texts), length)
            past[:, rows.row, :, at] = new
            past[:, 1:, :, :shared] = past[:, :1, :, :shared]
            queries = rows.grid(_linear(own.query, normed))
            attended = F.scaled_dot_product_attention(queries, past[0], past[1], causal)
            x += _linear(own.out, rows.flat(attended))
            queries = rows.grid(_linear(cross.query, block.cross_attn_ln(x)))
            if maps is not None and len(self._heads[layer]):
                maps.append(memory.own_weights(queries, self._heads[layer]))
                if not any(map(len, self._heads[layer + 1 :])):
                    break
            x += _linear(cross.out, rows.flat(memory.attend(queries)))
            x += _linear(block.mlp[2], F.gelu(_linear(block.mlp[0], block.mlp_ln(x))))
        return torch.split(x, lengths)


def _guess(draft: list[int], heard: list[int]) -> list[int]:
    """How the draft goes on from the nearest place where it has the token that was heard last."""
    if not heard:
        return draft
    places = [end for end, token in enumerate(draft, 1) if token == heard[-1]]
    return draft[min(places, key=lambda end: abs(end - len(heard))) :] if places else []


def _linear(layer: torch.nn.Linear, x: Tensor) -> Tensor:
    """With the weights on the left, a CPU's BLAS is up to twice as fast for a few rows."""
    bias: Tensor | None = layer.bias
    return (layer.weight @ x.T if bias is None else bias[:, None].addmm(layer.weight, x.T)).T


def _with_room(cache: _Cache, layer: int, new: Tensor, rows: int, length: int) -> Tensor:
    """The layer's keys and values for `length` positions. Writing to them updates the cache."""
    if layer == len(cache):
        cache.append(new.new_zeros(2, rows, new.shape[2], length, new.shape[3]))
    if (short := length - cache[layer].shape[3]) > 0:
        cache[layer] = F.pad(cache[layer], (0, 0, 0, short + _GUESSED))
    return cache[layer][:, :, :, :length]
