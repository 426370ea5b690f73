"""What every HTTP engine shares: time limits, retries, size limits and honest errors."""

import json
import logging
import re
from email.utils import parsedate_to_datetime
from time import monotonic, sleep, time
from typing import Any, TypeVar

import httpx
from pydantic import Field

from harness.audio import MAX_BYTES, Audio, decode_audio
from harness.engines.base import Context, Engine, Options
from harness.engines.template import fill_text
from harness.support.credentials import expand_variables, redact
from harness.support.errors import ClipError, EngineError, EngineTimeoutError
from harness.support.printing import excerpt

CONNECT_SECONDS = 5
MAX_WAIT_SECONDS = 120
# Status 500 is the model's own failure, and trying until it passes would hide a flaky voice.
_TRANSIENT = {408, 409, 429, 502, 503, 504}
_ADDRESS = re.compile(
    r"http(?P<secure>s?)://([^/]*@)?(?P<host>\[.*?\]|[^:/?#]*)(:(?P<port>[^/?#]*))?"
)
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]")
_EXCERPT_CHARACTERS = 300
_SEARCHED_BYTES = 2**16  # of an answer, for an excerpt


def _without_keys(record: logging.LogRecord) -> bool:
    record.msg, record.args = redact(record.getMessage()), ()
    return True


logging.getLogger("httpx").addFilter(_without_keys)  # it logs each URL, query and all


class ServerOptions(Options):
    url: str = Field(pattern=r"^(https?://|\$\{)")
    headers: dict[str, str] = {}
    timeout: float = Field(120, gt=0)
    retries: int = Field(2, ge=0, le=10)
    concurrency: int = Field(1, ge=1, le=16)
    params: dict[str, Any] = {}


ServerOptionsT = TypeVar("ServerOptionsT", bound=ServerOptions)


class StatusError(ClipError):
    """The server refused one request."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class _TransientError(Exception):
    def __init__(self, final: ClipError, wait: float | None = None) -> None:
        self.final, self.wait = final, wait


class Server(Engine[ServerOptionsT]):
    fixed_options = frozenset({"url", "headers", "timeout", "retries", "concurrency"})
    remote = True
    holds_model = False

    def __init__(self, options: ServerOptionsT, context: Context) -> None:
        super().__init__(options, context)
        self.concurrency = options.concurrency
        headers = {name: fill_text(value, {}) for name, value in options.headers.items()}
        timeout = httpx.Timeout(options.timeout, connect=min(options.timeout, CONNECT_SECONDS))
        # A client with its own transport ignores HTTP_PROXY, which cannot reach this machine.
        direct = httpx.HTTPTransport() if is_loopback(options.url) else None
        self.client = httpx.Client(headers=headers, timeout=timeout, transport=direct)

    @classmethod
    def shared_resource(cls, options: ServerOptionsT) -> str | None:
        return server_address(options.url)

    def discover(self) -> dict[str, dict[str, Any]]:
        """The config of each voice that the server offers, by name."""
        return {}

    def endpoint(self, path: str) -> str:
        return fill_text(self.options.url, {}).rstrip("/") + path

    def json(self, method: str, url: str, **request: Any) -> Any:
        body = self.send(method, url, **request)
        try:
            return json.loads(body)
        except ValueError:
            raise EngineError(f"{_public(url)} sent no JSON: {_excerpt(body)}") from None

    def audio(self, method: str, url: str, **request: Any) -> Audio:
        body = self.send(method, url, **request)
        if body.removeprefix(b"\xef\xbb\xbf").lstrip()[:1] in (b"{", b"[", b"<", b""):
            raise ClipError(f"{_public(url)} answered 200 with no audio: {_excerpt(body)}")
        try:
            return decode_audio(body)
        except ClipError as error:
            raise ClipError(f"{_public(url)}: {error}") from error

    def send(self, method: str, url: str, **request: Any) -> bytes:
        attempt = 0
        while True:
            try:
                return self._attempt(method, url, request)
            except _TransientError as error:
                wait = min(8, 0.5 * 2**attempt) if error.wait is None else error.wait
                if attempt == self.options.retries or wait > MAX_WAIT_SECONDS:
                    raise error.final from None
            sleep(wait)
            attempt += 1

    def _attempt(self, method: str, url: str, request: dict[str, Any]) -> bytes:
        place, body = _public(url), bytearray()
        deadline = monotonic() + self.options.timeout
        try:
            with self.client.stream(method, url, **request) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MAX_BYTES:
                        raise ClipError(f"{place} sent over {MAX_BYTES // 2**20} MB")
                    if monotonic() > deadline:
                        raise httpx.ReadTimeout("still sending")
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise _TransientError(EngineError(f"cannot connect to {place}: {error}")) from None
        except httpx.TimeoutException:
            raise EngineTimeoutError(
                f"{place} timed out after {self.options.timeout:g} s"
            ) from None
        except (httpx.NetworkError, httpx.RemoteProtocolError) as error:
            raise _TransientError(ClipError(f"{place} broke off its answer: {error}")) from None
        status = response.status_code
        if status >= 300:
            message = f"{place} answered {status}: {_excerpt(body)}"
            if status in _TRANSIENT:
                raise _TransientError(EngineTimeoutError(message), _retry_after(response.headers))
            raise EngineError(message) if status in (401, 403) else StatusError(message, status)
        if response.headers.get("x-audio-truncated") == "true":
            raise ClipError(f"{place} says that it truncated the audio")
        return bytes(body)

    def close(self) -> None:
        self.client.close()


def server_address(url: str) -> str:
    """The host and port of a configured URL, equal for the usual ways to write this machine."""
    parts = _ADDRESS.match(expand_variables(url).lower())
    if parts is None:
        return url  # a variable in it is not set, which the first request will say
    host = "localhost" if _LOOPBACK.fullmatch(parts["host"]) else parts["host"]
    return f"{host}:{parts['port'] or (443 if parts['secure'] else 80)}"


def is_loopback(url: str) -> bool:
    return server_address(url).startswith("localhost:")


def _public(url: str) -> str:
    return str(httpx.URL(url).copy_with(userinfo=b"", query=None))


def _excerpt(body: bytes | bytearray) -> str:
    start = body[:_SEARCHED_BYTES].decode(errors="replace")
    text = redact(start + "..." if len(body) > _SEARCHED_BYTES else start)
    return excerpt(" ".join(text.split()), _EXCERPT_CHARACTERS) or "(empty)"


def _retry_after(headers: httpx.Headers) -> float | None:
    try:
        if "retry-after-ms" in headers:
            return max(0, float(headers["retry-after-ms"]) / 1000)
        value = headers["retry-after"]
        if ":" in value:
            return max(0, parsedate_to_datetime(value).timestamp() - time())
        return max(0, float(value))
    except (KeyError, ValueError):
        return None
