"""Whisper's decoder over a batch whose rows share the padding's keys and values."""

from collections.abc import Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from whisper.model import Whisper
from whisper.tokenizer import get_tokenizer

from harness.errors import VoicesError
from harness.recognition.encoder import Encoded, KeysValues, keys_values, split_heads
from harness.text import language_rules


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

    def score(self, audio: Encoded, texts: Sequence[list[int]]) -> list[list[float]]:
        """The log-probability of each token of each row's text, and then of its end."""
        rows = zip(texts, self._logprobs_along(self._force(audio, texts, []), texts), strict=True)
        return [row[range(len(row)), [*text, self.eot]].tolist() for text, row in rows]

    def attention(self, audio: Encoded, texts: Sequence[list[int]]) -> list[np.ndarray]:
        """Where the alignment heads look before each token and the end: head, token, frame."""
        maps: list[Tensor] = []
        self._force(audio, texts, [], maps)
        stacked = torch.cat(maps, 1)[:, :, len(self.prefix) - 1 :].cpu().numpy()
        return [
            stacked[row, :, : len(text) + 1, : int(audio.frames[row])]
            for row, text in enumerate(texts)
        ]

    def transcribe(
        self, audio: Encoded, drafts: Sequence[list[int]], limits: Sequence[int]
    ) -> list[list[int]]:
        """Each row's greedy transcript, of at most `limits` tokens.

        The draft only saves steps. One pass shows how far greedy decoding would have followed it,
        and decoding goes on from there, so the transcript is the same whatever the draft says.
        """
        cache: list[KeysValues] = []
        hidden = self._force(audio, drafts, cache)
        heard = []
        for draft, logprobs in zip(drafts, self._logprobs_along(hidden, drafts), strict=True):
            allowed = logprobs + self._banned
            allowed[0, self._blank] = -torch.inf
            best = allowed.argmax(-1).tolist()
            agreed = next((i for i, token in enumerate(draft) if token != best[i]), len(draft))
            heard.append(best[: agreed + 1])
        self._continue(audio, cache, heard, [min(limit, self.max_tokens) for limit in limits])
        return [[token for token in row if token != self.eot] for row in heard]

    def _continue(
        self, audio: Encoded, cache: list[KeysValues], rows: list[list[int]], limits: list[int]
    ) -> None:
        """Extends each row greedily, in place, until it ends."""
        while going := [i for i, r in enumerate(rows) if r[-1] != self.eot and len(r) < limits[i]]:
            if 3 * len(going) <= 2 * len(rows):  # dropping rows copies the rest, so not each time
                audio, cache = audio.select(going), [(k[going], v[going]) for k, v in cache]
                rows, limits = [rows[i] for i in going], [limits[i] for i in going]
                going = list(range(len(going)))
            last = self._tensor([row[-1:] for row in rows])
            at = self._tensor([[len(self.prefix) + len(row) - 1] for row in rows])
            logprobs = self._logprobs(self._forward(audio, last, at, cache)[going, 0])
            for i, token in zip(going, (logprobs + self._banned).argmax(-1).tolist(), strict=True):
                rows[i].append(token)

    def _tensor(self, values: Sequence[object]) -> Tensor:
        return torch.tensor(values, device=self.model.device)

    def _logprobs(self, hidden: Tensor) -> Tensor:
        decoder = self.model.decoder
        vocabulary = decoder.token_embedding.weight[: self.eot + 1]  # no timestamps or tasks
        return F.linear(decoder.ln(hidden), vocabulary).float().log_softmax(-1)

    def _logprobs_along(self, hidden: Tensor, texts: Sequence[list[int]]) -> Sequence[Tensor]:
        start = len(self.prefix) - 1
        rows = [hidden[i, start : start + len(text) + 1] for i, text in enumerate(texts)]
        return torch.split(self._logprobs(torch.cat(rows)), [len(row) for row in rows])

    def _force(
        self,
        audio: Encoded,
        texts: Sequence[list[int]],
        cache: list[KeysValues],
        maps: list[Tensor] | None = None,
    ) -> Tensor:
        rows = [self._tensor(self.prefix + text) for text in texts]
        tokens = pad_sequence(rows, batch_first=True, padding_value=self.eot)
        positions = torch.arange(tokens.shape[1], device=tokens.device).expand_as(tokens)
        return self._forward(audio, tokens, positions, cache, maps)

    def _forward(
        self,
        audio: Encoded,
        tokens: Tensor,
        positions: Tensor,
        cache: list[KeysValues],
        maps: list[Tensor] | None = None,
    ) -> Tensor:
        """Runs `tokens`, each at its own position, and stores their keys and values in `cache`."""
        decoder = self.model.decoder
        x: Tensor = decoder.token_embedding(tokens) + decoder.positional_embedding[positions]
        length = int(positions.max()) + 1
        causal = (torch.arange(length, device=x.device) <= positions[..., None])[:, None]
        for layer, block in enumerate(decoder.blocks):
            if maps is not None and not any(map(len, self._heads[layer:])):
                break
            normed = block.attn_ln(x)
            q = split_heads(block.attn.query(normed), block.attn.n_head)
            k, v = self._remember(cache, layer, keys_values(block.attn, normed), positions, length)
            attended = F.scaled_dot_product_attention(q, k, v, attn_mask=causal)
            x = x + block.attn.out(attended.transpose(1, 2).flatten(2))
            q = split_heads(block.cross_attn.query(block.cross_attn_ln(x)), block.attn.n_head)
            attended, weights = _cross_attend(q, audio, layer)
            if maps is not None:
                maps.append(weights[:, self._heads[layer]].float())
            x = x + block.cross_attn.out(attended.transpose(1, 2).flatten(2))
            x = x + block.mlp(block.mlp_ln(x))
        return x

    @staticmethod
    def _remember(
        cache: list[KeysValues], layer: int, new: KeysValues, positions: Tensor, length: int
    ) -> KeysValues:
        if layer == len(cache):
            cache.append(new)
            return new
        keys, values = cache[layer]
        if keys.shape[2] < length:
            room = (0, 0, 0, length - keys.shape[2] + 16)
            keys, values = cache[layer] = F.pad(keys, room), F.pad(values, room)
        index = positions[:, None, :, None].expand_as(new[0])
        keys.scatter_(2, index, new[0])
        values.scatter_(2, index, new[1])
        return keys[:, :, :length], values[:, :, :length]


def _cross_attend(q: Tensor, audio: Encoded, layer: int) -> tuple[Tensor, Tensor]:
    """One softmax over each row's own frames and the shared padding after them.

    Returns the result and the weights on the own frames. All rows meet the padding in one
    product, so it is never copied.
    """
    (own_keys, own_values), (keys, values) = audio.own[layer], audio.padding[layer]
    rows, heads, tokens, channels = q.shape
    width = own_keys.shape[2]
    q = q * channels**-0.5
    own = (torch.arange(width, device=q.device) < audio.frames[:, None])[:, None, None]
    shared_q = q.transpose(0, 1).reshape(heads, rows * tokens, channels)
    scores = (shared_q @ keys.mT).view(heads, rows, tokens, -1)
    front = scores[..., :width].transpose(0, 1)
    front.copy_(torch.where(own, q @ own_keys.mT, front))
    weights = scores.softmax(-1)
    front = weights[..., :width].transpose(0, 1)
    own_weights = front * own
    front.masked_fill_(own, 0)
    shared = (weights.flatten(1, 2) @ values).view(heads, rows, tokens, channels)
    return own_weights @ own_values + shared.transpose(0, 1), own_weights
