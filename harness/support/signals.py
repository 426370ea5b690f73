"""Lets a run clean up when it is told to stop."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

# Windows has SIGBREAK and no SIGHUP.
_TERMINATING = [s for s in signal.Signals if s.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]
_REPEAT_SECONDS = 2  # a closing terminal sends two signals, and the second must not stop cleanup


@contextmanager
def interrupts_on_termination() -> Iterator[None]:
    """Turns SIGTERM and SIGHUP into KeyboardInterrupt in the main thread, as Ctrl-C is.

    A signal that is ignored, as SIGHUP is under nohup, stays ignored. Outside the main thread,
    where Python allows no handlers, this does nothing.
    """
    last_interrupt = -math.inf

    def interrupt(number: int, frame: object) -> None:
        nonlocal last_interrupt
        if time.monotonic() - last_interrupt > _REPEAT_SECONDS:
            last_interrupt = time.monotonic()
            raise KeyboardInterrupt

    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in _TERMINATING:
                # None stands for a handler from outside Python, which could not be put back.
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    restore.callback(signal.signal, number, signal.signal(number, interrupt))
        yield
