"""A child process that cannot outlive its time limit or the run."""

import contextlib
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from harness.audio import MAX_BYTES
from harness.support.credentials import redact
from harness.support.errors import ClipError, EngineError, EngineTimeoutError

WINDOWS = sys.platform == "win32"
_CHUNK_BYTES = 2**16
_UNREAD_CHUNKS = 256  # of standard output, after which the child has to wait
_KEPT_LOG_BYTES = 2**16
_SHOWN_LOG_CHARACTERS, _SHOWN_LOG_LINES = 1000, 8
_POLL_SECONDS = 0.2
_DRAIN_SECONDS = 2  # for the last of standard error to arrive
# Its standard input closes when this process ends in any way, even by SIGKILL or a segfault.
_WATCHDOG = ["/bin/sh", "-c", 'read line; kill -s KILL -- "-$0"']


class Process:
    def __init__(self, arguments: list[str], folder: Path) -> None:
        program, *rest = arguments
        self.name = Path(program).name
        # Windows would look for a relative path from this process's folder, not from `cwd`.
        located = os.path.join(folder, program) if os.path.dirname(program) else program
        try:
            self._child = subprocess.Popen(
                [located, *rest],
                cwd=folder,
                env={"PYTHONUTF8": "1", **os.environ, "PYTHONIOENCODING": "utf-8"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,  # so that its own children can be stopped with it
            )
        except OSError as error:
            raise EngineError(f"cannot run {program!r}: {error.strerror}") from error
        self._watchdog = None if WINDOWS else _watch(self._child.pid)
        self._killed = self._closed = False
        self._log = b""
        self._chunks: queue.Queue[bytes] = queue.Queue(_UNREAD_CHUNKS)
        self._input: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        _in_background(self._write_input)
        _in_background(self._read_output)
        self._log_reader = _in_background(self._read_log)

    def _write_input(self) -> None:
        """In a thread, so that a child that reads nothing still meets its time limit."""
        assert self._child.stdin
        # A closed pipe is EPIPE, or EINVAL on Windows. The exit status will tell why it closed.
        with contextlib.suppress(OSError), self._child.stdin as stream:
            while (data := self._input.get()) is not None:
                stream.write(data)
                stream.flush()

    def _read_output(self) -> None:
        assert self._child.stdout
        with self._child.stdout as stream:
            while not self._closed and (chunk := os.read(stream.fileno(), _CHUNK_BYTES)):
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def _read_log(self) -> None:
        assert self._child.stderr
        with self._child.stderr as stream:
            while not self._closed and (chunk := os.read(stream.fileno(), _CHUNK_BYTES)):
                log = self._log + chunk
                # The ellipsis lets `redact` recognise a secret that this cut has split.
                self._log = b"..." + log[-_KEPT_LOG_BYTES:] if len(log) > _KEPT_LOG_BYTES else log

    def send(self, text: str, last: bool = False) -> None:
        self._input.put(text.encode())
        if last:
            self._input.put(None)

    def output(self, timeout: float) -> Iterator[bytes]:
        """Yields standard output until the process ends, and raises unless it ends well."""
        deadline, size = time.monotonic() + timeout, 0
        try:
            while chunk := self._next(deadline):
                if (size := size + len(chunk)) > MAX_BYTES:
                    raise ClipError(f"{self.name} printed over {MAX_BYTES // 2**20} MB")
                yield chunk
            status = self._child.wait(max(0, deadline - time.monotonic()))
        except (queue.Empty, subprocess.TimeoutExpired):
            raise EngineTimeoutError(self.failure(f"timed out after {timeout:g} s")) from None
        if status:
            raise ClipError(self.failure(f"exited with status {status}"))

    def _next(self, deadline: float) -> bytes:
        while time.monotonic() < deadline:
            with contextlib.suppress(queue.Empty):
                return self._chunks.get(timeout=_POLL_SECONDS)
            if self._child.poll() is not None:
                if self._killed:
                    return b""  # a descendant that is out of reach holds the pipe open
                self._kill()  # any child that it left behind
        raise queue.Empty

    def failure(self, cause: str) -> str:
        """Stops the process, and describes its failure with the end of its standard error."""
        self._kill()
        self._log_reader.join(_DRAIN_SECONDS)
        log = redact(self._log.decode(errors="backslashreplace")).strip()
        lines = log[-_SHOWN_LOG_CHARACTERS:].splitlines()[-_SHOWN_LOG_LINES:]
        return "\n  ".join([f"{self.name} {cause}", *lines])

    def _kill(self) -> None:
        """Kills the child with its descendants."""
        if self._killed:
            return
        if not WINDOWS:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
        elif self._child.poll() is None:
            subprocess.run(
                ["taskkill", "/F", "/T", "/PID", str(self._child.pid)], capture_output=True
            )
        self._child.kill()
        self._killed = True

    def close(self) -> None:
        self._kill()
        if self._watchdog:
            with self._watchdog:
                self._watchdog.kill()
        self._child.wait()
        self._closed = True
        self._input.put(None)
        while not self._chunks.empty():  # frees a reader that waits for room
            self._chunks.get()


def _watch(group: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [*_WATCHDOG, str(group)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # out of reach of the signals that end this process
    )


def _in_background(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
