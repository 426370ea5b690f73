"""Collects the gate's tests and the user's own, in an order that finishes one voice at a time."""

import os
from collections.abc import Generator, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from harness.gate.results import Case
from harness.pytest_gate.messages import PLAN, Plan
from harness.pytest_gate.session import Session, Subject
from harness.pytest_gate.suite import suite_module
from harness.support.files import write_atomically

SUBJECT = "_voices_subject"


class GateFile(pytest.Module):
    """The config file, standing in for a test module."""

    def _getobj(self) -> ModuleType:
        return suite_module()


def subject_of(item: pytest.Item) -> Subject | None:
    subject = getattr(getattr(item, "callspec", None), "params", {}).get(SUBJECT)
    return subject if isinstance(subject, Subject) else None


class Collection:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.plan = Plan()
        self._collected: list[pytest.Item] = []
        self._path = Path(os.path.abspath(session.config.path))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        here, arguments = session.config.invocation_params.dir, session.config.args
        if self._path not in (
            Path(os.path.abspath(here / a.partition("::")[0])) for a in arguments
        ):
            arguments.append(str(self._path))
        if session.config.pluginmanager.has_plugin("dsession"):
            return  # xdist's workers collect, and send the plan
        self.plan.cases.update({name: gate.cases for name, gate in self.session.gates.items()})

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> GateFile | None:
        if file_path != self._path:
            return None
        root = parent.config.rootpath
        nodeid = (
            file_path.relative_to(root).as_posix()
            if file_path.is_relative_to(root)
            else file_path.name
        )
        return GateFile.from_parent(parent, path=file_path, nodeid=nodeid)

    def pytest_pycollect_makeitem(self, collector: pytest.Collector, name: str, obj: Any) -> Any:
        """Collects the suite whatever the user's `python_functions` says."""
        if isinstance(collector, GateFile):
            return list(collector._genfunctions(name, obj)) if name.startswith("test_") else []
        return None

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if SUBJECT in metafunc.fixturenames:
            metafunc.parametrize(SUBJECT, list(self._subjects(metafunc)), indirect=True)

    def _subjects(self, metafunc: pytest.Metafunc) -> Iterator[Subject]:
        name, asked = metafunc.function.__name__, metafunc.fixturenames
        for voice, gate in self.session.gates.items():
            if isinstance(metafunc.definition.parent, GateFile):
                cases = (case for case in self.plan.cases[voice] if f"test_{case.check}" == name)
                yield from (Subject(self.session, gate, case) for case in cases)
                continue
            yield from (
                Subject(self.session, gate, Case(name, voice, style, probe, users_own=True), number)
                for style in (gate.styles if "_voices_style" in asked else [None])
                for probe in (gate.takes.probes if "_voices_probe" in asked else [None])
                for number in (
                    range(1, gate.takes.count + 1) if "_voices_take" in asked else [None]
                )
            )

    def pytest_make_parametrize_id(self, val: object) -> str | None:
        """An id from this hook is not escaped, so `-k` can match Japanese."""
        return (
            "".join(c if c.isprintable() else "_" for c in val.id)
            if isinstance(val, Subject)
            else None
        )

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        subjects = {item: subject for item in items if (subject := subject_of(item))}
        if others := [item for item in items if item not in subjects and not _is_placeholder(item)]:
            config.hook.pytest_deselected(items=others)
        cases = [case for cases in self.plan.cases.values() for case in cases]
        rank = {case: index for index, case in enumerate(cases)}
        last = {(c.voice, c.style, c.probe): index for c, index in rank.items()}
        last |= {(case.voice, None, None): index for case, index in rank.items()}

        def position(item: pytest.Item) -> tuple[int, bool]:
            case = subjects[item].case
            return rank.get(case, last[case.voice, case.style, case.probe]), case not in rank

        items[:] = self._collected = sorted(subjects, key=position)
        return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for item in session.items:
            if subject := subject_of(item):
                self.plan.selected[item.nodeid] = subject.case
                if subject.number or not subject.case.users_own:
                    subject.gate.takes.waiting |= dict.fromkeys(
                        subject.gate.probes_needed(subject.case)
                    )
        chosen = set(self.plan.selected.values())
        dropped = (subject_of(i) for i in self._collected if i.nodeid not in self.plan.selected)
        partial = {subject.case.voice for subject in dropped if subject}
        self.plan.partial.extend(
            name
            for name, cases in self.plan.cases.items()
            if name in partial or set(cases) - chosen
        )
        if path := getattr(session.config, "workerinput", {}).get("voices_plan"):
            write_atomically(Path(path), PLAN.dump_json(self.plan))


def _is_placeholder(item: pytest.Item) -> bool:
    """The skipped test that pytest makes of a check with no cases."""
    return isinstance(item.parent, GateFile)
