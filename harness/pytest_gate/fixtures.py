"""The fixtures for users' own tests. Without `--voices` they skip the test."""

from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from harness.config.probes import Probe
    from harness.config.voices import Voice
    from harness.model.measurements import Measurements
    from harness.pytest_gate.session import Subject
    from harness.takes.judging import JudgedClip


@pytest.fixture
def _voices_subject(request: pytest.FixtureRequest) -> Any:
    if not hasattr(request, "param"):
        pytest.skip("needs --voices")
    return request.param


@pytest.fixture
def _voices_style(_voices_subject: "Subject") -> "Subject":
    return _voices_subject


@pytest.fixture
def _voices_probe(_voices_style: "Subject") -> "Subject":
    return _voices_style


@pytest.fixture
def _voices_take(_voices_probe: "Subject") -> "JudgedClip":
    return _voices_probe.take()


@pytest.fixture
def voice(_voices_subject: "Subject") -> "Voice":
    """Each selected voice, with its `name` and `language`."""
    return _voices_subject.gate.voice


@pytest.fixture
def style(_voices_style: "Subject") -> str | None:
    """The name of each style of each selected voice."""
    return _voices_style.case.style


@pytest.fixture
def probe(_voices_probe: "Subject") -> "Probe":
    """Each probe in each style, with its `id`, `text` and `reading`."""
    return _voices_probe.gate.takes.probes[_voices_probe.case.probe or ""]


@pytest.fixture
def take(_voices_take: "JudgedClip") -> "JudgedClip":
    """Each take of each probe, with its `audio` and `path`."""
    return _voices_take


@pytest.fixture
def measurements(_voices_take: "JudgedClip") -> "Measurements | None":
    """What was measured of each take: `signal`, `hearing`, `timeline` and `prosody`."""
    return _voices_take.measurements
