"""The package's exceptions and its warning."""

from collections.abc import Sequence
from typing import Self

Place = tuple[str, int, int]


class Error(Exception):
    """Bad input, or a limit that was reached. `filename`, `lineno` and `column` count from 1, or are None."""

    def __init__(self, text: str, message: str = "", notes: Sequence[str] = (), place: Place | None = None) -> None:
        super().__init__(text)
        self.message = message or text
        self.notes = list(notes)
        self.filename = place[0] if place else None
        self.lineno = place[1] if place else None
        self.column = place[2] if place else None

    def _moved_to(self, place: Place, line: str) -> Self:
        """The same error, in the user's own source."""
        filename, lineno, column = place
        lines = [self.message, f"  --> {filename}:{lineno}:{column}"]
        if line.strip():
            lines += [f"   | {line.rstrip()}", f"   | {'^':>{column}}"]
        lines += [f"   = note: {note}" for note in self.notes]
        return type(self)("\n".join(lines), self.message, self.notes, place)


class InputError(Error, ValueError):
    """The rules, an input or a request is wrong."""


class LimitError(Error, RuntimeError):
    """The time or the memory ran out, or another limit was reached."""


class SlowRulesWarning(UserWarning):
    """A function can't be compiled, so CPython runs it."""
