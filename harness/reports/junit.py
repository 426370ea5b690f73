"""One JUnit file a voice."""

import re
from pathlib import Path

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from harness.gate.results import Case, Result, Run, VoiceRun
from harness.model.findings import Finding
from harness.reports.text import describe, faulty_takes, remarks_of
from harness.support.files import shown

_NAME = "pytest-voices"
_FORBIDDEN = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_ELEMENTS = {"fail": Failure, "error": Error, "waived": Skipped, "skip": Skipped}


def report(name: str, voice: VoiceRun, run: Run, folder: Path) -> bytes:
    suite = TestSuite(_legal(name))
    suite.timestamp = run.started
    facts = {
        "verdict": voice.verdict,
        "recognizer": run.recognizer,
        "device": voice.device or "none",
        "weights": voice.weights or "unknown",
    }
    for key, value in facts.items():
        suite.add_property(key, _legal(value))
    cases = [_case(test, result, voice, folder) for test, result in voice.results.items()]
    if not voice.whole and voice.verdict == "incomplete":  # or CI would show a held voice as green
        cause = Finding("error", "; ".join(run.notes) or "some of its tests were not selected")
        cases.append(_case("complete", Result(Case("gate", name), cause), voice, folder))
    suite.add_testcases(cases)
    document = JUnitXml(_NAME)
    document.add_testsuite(suite)
    document.update_statistics()
    xml: bytes = document.tostring()
    return xml


def is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return f'<testsuites name="{_NAME}"'.encode() in file.read(200)


def _case(test: str, result: Result, voice: VoiceRun, folder: Path) -> TestCase:
    # GitLab drops a case whose name repeats, so a user's test keeps the path of its file.
    name = test if result.case.users_own else test.partition("::")[2] or test
    case = TestCase(_legal(name), _legal(result.case.voice), result.seconds)
    if element := _ELEMENTS.get(result.status):
        takes = voice.takes_of(result.case)
        outcome = element(_legal(result.finding.message), result.case.check)
        outcome.text = _legal(describe(result, takes, folder))
        case.result = [outcome]
        paths = [shown(folder / take.audio) for take in faulty_takes(result, takes) if take.audio]
        if paths:
            case.system_out = _legal("".join(f"[[ATTACHMENT|{path}]]\n" for path in paths))
    elif remarks := remarks_of(result):
        case.system_out = _legal("\n".join(remarks))
    return case


def _legal(text: str) -> str:
    return _FORBIDDEN.sub(lambda match: f"#x{ord(match[0]):02X}", text)
