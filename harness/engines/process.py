"""A child process that cannot outlive its time limit or the run."""

import contextlib
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from harness.audio import MAX_BYTES
from harness.support.credentials import redact
from harness.support.errors import ClipError, EngineError, EngineTimeoutError


class Process:
    def __init__(self, arguments: list[str], folder: Path) -> None:
        self.name = Path(arguments[0]).name
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed with the process
        try:
            self._child = subprocess.Popen(
                arguments,
                cwd=folder,
                env={"PYTHONUTF8": "1", **os.environ},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                bufsize=0,
                start_new_session=True,  # so that its own children can be stopped with it
            )
        except OSError as error:
            self._log.close()
            raise EngineError(f"cannot run {arguments[0]!r}: {error.strerror}") from error
        self._chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        assert self._child.stdout
        with self._child.stdout as stream:
            while chunk := stream.read(2**16):
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def send(self, text: str, last: bool = False) -> None:
        assert self._child.stdin
        with contextlib.suppress(BrokenPipeError):  # its exit status will tell why
            self._child.stdin.write(text.encode())
        if last:
            self._child.stdin.close()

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
            message = f"{self.name} timed out after {timeout:g} s{self.last_words()}"
            raise EngineTimeoutError(message) from None
        if status:
            raise ClipError(f"{self.name} exited with status {status}{self.last_words()}")

    def _next(self, deadline: float) -> bytes:
        while time.monotonic() < deadline:
            with contextlib.suppress(queue.Empty):
                return self._chunks.get(timeout=0.2)
            if self._child.poll() is not None:
                self._kill()  # a child that it left behind is holding the pipe open
        raise queue.Empty

    def last_words(self) -> str:
        self._log.seek(max(0, os.fstat(self._log.fileno()).st_size - 2**14))
        lines = redact(self._log.read().decode(errors="replace")).strip()[-1000:].splitlines()
        return "".join(f"\n  {line}" for line in lines[-8:])

    def _kill(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._child.kill()
            else:
                os.killpg(self._child.pid, signal.SIGKILL)

    def close(self) -> None:
        self._kill()
        self._child.wait()
        self._log.close()
        if self._child.stdin:
            self._child.stdin.close()
