"""What a process that runs tests tells the one that writes the reports."""

from dataclasses import dataclass, field

from pydantic import TypeAdapter

from harness.gate.results import Case, Result, TakeRecord


@dataclass(frozen=True)
class Plan:
    selected: dict[str, Case] = field(default_factory=dict)  # by test id
    cases: dict[str, list[Case]] = field(default_factory=dict)  # all that each voice has
    partial: list[str] = field(default_factory=list)  # the voices with a test that was not selected


@dataclass(frozen=True)
class Outcome:
    result: Result | None  # None for a user's test
    takes: list[tuple[str, str, tuple[TakeRecord, ...]]]  # style, probe, its takes
    device: str
    weights: str | None


PLAN, OUTCOME = TypeAdapter(Plan), TypeAdapter(Outcome)
