"""A user's function or class, run in this process."""

import importlib
import importlib.util
import inspect
import random
import sys
from collections.abc import Callable, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from harness.audio import Audio
from harness.engines.base import Context, Engine, Options, Request
from harness.engines.template import OPTIONAL, values_of
from harness.engines.weights import named_paths
from harness.support.devices import resolve_device
from harness.support.errors import ClipError, EngineError
from harness.support.files import file_name, resolve
from harness.support.printing import excerpt
from harness.support.yaml_values import with_numbers


class PythonOptions(Options):
    target: str = Field(pattern=r"^.+:\w+$")  # say.py:Voice or package.module:say
    init: dict[str, Any] = {}  # for a class's constructor
    params: dict[str, Any] = {}  # for each call


class Python(Engine[PythonOptions]):
    options_class = PythonOptions
    fixed_options = frozenset({"target", "init"})

    def __init__(self, options: PythonOptions, context: Context) -> None:
        super().__init__(options, context)
        target = self._load(*options.target.rsplit(":", 1))
        if inspect.isclass(target):
            offered = self._wanted(target, {"folder": context.folder})
            target = target(**offered | with_numbers(options.init, float))
        self._target = target

    def _load(self, source: str, name: str) -> Any:
        path = resolve(self.context.folder, source) if source.endswith(".py") else None
        if (folder := str(path.parent if path else self.context.folder)) not in sys.path:
            sys.path.append(folder)
        if path is None:
            return getattr(importlib.import_module(source), name)
        spec = importlib.util.spec_from_file_location(f"voices_{file_name(str(path))}", path)
        if not (path.is_file() and spec and spec.loader):
            raise EngineError(f"{path} is missing")
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        self._module = spec.name
        spec.loader.exec_module(module)
        return getattr(module, name)

    def _wanted(self, function: Callable[..., Any], offered: dict[str, Any]) -> dict[str, Any]:
        """The offered arguments that `function` names, and the device if it names that."""
        names = inspect.signature(getattr(function, "forward", function)).parameters
        if inspect.isclass(function):
            names = inspect.signature(function).parameters
        wanted = {name: value for name, value in offered.items() if name in names}
        for name in wanted.keys() & OPTIONAL:
            if wanted[name] is None and names[name].default is not inspect.Parameter.empty:
                del wanted[name]
        if "device" in names:
            wanted["device"] = resolve_device(self.context.device)
        return wanted

    def synthesize(self, request: Request, options: PythonOptions) -> Audio:
        if request.seed is not None:
            random.seed(request.seed)
            np.random.seed(request.seed)
            if torch := sys.modules.get("torch"):
                torch.manual_seed(request.seed)
        params = with_numbers(options.params, float)
        offered = values_of(request, params)
        text = offered.pop("text")
        result = self._target(text, **params | self._wanted(self._target, offered))
        if not (isinstance(result, tuple | list) and len(result) == 2):
            shown = excerpt(repr(result), 60)
            raise ClipError(f"{options.target} must return (samples, rate), not {shown}")
        samples, rate = reversed(result) if isinstance(result[0], Real) else result
        return Audio.from_array(_array(samples), rate)

    def weight_paths(self, options: PythonOptions) -> list[Path]:
        source = options.target.rpartition(":")[0]
        return list(named_paths([source, options.init, options.params], self.context.folder))

    def styles(self) -> list[str] | None:
        styles = getattr(self._target, "styles", None)
        styles = styles() if callable(styles) else styles
        return None if styles is None else list(map(str, styles))

    def style_embedding(self, request: Request, audio: Audio) -> Sequence[float] | None:
        embed = getattr(self._target, "style_embedding", None)
        return (
            list(map(float, np.ravel(_array(embed(audio.samples, audio.rate))))) if embed else None
        )

    def close(self) -> None:
        target, self._target = self._target, None
        sys.modules.pop(getattr(self, "_module", ""), None)  # with any model that it holds
        if close := getattr(target, "close", None):
            close()


def _array(values: Any) -> Any:
    if hasattr(values, "detach"):  # a torch tensor, on any device
        values = values.detach().cpu()
        return (values.float() if values.is_floating_point() else values).numpy()
    return values
