"""Style-Bert-VITS2's HTTP server.

The server picks each model's newest checkpoint when it starts or is refreshed, and keeps it. A
voice therefore refreshes it first, or it would judge the weights from before a retrain.
"""

import hashlib
import os
import tempfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any, Self

import numpy as np
from filelock import FileLock
from pydantic import model_validator

from harness.audio import Audio
from harness.engines.base import Request
from harness.engines.server import Server, ServerOptions, StatusError, is_loopback, server_address
from harness.engines.template import fill_text
from harness.engines.weights import describe_weights, named_paths
from harness.support.documents import suggestion
from harness.support.errors import ClipError, EngineError
from harness.support.files import resolve

_LANGUAGES = {"ja": "JP", "en": "EN", "zh": "ZH"}
# The server ignores what it does not know, such as these names from its Python interface.
_HTTP_NAMES = {"noise_w": "noisew", "line_split": "auto_split"}

ModelInfo = dict[str, Any]  # an entry of /models/info, with its key as `id`


class StyleBertVits2Options(ServerOptions):
    url: str = "http://127.0.0.1:5000"
    model: str  # its folder under model_assets
    speaker: str | None = None
    style_vectors: str | None = None  # the model's style_vectors.npy, as the style embedding
    weights: str | None = None  # the checkpoint that the server must hold
    refresh: bool = True

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not (self.refresh or self.weights):
            raise ValueError(
                "with `refresh: false` the server may hold an old checkpoint; name the one that "
                "would ship with `weights`"
            )
        if wrong := _HTTP_NAMES.keys() & self.params.keys():
            raise ValueError(f"the server calls `{min(wrong)}` `{_HTTP_NAMES[min(wrong)]}`")
        return self


class StyleBertVits2(Server[StyleBertVits2Options]):
    options_class = StyleBertVits2Options
    fixed_options = Server.fixed_options | {"model", "style_vectors", "weights", "refresh"}

    @cached_property
    def _turn(self) -> FileLock:
        """Keeps one worker's refresh from emptying the server's list of models while another
        uses it. No time is lost, since the server speaks one take at a time anyway."""
        owner = repr((os.path.expanduser("~"), server_address(self.options.url)))
        name = f"voices-{hashlib.sha256(owner.encode()).hexdigest()[:16]}.lock"
        return FileLock(Path(tempfile.gettempdir(), name))

    def _models(self) -> dict[str, ModelInfo]:
        """By folder name. Ids shift when a model is added, and the server lists no names."""
        listing = self.json("GET", self.endpoint("/models/info")).items()
        return {PureWindowsPath(m["config_path"]).parent.name: m | {"id": i} for i, m in listing}

    def _held_now(self) -> ModelInfo:
        if (name := self.options.model) not in (models := self._models()):
            raise EngineError(f"the server has no model {name!r}; {suggestion(name, models)}")
        return models[name]

    @cached_property
    def _model(self) -> ModelInfo:
        """What the server held when this voice began."""
        with self._turn:
            if self.options.refresh:
                self._refresh()
            model = self._held_now()
        held, wanted = PureWindowsPath(model["model_path"]), self._wanted_weights
        if wanted and held.name != PureWindowsPath(wanted).name:
            raise EngineError(
                f"the server holds {held.as_posix()}, but `weights` is {wanted}. It takes the "
                "newest checkpoint in the model's folder when it starts or is refreshed."
            )
        return model

    @property
    def _wanted_weights(self) -> str:
        return fill_text(self.options.weights or "", {"voice": self.context.voice})

    def _refresh(self) -> None:
        try:
            self.send("POST", self.endpoint("/models/refresh"))
        except StatusError as error:
            if error.status != 500:
                raise
            raise EngineError(
                f"{error}. A folder under model_assets cannot be loaded, often because config.json "
                "and style_vectors.npy differ in their styles; the server's log names the cause."
            ) from None

    def styles(self) -> list[str]:
        return list(self._model["style2id"])

    def weights_identity(self) -> str:
        held = self._model["model_path"]
        names = [self._wanted_weights, held if is_loopback(self.options.url) else ""]
        visible = list(named_paths(names, self.context.folder))
        return describe_weights(visible[:1]) or PureWindowsPath(held).as_posix()

    def synthesize(self, request: Request, options: StyleBertVits2Options) -> Audio:
        query = {
            "text": request.text,
            "model_name": options.model,
            "speaker_name": options.speaker,
            "style": request.style,
            "language": _LANGUAGES.get(request.language, request.language),
            # Reference audio replaces the trained style, so a build's anchors are not sent.
            "reference_audio_path": options.reference
            and os.path.abspath(resolve(self.context.folder, options.reference)),
        }
        query = options.params | {name: v for name, v in query.items() if v is not None}
        first = self._model["model_path"]
        with self._turn:
            if (model := self._held_now())["model_path"] != first:
                raise EngineError(
                    f"the server changed from {first} to {model['model_path']} during the run"
                )
            query["model_id"] = model["id"]  # servers up to 2.6.0 ignore the name
            try:
                return self.audio("POST", self.endpoint("/voice"), params=query)
            except StatusError as error:
                raise ClipError(_explained(error, query, first)) from None

    def style_embedding(self, request: Request, audio: Audio) -> Sequence[float] | None:
        if self.options.style_vectors is None:
            return None
        vectors = np.load(resolve(self.context.folder, self.options.style_vectors))
        return list(map(float, vectors[self._model["style2id"][request.style]]))

    def discover(self) -> dict[str, dict[str, Any]]:
        voices: dict[str, dict[str, Any]] = {}
        for name, model in self._models().items():
            keys = {"model": name, "styles": list(model["style2id"])}
            if len(speakers := model["spk2id"]) > 1:
                voices |= {f"{name}-{one}": keys | {"speaker": one} for one in speakers}
            else:
                voices[name] = keys
        return voices


def _explained(error: StatusError, query: dict[str, Any], weights: str) -> str:
    """The server answers any failure of the model with a bare 500, so the likely cause is added."""
    if error.status == 422 and "string_too_long" in str(error):
        hint = (
            f"The text has {len(query['text'])} characters; shorten it, or raise `server.limit` "
            "in the server's config.yml."
        )
    elif error.status != 500:
        return str(error)
    elif query["language"] != "JP":
        hint = "A JP-Extra model speaks only Japanese; otherwise see the server's log."
    elif "reference_audio_path" in query:
        hint = "For `reference`, the server needs pyannote.audio and must see the same file."
    else:
        hint = f"The server's log says whether {weights} failed to load or to speak."
    return f"{error}. {hint}"
