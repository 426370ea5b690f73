"""The gate's tests, one for each registered check. They are collected under the config's name."""

from collections.abc import Callable
from types import ModuleType

import pytest

from harness.checks.registry import all_checks
from harness.pytest_gate.session import Subject


@pytest.fixture
def measured(_voices_subject: Subject) -> Subject:
    """Synthesis happens in set-up, so that a broken engine is an error and not a failure."""
    _voices_subject.measure()
    return _voices_subject


def _test(name: str, description: str | None) -> Callable[[Subject], None]:
    def test(measured: Subject) -> None:
        measured.verify()

    test.__name__ = test.__qualname__ = f"test_{name}"
    test.__doc__ = description
    return test


def suite_module() -> ModuleType:
    descriptions = {name: check.__doc__ for name, check in all_checks().items()}
    descriptions["waivers"] = "No waived defect is more frequent than its waiver says."
    module = ModuleType(__name__)
    vars(module).update({f"test_{n}": _test(n, text) for n, text in descriptions.items()})
    vars(module).update(measured=measured, __file__=__file__)
    return module
