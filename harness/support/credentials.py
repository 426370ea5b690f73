"""Takes keys from the environment and keeps them out of every message."""

import os
import re
from urllib.parse import quote, quote_plus

from harness.support.errors import EngineError

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_used: set[str] = set()


def secret(variable: str) -> str:
    if not (value := os.environ.get(variable, "").strip()):
        raise EngineError(f"the environment variable {variable} is not set")
    _used.add(value)
    return value


def redact(text: str) -> str:
    """Hides the keys that an engine used, and any that a program may echo from its environment."""
    named = {v for name, v in os.environ.items() if _SECRET_NAME.search(name) and len(v) >= 8}
    for value in sorted(_used | named, key=len, reverse=True):
        for form in (value, quote(value, safe=""), quote_plus(value), repr(value)[1:-1]):
            text = text.replace(form, "***")
    return re.sub(r"(?<=://)[^/\s@]+@", "***@", text)


def register_secrets(settings: object) -> None:
    """Notes the secrets that a config names, so that every process hides them from its start."""
    for variable in re.findall(r"\$\{(\w+)\}", repr(settings)):
        if value := os.environ.get(variable, "").strip():
            _used.add(value)
