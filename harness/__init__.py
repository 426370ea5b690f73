"""pytest-voices: the regression gate for trained text-to-speech voices."""

import importlib
from typing import TYPE_CHECKING, Any

from harness.support.errors import VoicesError

if TYPE_CHECKING:
    from harness.corpus.building import build
    from harness.corpus.scanning import scan
    from harness.corpus.trimming import trim

__all__ = ["VoicesError", "build", "scan", "trim"]
_MODULES = {"build": "building", "scan": "scanning", "trim": "trimming"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:  # loaded on demand, since pytest imports this package in every run
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"harness.corpus.{_MODULES[name]}"), name)
