"""Giving up on a bot that keeps failing."""

from typing import Final, final

from eights.arena.records import Cause

MAX_STRIKES: Final = 5


@final
class Strikes:
    """A bot's timeouts, deaths and failed calls in a row, within one piece of work."""

    def __init__(self) -> None:
        self.count = 0
        self.cause = Cause.TIMEOUT
        self.message = ""

    @property
    def out(self) -> bool:
        """The bot is waited for no more: the arena forfeits its games without asking."""
        return self.count >= MAX_STRIKES

    def add(self, cause: Cause, message: str) -> None:
        self.count += 1
        self.cause, self.message = cause, message

    def clear(self) -> None:
        """Call after a good answer."""
        if not self.out:
            self.count = 0
