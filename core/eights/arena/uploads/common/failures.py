"""Why a strategy gave no move."""

from dataclasses import dataclass

from eights.arena.players import Chair
from eights.arena.records import Cause, Clock
from eights.arena.uploads.common.languages import Language

ON_LOADING = "The strategy failed to load. "
"""Starts the message of a fault that has nothing to do with the position."""


class OutOfTime(BaseException):
    """Ends a move that has used up its clock. `except Exception` in a strategy doesn't catch it."""


@dataclass(frozen=True, slots=True)
class Failure:
    """What becomes a seat's `Fault`, once the position is added."""

    cause: Cause
    message: str
    answer: str | None = None

    def forfeit(self, chair: Chair) -> None:
        if self.cause is Cause.ILLEGAL_MOVE:
            legal = ", ".join(chair.view().legal_moves)
            chair.forfeit(self.cause, f"{self.message} The legal moves were {legal}.", self.answer)
        else:
            chair.forfeit(self.cause, self.message, self.answer)


class Failed(Exception):
    """Carries a failure out of a language's runtime or compiler."""

    def __init__(self, cause: Cause, message: str, answer: str | None = None) -> None:
        super().__init__(message)
        self.failure = Failure(cause, message, answer)


class Unplayable:
    """The player of an upload that can't be compiled."""

    def __init__(self, failure: Failure) -> None:
        self._failure = Failure(failure.cause, ON_LOADING + failure.message)

    def choose(self, chairs: list[Chair]) -> None:
        for chair in chairs:
            self._failure.forfeit(chair)

    def close(self) -> None:
        """It holds nothing."""


def slow_load_advice(language: Language) -> str:
    return f"Files run afresh for each game, on its clock. {language.load_advice}"


def out_of_time(clock: Clock) -> str:
    return (
        f"Out of time: a move may take {clock.move_time_ms} ms, "
        f"and the game's bank of {clock.time_bank_ms} ms is used up"
    )
