"""The errors that users see as one message, without a traceback."""


class VoicesError(Exception):
    """The run cannot start or go on. The message names the file, the place and the cause."""


class ClipError(VoicesError):
    """One clip could not be synthesized or read. The other clips still run."""


class EngineError(ClipError):
    """The engine cannot speak at all, so the voice's other takes are not tried."""


class EngineTimeoutError(ClipError):
    """One take ran past its time limit."""
