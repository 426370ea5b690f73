"""Sets the gate up in a pytest process."""

from contextlib import ExitStack
from pathlib import Path

import pytest

from harness.pytest_gate.collection import Collection
from harness.pytest_gate.outcomes import Outcomes
from harness.pytest_gate.reporting import Reporting
from harness.pytest_gate.session import Session
from harness.support.signals import interrupts_on_termination


def start(config: pytest.Config, folder: Path, reporting: bool) -> None:
    """Only one process is `reporting`: not xdist's workers, and none in a run that only looks."""
    config.addinivalue_line("filterwarnings", r"ignore::DeprecationWarning:pyopenjtalk\..*")
    stack = ExitStack()
    config.add_cleanup(stack.close)
    stack.enter_context(interrupts_on_termination())  # a cancelled job is a Ctrl-C
    session = Session(config, folder)
    stack.callback(session.close)
    collection = Collection(session)
    config.pluginmanager.import_plugin("harness.pytest_gate.fixtures")
    config.pluginmanager.register(collection, "voices-collection")
    config.pluginmanager.register(Outcomes(session), "voices-outcomes")
    if reporting:
        config.pluginmanager.register(
            Reporting(session, collection.plan, stack), "voices-reporting"
        )
