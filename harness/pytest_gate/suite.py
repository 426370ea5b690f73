"""The gate's tests. They are collected under the config file's name."""

import pytest

from harness.pytest_gate.session import Subject


@pytest.fixture
def measured(_voices_subject: Subject) -> Subject:
    """Synthesis happens in set-up, so that a broken engine is an error and not a failure."""
    _voices_subject.measure()
    return _voices_subject


def test_transcript(measured: Subject) -> None:
    """Whisper hears the script."""
    measured.verify()


def test_trailing(measured: Subject) -> None:
    """Nothing sounds after the script."""
    measured.verify()


def test_elongation(measured: Subject) -> None:
    """The ending is not stretched."""
    measured.verify()


def test_integrity(measured: Subject) -> None:
    """The audio is one whole, undamaged utterance."""
    measured.verify()


def test_loudness(measured: Subject) -> None:
    """Each clip is in range, and each clip and style is near its baseline."""
    measured.verify()


def test_style(measured: Subject) -> None:
    """Each style keeps its distance from neutral, and its pace and pitch."""
    measured.verify()


def test_identity(measured: Subject) -> None:
    """Each style is still the recorded speaker."""
    measured.verify()


def test_waivers(measured: Subject) -> None:
    """Each waived defect still occurs."""
    measured.verify()
