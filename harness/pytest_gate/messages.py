"""What a process that runs tests tells the one that writes the reports."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from harness.gate.results import Case, Result, TakeRecord


@dataclass(frozen=True)
class Plan:
    selected: dict[str, Case]  # by test id
    cases: dict[str, list[Case]]  # all that each voice has
    partial: list[str]  # the voices with a test that was not selected


@dataclass(frozen=True)
class Outcome:
    result: Result | None  # None for a user's test
    takes: list[tuple[str, str, tuple[TakeRecord, ...]]]  # style, probe, its takes
    device: str


PLAN, OUTCOME = TypeAdapter(Plan), TypeAdapter(Outcome)
