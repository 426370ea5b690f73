"""Draws takes from one voice's engine, and turns whatever goes wrong into that take's error."""

import hashlib
import math
import os
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from multiprocessing.pool import AsyncResult, ThreadPool
from pathlib import Path
from typing import Any, TypeVar

from harness.audio import Audio
from harness.config.probes import Probe
from harness.config.voices import NEUTRAL_NAMES, Voice, neutral_among
from harness.engines import Engine, Options, Request
from harness.engines.weights import describe_weights
from harness.support.credentials import redact, register_secrets
from harness.support.devices import release_memory
from harness.support.documents import suggestion
from harness.support.errors import ClipError, EngineError, EngineTimeoutError, VoicesError
from harness.support.files import resolve
from harness.support.printing import excerpt, printable

TIMEOUTS_IN_A_ROW = 3  # after which the engine counts as dead
_ERROR_CHARACTERS = 2000
T = TypeVar("T")


@dataclass(frozen=True)
class Spoken:
    audio: Audio
    embedding: tuple[float, ...] | None


def request_for(voice: Voice, style: str, probe: Probe, take: int) -> Request:
    options = voice.style(style).options
    reference = options.reference and os.path.abspath(
        resolve(voice.context.folder, options.reference)
    )
    seed = _seed(voice, style, probe.text, take)
    return Request(
        voice.name,
        style,
        probe.id,
        probe.text,
        voice.language,
        take,
        seed,
        options.caption,
        reference,
    )


def _seed(voice: Voice, style: str, text: str, take: int) -> int | None:
    """Depends on nothing but the take itself, so order and selection cannot change it."""
    if voice.settings.seed is None:
        return None
    digest = hashlib.sha256(repr((voice.settings.seed, style, text, take)).encode()).digest()
    return int.from_bytes(digest[:4]) >> 1


