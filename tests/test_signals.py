import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.support.signals import interrupts_on_termination


@pytest.fixture(params=[signal.SIGTERM, signal.SIGHUP])
def stop(request):
    before = signal.signal(request.param, signal.SIG_DFL)
    yield request.param
    signal.signal(request.param, before)


def test_termination_interrupts_once_and_the_handler_is_restored(stop):
    with interrupts_on_termination():
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(stop)
        signal.raise_signal(stop)  # during cleanup
    assert signal.getsignal(stop) == signal.SIG_DFL


def test_an_ignored_signal_stays_ignored(stop):
    signal.signal(stop, signal.SIG_IGN)
    with interrupts_on_termination():
        assert signal.getsignal(stop) == signal.SIG_IGN


def test_another_thread_changes_no_handler(stop):
    with ThreadPoolExecutor() as pool:
        handler = pool.submit(interrupts_on_termination()(signal.getsignal), stop).result()
    assert handler == signal.SIG_DFL
