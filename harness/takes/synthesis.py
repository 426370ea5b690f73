"""Draws takes from one voice's engine, and turns whatever goes wrong into that take's error."""

import hashlib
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
from harness.support.credentials import redact
from harness.support.devices import release_memory
from harness.support.documents import suggestion
from harness.support.errors import ClipError, EngineError, EngineTimeoutError, VoicesError
from harness.support.files import resolve
from harness.support.printing import printable

TIMEOUTS_IN_A_ROW = 3  # after which the engine counts as dead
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

    def _open(self) -> Engine[Any]:
        if self.dead:
            raise EngineError(self.dead)
        if self._engine is None:
            try:
                self._engine = _guarded(self.voice.open_engine)
                self._styles = _guarded(self._engine.styles)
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
        identity = _guarded(self._open().weights_identity)
        return identity and printable(redact(identity))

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
                    self._started[request] = self._pool.apply_async(self._speak, [request])

    def _speak(self, request: Request) -> Spoken | str:
        try:
            engine, options = self._open(), self.voice.style(request.style).options
            request = replace(request, style=self._engine_style(request.style, options))
            audio = _guarded(lambda: engine.synthesize(request, options))
            embedding = _guarded(lambda: engine.style_embedding(request, audio))
        except VoicesError as error:
            self._timeouts = self._timeouts + 1 if isinstance(error, EngineTimeoutError) else 0
            if isinstance(error, EngineError) or self._timeouts >= TIMEOUTS_IN_A_ROW:
                self.dead = str(error)
            return str(error)
        self._timeouts = 0
        return Spoken(audio, None if embedding is None else tuple(embedding))

    def _engine_style(self, style: str, options: Options) -> str:
        name = options.style or style
        if not self._styles or name in self._styles:
            return name
        for offered in self._styles:
            if offered.lower() == name.lower() or {offered.lower(), name} <= set(NEUTRAL_NAMES):
                return offered
        raise ClipError(f"the engine has no style {name!r}; {suggestion(name, self._styles)}")

    def close(self) -> None:
        if self._pool:
            self._pool.terminate()
        engine, self._engine, self._pool, self._started = self._engine, None, None, {}
        if engine:
            try:
                _guarded(engine.close)
            except VoicesError as error:
                self.close_error = str(error)
            finally:
                del engine
                if self.voice.engine_class.holds_model:
                    release_memory()


def _guarded(call: Callable[[], T]) -> T:
    """Engines run users' and other packages' code, which may raise anything and quote a key."""
    try:
        return call()
    except VoicesError as error:
        raise type(error)(redact(str(error))) from None
    except (Exception, SystemExit) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}:{frame.lineno}"
        raise ClipError(redact(f"{type(error).__name__} at {place}: {error}")[:2000]) from None
