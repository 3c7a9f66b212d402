"""The exceptions. A workload that does not fit raises none: it is a result."""

from . import _native


class InputError(ValueError):
    """Bad input. The message reads ``FILE:LINE: CAUSE; SUGGESTION``.

    `file` and `line` are None where the fault is on no line, as in a dict or a replaced key.
    """

    __module__ = "roofcast"

    def __init__(self, message: str) -> None:
        super().__init__(message)
        place = _native.place_of(message.encode(errors="replace"))
        self.file: str | None = place[0] if place else None
        self.line: int | None = place[1] if place else None


class WorkerMismatchError(RuntimeError):
    """A sweep's worker sees other files than the caller does, or has another version of roofcast."""

    __module__ = "roofcast"
