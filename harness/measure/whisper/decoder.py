"""Whisper's decoder over a batch in which each row goes at its own pace."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from rapidfuzz.distance import Prefix
from torch import Tensor

from harness.measure.text import language_rules
from harness.measure.whisper.arithmetic import NotFiniteError
from harness.measure.whisper.assets import tokenizer
from harness.measure.whisper.attention import Memory, Rows, to_device
from harness.measure.whisper.encoder import Encoded
from harness.measure.whisper.padding import CLUSTERS
from harness.measure.whisper.weights import Whisper
from harness.support.errors import VoicesError

_GUESSED = 16  # tokens of the draft that one pass tries
_LOGIT_ROWS = {"cpu": 64, "cuda": 1024}  # computed at a time; each takes 200 kB

# Each layer's keys and values of the text so far: row, position, 2, head, channel
_Cache = list[Tensor]


class Candidate(NamedTuple):
    """A text to score against one clip of a batch."""

    row: int
    tokens: list[int]  # with the end-of-text token, if that is to be scored too
    skip: int = 0  # the first tokens, which are context only and score 0


class Decoder:
    def __init__(self, model: Whisper, language: str) -> None:
        self.model = model
        try:
            self.tokenizer = tokenizer(model.dims.n_vocab, language)
            self.prefix = list(self.tokenizer.sot_sequence_including_notimestamps)
        except ValueError as error:
            raise VoicesError(
                f"the recognizer cannot hear language {language!r}: {error}"
            ) from error
        self._space = language_rules(language).space
        self.eot: int = self.tokenizer.eot
        self.max_tokens = model.dims.n_text_ctx - len(self.prefix) - 1
        banned = np.zeros((2, self.eot + 1), np.float32)  # later on, and at the first token
        banned[:, list(self.tokenizer.non_speech_tokens)] = -np.inf
        banned[1, [*self.tokenizer.encode(" "), self.eot]] = -np.inf
        self._banned = to_device(banned, model.device)
        self._heads = {
            layer: self._indices(heads)
            for layer, heads in enumerate(model.alignment_heads)
            if heads
        }

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = self.tokenizer.encoding.encode_ordinary(text)
        return tokens

    def sentence(self, text: str) -> list[int]:
        """The tokens of a whole transcript, as many as fit."""
        return self.encode(self._space + text.strip())[: self.max_tokens] if text.strip() else []

    def score(self, audio: Encoded, candidates: Sequence[Candidate]) -> list[list[float]]:
        """The log-probability of each token of each candidate, in one pass.

        A clip's candidates form a prefix tree, so what they begin with alike is run once.
        """
        trees = [_PrefixTree() for _ in audio.frames]
        paths = [trees[c.row].add(self.prefix + c.tokens[:-1]) for c in candidates]
        width = max(len(tree.tokens) for tree in trees)
        hidden = self._forward(
            audio,
            [tree.tokens for tree in trees],
            [depth for tree in trees for depth in tree.depths],
            np.stack([tree.ancestors(width) for tree in trees]),
        )
        offsets = [0, *accumulate(len(tree.tokens) for tree in trees)]
        nodes = [
            offsets[c.row] + node
            for c, path in zip(candidates, paths, strict=True)
            for node in path[len(self.prefix) - 1 + c.skip :]
        ]
        tokens = [token for c in candidates for token in c.tokens[c.skip :]]
        found = iter(self._log_probabilities(hidden, np.array(nodes), np.array(tokens)).tolist())
        return [[0.0] * c.skip + list(islice(found, len(c.tokens) - c.skip)) for c in candidates]

    def attention(self, audio: Encoded, texts: Sequence[list[int] | None]) -> list[np.ndarray]:
        """Where the alignment heads look before each token and the end: head, token, frame.

        A row without a text costs nothing, and has no tokens in the result.
        """
        fed, maps = [[] if text is None else self.prefix + text for text in texts], list[Tensor]()
        self._continue(audio, fed, [0] * len(fed), maps=maps)
        stacked = _finite(torch.cat(maps, 1)[:, :, len(self.prefix) - 1 :, CLUSTERS:])
        return [
            stacked[row, :, : 0 if text is None else len(text) + 1, : audio.frames[row]]
            for row, text in enumerate(texts)
        ]

    def transcribe(
        self, audio: Encoded, drafts: Sequence[list[int]], limits: Sequence[int]
    ) -> list[list[int]]:
        """Each row's greedy transcript, of at most `limits` tokens, by speculative decoding.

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
            hidden = self._continue(audio, fed, starts, cache)
            ends = list(accumulate(map(len, fed)))
            places = [(i, n) for i in going for n in range(len(guesses[i]) + 1)]
            chosen = iter(
                self._most_likely(
                    hidden[self._indices([ends[i] - len(guesses[i]) - 1 + n for i, n in places])],
                    self._indices([not heard[i] and not n for i, n in places]),
                )
            )
            for i in going:
                best = list(islice(chosen, len(guesses[i]) + 1))
                agreed = best[: Prefix.similarity(best, guesses[i]) + 1]
                heard[i] += agreed
                room[i] -= len(agreed)
        return [[token for token in row if token != self.eot] for row in heard]

    def _indices(self, values: Sequence[int] | np.ndarray) -> Tensor:
        return to_device(np.asarray(values, np.int64), self.model.device)

    def _logits(self, hidden: Tensor) -> Iterator[tuple[slice, Tensor]]:
        """Some rows at a time, without timestamps or tasks."""
        text, step = self.model.text, _LOGIT_ROWS[self.model.device.type]
        for start in range(0, len(hidden), step):
            rows = slice(start, start + step)
            yield rows, text.logits(text.ln(hidden[rows]))[:, : self.eot + 1].float()

    def _most_likely(self, hidden: Tensor, is_first: Tensor) -> list[int]:
        best = [
            torch.stack(self._banned[is_first[rows]].add_(logits).max(-1))
            for rows, logits in self._logits(hidden)
        ]
        tokens: list[int] = _finite(torch.cat(best, 1))[1].astype(int).tolist()
        return tokens

    def _log_probabilities(
        self, hidden: Tensor, nodes: np.ndarray, tokens: np.ndarray
    ) -> np.ndarray:
        """Of each token after the position of its node."""
        distinct, index = np.unique(nodes, return_inverse=True)
        found = hidden.new_empty(len(nodes), dtype=torch.float32)
        for rows, logits in self._logits(hidden[self._indices(distinct)]):
            (wanted,) = np.nonzero((rows.start <= index) & (index < rows.stop))
            at, row, token = self._indices(
                np.stack([wanted, index[wanted] - rows.start, tokens[wanted]])
            )
            found[at] = logits.log_softmax(-1)[row, token]
        return _finite(found)

    def _continue(
        self,
        audio: Encoded,
        texts: Sequence[list[int]],
        starts: Sequence[int],
        cache: _Cache | None = None,
        maps: list[Tensor] | None = None,
    ) -> Tensor:
        """Runs each row's tokens from its start, after those that `cache` holds."""
        ends = [start + len(text) for start, text in zip(starts, texts, strict=True)]
        positions = [
            at for start, end in zip(starts, ends, strict=True) for at in range(start, end)
        ]
        grid = np.array(starts)[:, None] + np.arange(max(map(len, texts)))
        visible = np.arange(max(ends)) <= grid[..., None]
        return self._forward(audio, texts, positions, visible, starts, cache, maps)

    def _forward(
        self,
        audio: Encoded,
        texts: Sequence[list[int]],
        positions: list[int],
        visible: np.ndarray,
        starts: Sequence[int] | None = None,
        cache: _Cache | None = None,
        maps: list[Tensor] | None = None,
    ) -> Tensor:
        """The last block's output for the packed tokens.

        `visible` (row, token, slot) says which slots of the cache a token attends to, and a row's
        tokens fill the slots from its start. With `maps`, the pass only collects the alignment
        heads' weights there.
        """
        model, rows = self.model, Rows([len(text) for text in texts], self.model.device)
        starts = starts or [0] * len(texts)
        ends = [start + length for start, length in zip(starts, rows.lengths, strict=True)]
        row, slot = rows.places[0], rows.places[1] + self._indices(starts)[rows.places[0]]
        tokens = self._indices([token for text in texts for token in text])
        x = model.text.positions[self._indices(positions)] + model.text.embedding[tokens]
        bias = to_device(visible, model.device).to(x).log()[:, None]
        width, slots = x.shape[1], visible.shape[2]
        for layer, (block, memory) in enumerate(
            zip(model.decoder_blocks, audio.layers, strict=True)
        ):
            projected = block.query_key_value(block.attn_ln(x))
            new = projected[:, width:].unflatten(1, (2, model.dims.n_text_head, -1))
            past = _with_room(cache, layer, new, len(texts), slots)
            past[row, slot] = new
            keys, values = past.permute(2, 0, 3, 1, 4)
            x += block.out(Memory(keys, values, bias, ends).attend(projected[:, :width], rows))
            queries = block.cross_query(block.cross_ln(x))
            if maps is not None and layer in self._heads:
                maps.append(memory.weights(queries, rows, self._heads[layer]))
                if layer == max(self._heads):
                    break
            x += block.cross_out(memory.attend(queries, rows))
            block.add_feed_forward(x)
        return x


