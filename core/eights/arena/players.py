"""What the arena needs of a bot, whatever its kind."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from eights.arena.chair import Chair
from eights.arena.records import Clock, Thinking
from eights.arena.strikes import Strikes
from eights.engine.rules import Rules

__all__ = ["Bot", "Chair", "Crowded", "Player", "Sitting", "Strikes", "never_abandon"]


def never_abandon() -> None:
    """The checkpoint of work that is never abandoned."""


class Crowded(Exception):
    """A player has run out of memory with more games in hand than it must have room for."""


@dataclass(frozen=True)
class Sitting:
    """The terms on which one of a bot's players plays.

    A player calls `checkpoint` at least every second while it waits. It raises to abandon the work.
    """

    rules: Rules
    seats: int
    clock: Clock
    strikes: Strikes = field(default_factory=Strikes)
    checkpoint: Callable[[], None] = never_abandon
    thinking: Thinking = field(default_factory=Thinking)
    is_crowded: bool = False
    """If so, a player that runs out of memory raises Crowded, and forfeits nothing."""

    def add_move(self, seconds: float) -> None:
        """For a player that keeps no clock: the move is taken to have had the whole bank."""
        self.thinking.add(
            1, seconds, seconds, 1000 * seconds / (self.clock.move_time_ms + self.clock.time_bank_ms)
        )


class Player(Protocol):
    """One bot for one sitting: in one piece of work, games that don't share their cards."""

    def choose(self, chairs: list[Chair]) -> None:
        """Move or forfeit for every chair, each of a different game, or stop once the strikes are out.

        Raises only Crowded, or for a failure of ours.
        """

    def close(self) -> None: ...


class Bot(Protocol):
    """A house bot, and whatever wraps one, also has `is_house = True`: its opponents get fuller batches.

    If it has a `reflex` that is not None, the arena plays that inside its own loop, and asks no player.
    """

    def sit(self, sitting: Sitting) -> Player: ...
