"""Why a strategy gave no move, in words for its author."""

import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from eights.arena.players import Chair
from eights.arena.records import Cause
from eights.arena.uploads.loader import NotAStrategy

ON_LOADING = "The strategy failed to load. "
"""Starts the message of a fault that has nothing to do with the position."""

MEMORY_LIMIT_MB = 512
_LONGEST_TEXT = 250
_FRAMES_LOGGED = 12


class OutOfTime(BaseException):
    """Ends a move that has used up its clock. `except Exception` in a strategy doesn't catch it."""


class NotAMove(Exception):
    def __init__(self, answer: object) -> None:
        self.answer = answer


@dataclass(frozen=True, slots=True)
class Mishap:
    cause: Cause
    message: str
    answer: str | None = None

    def settle(self, chair: Chair) -> None:
        if self.cause is Cause.ILLEGAL_MOVE:
            legal = ", ".join(chair.view().legal_moves)
            chair.forfeit(self.cause, f"{self.message} The legal moves were {legal}.", self.answer)
        else:
            chair.forfeit(self.cause, self.message, self.answer)


def explain(error: BaseException, names: Mapping[str, str], *, loading: bool) -> Mishap:
    """`names` has the author's name for each source path. An exception's traceback is printed to the log."""
    if isinstance(error, NotAMove):
        if isinstance(error.answer, str):
            text = error.answer[:_LONGEST_TEXT]
            return Mishap(Cause.ILLEGAL_MOVE, f"{text!r} is not a move.", text)
        shown = _text_of(error.answer, repr)
        return Mishap(Cause.BAD_REPLY, f"play returned {shown}, not one of view.legal_moves.", shown)
    prefix = ON_LOADING if loading else ""
    if isinstance(error, NotAStrategy):
        return Mishap(Cause.EXCEPTION, f"{prefix}{error}")
    places = _places(error, names)
    where = f" ({places[-1]})" if places else ""
    if isinstance(error, OutOfTime):
        advice = " Files run afresh for each game: put costly set-up under @eights.once." if loading else ""
        return Mishap(Cause.TIMEOUT, f"{prefix}{error}{where}.{advice}")
    if isinstance(error, MemoryError):
        return Mishap(
            Cause.MEMORY,
            f"{prefix}Out of memory{where}. The games that are played side by side share "
            f"{MEMORY_LIMIT_MB} MB: keep large data under @eights.once.",
        )
    detail = _text_of(error.msg if isinstance(error, SyntaxError) else error, str)
    summary = type(error).__name__ + (f": {detail}" if detail else "")
    if isinstance(error, TypeError) and not places and not loading:
        summary += ". It is called as play(view)"
    print("Traceback (most recent call last):", *places[-_FRAMES_LOGGED:], sep="\n  ")
    print(summary)
    return Mishap(Cause.EXCEPTION, f"{prefix}{summary}{where}")


def _places(error: BaseException, names: Mapping[str, str]) -> list[str]:
    """Where in the author's own files it happened, outermost first."""
    places = [
        f"{names[frame.f_code.co_filename]}, line {line}"
        + ("" if frame.f_code.co_name == "<module>" else f", in {frame.f_code.co_name}")
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename in names
    ]
    if isinstance(error, SyntaxError) and error.filename and error.filename in names:
        places.append(f"{names[error.filename]}, line {error.lineno}")
    return places


def _text_of(value: object, show: Callable[[object], str]) -> str:
    try:
        return show(value)[:_LONGEST_TEXT]
    except Exception:
        return f"<a {type(value).__name__} that can't be shown>"
