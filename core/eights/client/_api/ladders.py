"""What only a ladder has: a history, and an end that is called."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from eights.client._api.bots import BotVersion
from eights.client._api.tournaments import Tournament
from eights.client._base import BaseClient
from eights.client._decoding import Record
from eights.client._wire import route


@dataclass(frozen=True)
class Comparison(Record):
    """A version against the `version` before it. The difference is above 0 if the later has done better."""

    version: int
    win_rate: float
    win_rate_difference: float
    within_luck: bool


@dataclass(frozen=True)
class HistoryRow(BotVersion):
    """Where a version stood in a ladder at one time. `versus_previous` is None for a bot's first."""

    at: datetime
    rank: int
    games: int
    win_rate: float
    win_rate_interval: tuple[float, float]
    rating: float
    versus_previous: Comparison | None


class LadderMethods(BaseClient):
    def history(
        self, tournament: str, *, bot: str | None = None, moves_only: bool = False
    ) -> Iterator[HistoryRow]:
        """A ladder's standings over time, oldest first. `moves_only` keeps the changes of rank or version."""
        path = route("tournaments", tournament, "history", bot=bot, moves_only=moves_only)
        return self._list(HistoryRow, path)

    def end(self, tournament: str) -> Tournament:
        """End a ladder now. Its versions are pinned, and it finishes once the rest is played."""
        return self._post(Tournament, route("tournaments", tournament, "end"))
