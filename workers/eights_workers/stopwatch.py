"""Measures how long a bot takes over a piece, so that the next piece can be cut to fit."""

from contextlib import AbstractContextManager
from time import perf_counter

from eights.arena.players import Bot, Chair, Player, Sitting
from eights_service.store.pieces import Pace


class Stopwatch:
    """A bot that plays as the one it wraps does, making each choice inside `turn`.

    If it `loads`, each player's first choice counts as setting up.
    """

    def __init__(self, bot: Bot, *, loads: bool, turn: AbstractContextManager[object] | None = None) -> None:
        self.bot = bot
        self.is_house = getattr(bot, "is_house", False)
        self.reflex = getattr(bot, "reflex", None)
        """The arena plays one inside its own loop, and its time is then the engine's."""
        self.loads = loads
        self.turn = turn
        self.setup_seconds = 0.0
        self.play_seconds = 0.0
        self.asked_at: float | None = None

    def sit(self, sitting: Sitting) -> Player:
        began = perf_counter()
        player = self.bot.sit(sitting)
        self.setup_seconds += perf_counter() - began
        return _TimedPlayer(player, self) if self.turn is None else _TakingTurns(player, self, self.turn)

    @property
    def seconds(self) -> float:
        """All of its time so far, with the choice that it is making now. Any thread may ask."""
        asked_at = self.asked_at
        return self.setup_seconds + self.play_seconds + (perf_counter() - asked_at if asked_at else 0)

    def pace(self, games: int, shared_seconds: float, *, forfeited_all: bool) -> Pace:
        """`shared_seconds` is its part of the time that the engine took."""
        if forfeited_all:
            # A bot that only fails is soon not waited for, so this is the cost of a piece of any size.
            total = self.seconds + shared_seconds
            return Pace(total / games, total)
        return Pace((self.play_seconds + shared_seconds) / games, self.setup_seconds)


class _TimedPlayer:
    def __init__(self, player: Player, watch: Stopwatch) -> None:
        self._player = player
        self._watch = watch
        self._loaded = not watch.loads

    def choose(self, chairs: list[Chair]) -> None:
        watch = self._watch
        watch.asked_at = began = perf_counter()
        try:
            self._player.choose(chairs)
        finally:
            watch.asked_at = None
            if self._loaded:
                watch.play_seconds += perf_counter() - began
            else:
                watch.setup_seconds += perf_counter() - began
                self._loaded = True

    def close(self) -> None:
        self._player.close()


class _TakingTurns(_TimedPlayer):
    def __init__(self, player: Player, watch: Stopwatch, turn: AbstractContextManager[object]) -> None:
        super().__init__(player, watch)
        self._turn = turn

    def choose(self, chairs: list[Chair]) -> None:
        with self._turn:
            super().choose(chairs)
