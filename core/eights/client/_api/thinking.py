"""How long a tournament's bots took over their moves."""

from collections.abc import Iterator
from dataclasses import dataclass

from eights.client._api.bots import BotVersion
from eights.client._base import BaseClient
from eights.client._wire import route


@dataclass(frozen=True)
class ThinkingTime(BotVersion):
    """For a move. `clock_share` is the most that any took of the time that it had: 1 is a timeout."""

    mean_ms: float
    worst_ms: float
    clock_share: float


class ThinkingMethods(BaseClient):
    def thinking(self, tournament: str) -> Iterator[ThinkingTime]:
        """The thinking time of each bot that was measured."""
        return self._list(ThinkingTime, route("tournaments", tournament, "thinking"))
