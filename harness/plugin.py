"""The pytest entry point. It only adds options; the gate itself loads with `--voices`."""

import os
from contextlib import ExitStack
from pathlib import Path

import pytest

from harness.support.errors import VoicesError

_REPORT_FOLDER = pytest.StashKey[Path]()
_LOOKS_ONLY = (
    "collectonly",
    "help",
    "version",
    "setupplan",
    "showfixtures",
    "show_fixtures_per_test",
)


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("voices", "text-to-speech regression gate").addoption
    add("--voices", metavar="all|A,B", help="run the gate on these voices, and no other tests")
    add("--voices-config", metavar="FILE", help="the config (default: voices.yaml)")
    add("--voices-report", metavar="DIR", help="where reports go (default: reports)")
    add("--voices-update", action="store_true", help="record the voices that pass as baselines")
    add("--voices-shard", metavar="I/N", help="run the I-th of N shares of the voices")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """This runs before a broken conftest.py or a mistyped flag can stop pytest."""
    if "PYTEST_XDIST_WORKER" not in os.environ:
        _claim_reports(early_config, early_config.known_args_namespace)


def pytest_configure(config: pytest.Config) -> None:
    if config.option.voices is None:
        for name in ("config", "report", "update", "shard"):
            if config.getoption(f"voices_{name}"):
                raise pytest.UsageError(f"--voices-{name} needs --voices all, or --voices A,B")
        if any(
            (f / "voices.yaml").exists() for f in (config.invocation_params.dir, config.rootpath)
        ):
            config.pluginmanager.import_plugin("harness.pytest_gate.fixtures")
        return
    if not hasattr(config, "workerinput"):
        _claim_reports(config, config.option)
    from harness.pytest_gate.start import start

    try:
        start(config, _report_folder(config, config.option), _REPORT_FOLDER in config.stash)
    except VoicesError as error:
        raise _usage_error(error) from None


def _report_folder(config: pytest.Config, options: object) -> Path:
    named = getattr(options, "voices_report", None)
    return config.invocation_params.dir / Path(named or "reports").expanduser()


def _claim_reports(config: pytest.Config, options: object) -> None:
    """Locks the report folder until pytest ends, and removes the previous run's verdicts."""
    if getattr(options, "voices", None) is None or _REPORT_FOLDER in config.stash:
        return
    if any(getattr(options, name, None) for name in _LOOKS_ONLY):
        return
    from harness.reports.claiming import claimed

    folder, stack = _report_folder(config, options), ExitStack()
    config.add_cleanup(stack.close)
    try:
        stack.enter_context(claimed(folder))
    except VoicesError as error:
        raise _usage_error(error) from None
    config.stash[_REPORT_FOLDER] = folder


def _usage_error(error: VoicesError) -> pytest.UsageError:
    from harness.support.outgoing import outgoing

    return pytest.UsageError(outgoing(str(error)))
