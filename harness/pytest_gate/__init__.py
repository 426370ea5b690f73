"""The pytest front: collection, execution and reporting, on one process or under xdist."""

import signal
import threading
from pathlib import Path

import pytest

from harness import reports
from harness.pytest_gate.collection import Collection
from harness.pytest_gate.reporting import Reporting
from harness.pytest_gate.session import Session


def start(config: pytest.Config) -> None:
    option, here = config.option, config.invocation_params.dir
    folder = here / Path(option.voices_report or "reports").expanduser()
    looks_only = ("collectonly", "help", "setupplan", "showfixtures", "show_fixtures_per_test")
    reporting = not hasattr(config, "workerinput") and not any(map(config.getoption, looks_only))
    if reporting:
        reports.clear(folder)  # first, so that no error below can leave an old report standing
    config.addinivalue_line("filterwarnings", r"ignore::DeprecationWarning:pyopenjtalk\..*")
    session = Session(config, folder)
    config.add_cleanup(session.close)
    config.pluginmanager.register(Collection(session), "voices-collection")
    if reporting:
        config.pluginmanager.register(Reporting(session), "voices-reporting")
    if threading.current_thread() is threading.main_thread():  # a cancelled job is a Ctrl-C
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        config.add_cleanup(lambda: _restore(previous))


def _restore(handler: object) -> None:
    signal.signal(signal.SIGTERM, handler if callable(handler) else signal.SIG_DFL)