class _PrefixTree:
    """Token sequences in which those that begin alike share their first nodes."""

    def __init__(self) -> None:
        self.tokens: list[int] = []
        self.depths: list[int] = []
        self._nodes: dict[tuple[int, int], int] = {}  # by parent and token, parents first

    def add(self, tokens: list[int]) -> list[int]:
        """Returns the node of each token."""
        path, node = [], -1
        for depth, token in enumerate(tokens):
            node = self._nodes.setdefault((node, token), len(self.tokens))
            if node == len(self.tokens):
                self.tokens.append(token)
                self.depths.append(depth)
            path.append(node)
        return path

    def ancestors(self, size: int) -> np.ndarray:
        """A square in which a node's row marks itself and its ancestors."""
        marked = np.eye(size, dtype=bool)
        for (parent, _), node in self._nodes.items():
            if parent >= 0:
                marked[node] |= marked[parent]
        return marked


def _finite(result: Tensor) -> np.ndarray:
    """Brings a result to the host, which is the only place where the decoder waits for a GPU."""
    values = result.cpu().numpy()
    if not np.isfinite(values).all():
        raise NotFiniteError
    return values


def _guess(draft: list[int], heard: list[int]) -> list[int]:
    """How the draft goes on from the nearest place where it has the token that was heard last."""
    if not heard:
        return draft
    places = [end for end, token in enumerate(draft, 1) if token == heard[-1]]
    return draft[min(places, key=lambda end: abs(end - len(heard))) :] if places else []


def _with_room(cache: _Cache | None, layer: int, new: Tensor, rows: int, slots: int) -> Tensor:
    """The layer's keys and values in that many slots. Writing to them updates the cache."""
    if cache is None:
        return new.new_zeros(rows, slots, *new.shape[1:])
    if layer == len(cache):
        cache.append(new.new_zeros(rows, slots, *new.shape[1:]))
    if (short := slots - cache[layer].shape[1]) > 0:
        cache[layer] = F.pad(cache[layer], (0, 0, 0, 0, 0, 0, 0, short + _GUESSED))
    return cache[layer][:, :slots]
