"""Piper voices, from a local `.onnx` file or by their name on Hugging Face."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from harness.audio import Audio
from harness.engines.base import Context, Engine, Options, Request
from harness.support.devices import resolve_device, threads
from harness.support.documents import suggestion
from harness.support.errors import EngineError
from harness.support.files import resolve
from harness.support.hub import hub_file

_NOISE_VALUES = 2**20  # a sentence of a minute uses them all; a longer one starts over


class PiperOptions(Options):
    model: str
    speaker: str | None = None
    length_scale: float | None = Field(None, gt=0)
    noise_scale: float | None = Field(None, ge=0)
    noise_w_scale: float | None = Field(None, ge=0)
    volume: float = Field(1.0, gt=0)
    normalize: bool = True


class Piper(Engine[PiperOptions]):
    options_class = PiperOptions

    def __init__(self, options: PiperOptions, context: Context) -> None:
        super().__init__(options, context)
        try:
            import onnx  # noqa: F401
            import piper
        except ImportError as error:
            raise EngineError(f"{error}; install this package with its `piper` extra") from error
        self._piper = piper
        self._voices: dict[str, Any] = {}
        self._voice(options.model)

    def _voice(self, name: str) -> Any:
        if name not in self._voices:
            model, config = (self._file(name, suffix) for suffix in ("", ".json"))
            self._voices[name] = self._piper.PiperVoice(
                session=_SeededSession(model, self.context.device),
                config=self._piper.PiperConfig.from_dict(json.loads(config.read_bytes())),
            )
        return self._voices[name]

    def _file(self, name: str, suffix: str) -> Path:
        if match := re.fullmatch(r"(([a-z]+)_[A-Z]+)-(\w+)-(x_low|low|medium|high)", name):
            locale, language, speaker, quality = match.groups()
            path = f"{language}/{locale}/{speaker}/{quality}/{name}.onnx{suffix}"
            return hub_file("rhasspy/piper-voices", path)
        if not (file := resolve(self.context.folder, name + suffix)).is_file():
            raise EngineError(
                f"{file} is missing; `model` is a file or a name like en_US-john-medium"
            )
        return file

    def weight_paths(self, options: PiperOptions) -> list[Path]:
        return [self._file(options.model, suffix) for suffix in ("", ".json")]

    def synthesize(self, request: Request, options: PiperOptions) -> Audio:
        voice = self._voice(options.model)
        speakers = voice.config.speaker_id_map
        if options.speaker is not None and options.speaker not in speakers:
            hint = suggestion(options.speaker, speakers) if speakers else "it has only one"
            raise EngineError(f"the model has no speaker {options.speaker!r}; {hint}")
        settings = self._piper.SynthesisConfig(
            speaker_id=speakers.get(options.speaker),
            normalize_audio=options.normalize,
            **options.model_dump(
                include={"length_scale", "noise_scale", "noise_w_scale", "volume"}
            ),
        )
        voice.session.random = np.random.default_rng(request.seed)
        chunks = [chunk.audio_float_array for chunk in voice.synthesize(request.text, settings)]
        return Audio.from_array(np.concatenate([np.zeros(0), *chunks]), voice.config.sample_rate)


class _SeededSession:
    """The model with its random nodes turned into inputs.

    ONNX Runtime can be seeded only before a session is made, so a take would otherwise depend on
    the takes before it.
    """

    def __init__(self, path: Path, device: str) -> None:
        import onnx
        import onnxruntime

        model = onnx.load(path)
        self._inputs = _expose_noise(model.graph)
        self.random = np.random.default_rng()
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = threads() or 0
        settings.add_session_config_entry("session.intra_op.allow_spinning", "0")
        cuda = "CUDAExecutionProvider"
        providers: list[Any] = ["CPUExecutionProvider"]
        if cuda in onnxruntime.get_available_providers() and resolve_device(device) != "cpu":
            index = resolve_device(device).partition(":")[2]
            # The default would time every convolution algorithm again for each new length.
            providers.insert(0, (cuda, {"device_id": index, "cudnn_conv_algo_search": "HEURISTIC"}))
        self._session = onnxruntime.InferenceSession(model.SerializeToString(), settings, providers)
        if device.startswith("cuda") and cuda not in self._session.get_providers():
            raise EngineError(
                f"device {device!r} was asked for, but ONNX Runtime has no CUDA; install "
                "onnxruntime-gpu, or set `device: cpu` for this voice"
            )

    def run(self, outputs: Any, inputs: dict[str, Any]) -> Any:
        noise = {n: self.random.standard_normal(_NOISE_VALUES, np.float32) for n in self._inputs}
        return self._session.run(outputs, inputs | noise)


def _expose_noise(graph: Any) -> list[str]:
    """Replaces each RandomNormalLike by the first values of a new input, and names those."""
    from onnx import TensorProto, helper

    def constant(name: str, value: int) -> Any:
        tensor = helper.make_tensor(name, TensorProto.INT64, [], [value])
        return helper.make_node("Constant", [], [name], value=tensor)

    inputs: list[str] = []
    nodes = []
    for node in graph.node:
        if node.op_type != "RandomNormalLike":
            nodes.append(node)
            continue
        n = f"noise{len(inputs)}"
        inputs.append(n)
        graph.input.append(helper.make_tensor_value_info(n, TensorProto.FLOAT, [_NOISE_VALUES]))
        nodes += [
            constant(f"{n}.0", 0),
            constant(f"{n}.1", 1),
            constant(f"{n}.all", _NOISE_VALUES),
            helper.make_node("Size", node.input, [f"{n}.size"]),
            helper.make_node("Shape", node.input, [f"{n}.shape"]),
            helper.make_node("Range", [f"{n}.0", f"{n}.size", f"{n}.1"], [f"{n}.range"]),
            helper.make_node("Mod", [f"{n}.range", f"{n}.all"], [f"{n}.index"]),
            helper.make_node("Gather", [n, f"{n}.index"], [f"{n}.flat"]),
            helper.make_node("Reshape", [f"{n}.flat", f"{n}.shape"], node.output),
        ]
    graph.ClearField("node")
    graph.node.extend(nodes)
    return inputs
