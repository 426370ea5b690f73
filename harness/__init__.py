"""pytest-voices: the regression gate for trained text-to-speech voices."""

from typing import TYPE_CHECKING, Any

from harness.errors import VoicesError

if TYPE_CHECKING:
    from harness.corpus.scanning import scan

__all__ = ["VoicesError", "scan"]


def __getattr__(name: str) -> Any:
    if name != "scan":  # loaded on demand, since pytest imports this package in every run
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from harness.corpus.scanning import scan

    return scan
