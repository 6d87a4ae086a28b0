"""Counting a bot's choices, and the CPU time of those made in this process."""

from time import process_time

from eights.arena.players import Bot, Chair, Player, Sitting


class Metered:
    """Plays as the bot that it wraps does, at one table at a time."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self.choices, self.seconds = 0, 0.0

    def sit(self, sitting: Sitting) -> Player:
        self._player = self._bot.sit(sitting)
        return self

    def choose(self, chairs: list[Chair]) -> None:
        started = process_time()
        self._player.choose(chairs)
        self.seconds += process_time() - started
        self.choices += len(chairs)

    def close(self) -> None:
        self._player.close()
