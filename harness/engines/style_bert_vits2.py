"""Style-Bert-VITS2's HTTP server."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from harness.audio import Audio
from harness.engines.base import Request
from harness.engines.server import Server, ServerOptions
from harness.support.documents import suggestion
from harness.support.errors import EngineError
from harness.support.files import resolve

_LANGUAGES = {"ja": "JP", "en": "EN", "zh": "ZH"}


class StyleBertVits2Options(ServerOptions):
    url: str = "http://127.0.0.1:5000"
    model: str  # its folder under model_assets
    speaker: str | None = None
    style_vectors: str | None = None  # the model's style_vectors.npy, as the style embedding


class StyleBertVits2(Server[StyleBertVits2Options]):
    options_class = StyleBertVits2Options
    fixed_options = Server.fixed_options | {"model", "style_vectors"}

    @cached_property
    def _models(self) -> dict[str, dict[str, Any]]:
        """By folder name. Ids shift when a model is added, and the server lists no names."""
        listing = self.json("GET", self.endpoint("/models/info")).items()
        return {PureWindowsPath(m["config_path"]).parent.name: m | {"id": i} for i, m in listing}

    @property
    def _model(self) -> dict[str, Any]:
        if (name := self.options.model) not in self._models:
            raise EngineError(f"the server has no model {name!r}; {suggestion(name, self._models)}")
        return self._models[name]

    def styles(self) -> list[str]:
        return list(self._model["style2id"])

    def weights_identity(self) -> str:
        return str(self._model["model_path"])

    def synthesize(self, request: Request, options: StyleBertVits2Options) -> Audio:
        query = {
            "text": request.text,
            "model_id": self._model["id"],  # servers up to 2.6.0 ignore the name
            "model_name": options.model,
            "speaker_name": options.speaker,
            "style": request.style,
            "reference_audio_path": request.reference,
            "language": _LANGUAGES.get(request.language, request.language),
        }
        given = {name: value for name, value in query.items() if value is not None}
        return self.audio("POST", self.endpoint("/voice"), params=options.params | given)

    def style_embedding(self, request: Request, audio: Audio) -> Sequence[float] | None:
        if self.options.style_vectors is None:
            return None
        vectors = np.load(resolve(self.context.folder, self.options.style_vectors))
        return list(map(float, vectors[self._model["style2id"][request.style]]))

    def discover(self) -> dict[str, dict[str, Any]]:
        return {n: {"model": n, "styles": list(m["style2id"])} for n, m in self._models.items()}
