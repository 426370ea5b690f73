"""The pytest entry point: options and fixtures. The gate itself loads only with `--voices`."""

from typing import TYPE_CHECKING, Any

import pytest

from harness.support.errors import VoicesError

if TYPE_CHECKING:
    from harness.config.probes import Probe
    from harness.config.voices import Voice
    from harness.gate.takes import Take
    from harness.model.measurements import Measurements
    from harness.pytest_gate.session import Subject


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("voices", "text-to-speech regression gate").addoption
    add("--voices", metavar="all|A,B", help="run the gate on these voices, and no other tests")
    add("--voices-config", metavar="FILE", help="the config (default: voices.yaml)")
    add("--voices-report", metavar="DIR", help="where reports go (default: reports)")
    add("--voices-update", action="store_true", help="record the voices that pass as baselines")
    add("--voices-shard", metavar="I/N", help="run the I-th of N shares of the voices")


def pytest_configure(config: pytest.Config) -> None:
    if config.option.voices is None:
        for name in ("config", "report", "update", "shard"):
            if config.getoption(f"voices_{name}"):
                raise pytest.UsageError(f"--voices-{name} needs --voices all, or --voices A,B")
        return
    from harness.pytest_gate import start

    try:
        start(config)
    except VoicesError as error:
        raise pytest.UsageError(str(error)) from None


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
def _voices_take(_voices_probe: "Subject") -> "Take":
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
def take(_voices_take: "Take") -> "Take":
    """Each take of each probe, with its `audio`, `path` and `record`."""
    return _voices_take


@pytest.fixture
def measurements(_voices_take: "Take") -> "Measurements | None":
    """What was measured of each take: `signal`, `hearing`, `timeline` and `prosody`."""
    return _voices_take.measurements
