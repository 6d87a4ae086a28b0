"""One bot's results across tournaments."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from eights.client._api.bots import BotVersion
from eights.client._base import BaseClient
from eights.client._wire import route


@dataclass(frozen=True)
class Appearance(BotVersion):
    """A bot in the `tournament` with this `name`. The figures are None until it has played and is ranked.

    `ranked` is how many are, if you may know.
    """

    tournament: str
    name: str
    format: str
    status: str
    started_at: datetime | None
    baseline: bool
    rank: int | None
    ranked: int | None
    games: int | None
    win_rate: float | None
    win_rate_interval: tuple[float, float] | None
    rating: float | None
    fault_count: int | None


class AppearanceMethods(BaseClient):
    def results(self, bot: str) -> Iterator[Appearance]:
        """How a bot has done in each tournament, newest first."""
        return self._list(Appearance, route("bots", bot, "results"))