class Speaker:
    def __init__(self, voice: Voice) -> None:
        self.voice = voice
        self._engine: Engine[Any] | None = None
        self._styles: list[str] | None = None
        self.dead: str | None = None  # why no further take will be tried
        self.close_error: str | None = None  # why the engine failed to close
        self._pool: ThreadPool | None = None  # its threads are daemons, so Ctrl-C need not wait
        self._started: dict[Request, AsyncResult[Spoken | str]] = {}
        self._timeouts = 0
        self._embedding_length: int | None = None
        register_secrets([options.model_dump() for options in self._all_options])

    @property
    def _all_options(self) -> list[Options]:
        return [style.options for style in (self.voice.other_style, *self.voice.styles.values())]

    def _open(self) -> Engine[Any]:
        if self.dead:
            raise EngineError(self.dead)
        if self._engine is None:
            try:
                options = self.voice.other_style.options
                context = replace(self.voice.context, voice=self.voice.name)
                engine = self._engine = _guarded(lambda: self.voice.engine_class(options, context))
                self._styles = _guarded(lambda: _style_names(engine))
            except VoicesError as error:
                self.dead = str(error)
                raise EngineError(self.dead) from None
        return self._engine

    def styles(self) -> list[str]:
        """The voice's styles with neutral first. Only `styles: all` asks the engine."""
        names = list(self.voice.styles)
        if self.voice.all_styles:
            self._open()
            if not self._styles:
                raise EngineError("this engine cannot list its styles; name them under `styles`")
            renamed = {style.options.style: style.name for style in self.voice.styles.values()}
            names = list(dict.fromkeys([*(renamed.get(s, s) for s in self._styles), *names]))
        neutral = self.voice.settings.neutral or neutral_among(names) or names[0]
        return [neutral, *(name for name in names if name != neutral)]

    def weights_identity(self) -> str | None:
        """Names the weights that speak, or is None if the engine cannot tell. Opens the engine."""
        engine = self._open()

        def identity() -> str | None:
            usual, *by_style = map(engine.weight_paths, self._all_options)
            further = (path for paths in by_style for path in paths if path not in usual)
            parts = filter(None, [engine.weights_identity(), describe_weights(further)])
            return printable(redact(", ".join(parts))) or None

        return _guarded(identity)

    def speak(self, requests: Sequence[Request]) -> Iterator[Spoken | str]:
        """Each request's audio, or the reason why it has none."""
        for index, request in enumerate(requests):
            started = self._started.pop(request, None)
            answer = started.get() if started else self._speak(request)
            if index == 0:  # alone, so that set-up happens once
                self.start(requests[1:])
            yield answer

    def start(self, requests: Sequence[Request]) -> None:
        """Begins on takes that `speak` will be asked for, if the engine can work meanwhile."""
        if self._engine and (self._engine.remote or self._engine.concurrency > 1):
            for request in requests:
                self._pool = self._pool or ThreadPool(self._engine.concurrency)
                if request not in self._started:
                    self._started[request] = self._pool.apply_async(
                        self._speak_in_thread, [request]
                    )

    def _speak_in_thread(self, request: Request) -> Spoken | str:
        try:
            return self._speak(request)
        except KeyboardInterrupt:  # not the user's, which only the main thread receives
            return "the engine raised KeyboardInterrupt"

    def _speak(self, request: Request) -> Spoken | str:
        try:
            engine, options = self._open(), self.voice.style(request.style).options
            spoken = _guarded(lambda: self._synthesize(engine, request, options))
        except VoicesError as error:
            self._timeouts = self._timeouts + 1 if isinstance(error, EngineTimeoutError) else 0
            if isinstance(error, EngineError) or self._timeouts >= TIMEOUTS_IN_A_ROW:
                self.dead = str(error)
            return str(error)
        self._timeouts = 0
        return spoken

    def _synthesize(self, engine: Engine[Any], request: Request, options: Options) -> Spoken:
        request = replace(request, style=self._engine_style(request.style, options))
        if not isinstance(audio := engine.synthesize(request, options), Audio):
            raise ClipError(f"the engine returned {type(audio).__name__} in place of Audio")
        audio = Audio.from_array(audio.samples, audio.rate)  # checks its shape, rate and length
        embedding = engine.style_embedding(request, audio)
        return Spoken(audio, None if embedding is None else self._checked(embedding))

    def _checked(self, embedding: Sequence[float]) -> tuple[float, ...]:
        """A cosine distance needs finite vectors of one length, none of them zero."""
        values = tuple(map(float, embedding))
        if not values:
            raise ClipError("the style embedding is empty")
        if not math.isfinite(squared_norm := sum(value * value for value in values)):
            raise ClipError("the style embedding holds NaN or infinity")
        if squared_norm == 0:
            raise ClipError("the style embedding is all zeros")
        self._embedding_length = self._embedding_length or len(values)
        if len(values) != self._embedding_length:
            raise ClipError(
                f"the style embedding has {len(values)} values, but an earlier take's had "
                f"{self._embedding_length}"
            )
        return values

    def _engine_style(self, style: str, options: Options) -> str:
        name = options.style or style
        if not self._styles or name in self._styles:
            return name
        for offered in self._styles:
            if offered.lower() == name.lower() or {offered.lower(), name} <= set(NEUTRAL_NAMES):
                return offered
        raise ClipError(f"the engine has no style {name!r}; {suggestion(name, self._styles)}")

    def close(self) -> None:
        """Only the user's interrupt is raised. Any other failure is kept in `close_error`."""
        if self._pool:
            self._pool.terminate()
        engine, self._engine, self._pool, self._started = self._engine, None, None, {}
        if engine is not None:
            self._release(engine.close)
            del engine
            if self.voice.engine_class.holds_model:
                self._release(release_memory)  # which raises too, once CUDA has failed

    def _release(self, step: Callable[[], None]) -> None:
        try:
            _guarded(step)
        except VoicesError as error:
            self.close_error = self.close_error or f"the engine failed to close: {error}"


def _style_names(engine: Engine[Any]) -> list[str] | None:
    if (styles := engine.styles()) is None:
        return None
    names = list(map(str, styles))
    for name in names:
        if not name.strip() or "\n" in name or printable(name) != name:
            raise EngineError(f"the engine lists a style whose name cannot be used: {name!r}")
    return names


def _guarded(call: Callable[[], T]) -> T:
    """Engines run users' and other packages' code, which may raise anything and quote a key."""
    try:
        return call()
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if isinstance(error, BaseExceptionGroup) and error.subgroup(KeyboardInterrupt):
            raise KeyboardInterrupt from None
        kind = next(
            (k for k in (EngineError, EngineTimeoutError) if isinstance(error, k)), ClipError
        )
        raise kind(excerpt(_described(error), _ERROR_CHARACTERS)) from None


def _described(error: BaseException) -> str:
    captured = traceback.TracebackException.from_exception(error)  # survives a broken __str__
    if isinstance(error, VoicesError):
        return str(captured)
    frame = captured.stack[-1]
    place = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
    return f"{place}: {captured}".removesuffix(": ")
