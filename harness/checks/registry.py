"""Finds the checks. The built-in ones are registered in the same way as another package's."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from harness.checks.base import Check, Rule, Scope
from harness.support.errors import VoicesError

GROUP = "voices.checks"
# These come first, in this order. A gate without one of them would pass what it should not.
_BUILT_IN = (
    "transcript",
    "pronunciation",
    "trailing",
    "elongation",
    "integrity",
    "quality",
    "loudness",
    "style",
    "identity",
)
_RESERVED = ("gate", "waivers")  # results that belong to no check


@cache
def all_checks() -> dict[str, Check]:
    found: dict[str, Check] = {}
    for point in entry_points(group=GROUP):
        check = _load(point)
        if check.name in found or check.name in _RESERVED:
            raise VoicesError(
                f"the check {point.value} has the name {check.name!r}, which is taken"
            )
        found[check.name] = check
    if missing := [name for name in _BUILT_IN if name not in found]:
        raise VoicesError(f"the check {missing[0]} is not registered; install pytest-voices again")
    return {name: found[name] for name in (*_BUILT_IN, *sorted(found))}


def _load(point: EntryPoint) -> Check:
    try:
        check = point.load()()
        if not isinstance(check, Check):
            raise TypeError("it is not a subclass of harness.checks.Check")
        if not (check.name.isidentifier() and check.rules):
            raise ValueError("it needs a name that is an identifier, and at least one rule")
        named = {rule.limit for rule in check.rules.values()} | check.casual.keys()
        if unknown := named - check.limits.keys():
            raise ValueError(f"{min(unknown)!r} is not one of its limits")
    except Exception as error:
        raise VoicesError(f"the check {point.value} cannot be loaded: {error}") from error
    return check


def checks_for(language: str, *scopes: Scope) -> list[Check]:
    """The checks that judge this language, and have a rule of any of these scopes."""
    return [
        check
        for check in all_checks().values()
        if (check.languages is None or language in check.languages)
        and any(map(check.has_scope, scopes))
    ]


@cache
def all_rules() -> dict[str, Rule]:
    """By their full names, such as `integrity.stall`."""
    checks = all_checks().values()
    return {f"{check.name}.{name}": rule for check in checks for name, rule in check.rules.items()}
