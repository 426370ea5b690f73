"""The one exit for text that may quote an engine, a server or a user's test."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from harness.support.credentials import redact
from harness.support.printing import printable


def outgoing(text: str) -> str:
    """Hides secrets, and leaves nothing that a terminal or a CI runner would act on."""
    return printable(redact(text))


class _Stream:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(outgoing(text))
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def outgoing_streams() -> Iterator[None]:
    """Sends everything that Python prints through `outgoing`."""
    with redirect_stdout(_Stream(sys.stdout)), redirect_stderr(_Stream(sys.stderr)):
        yield
