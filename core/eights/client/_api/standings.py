"""Standings and crosstables."""

from collections.abc import Iterator
from dataclasses import dataclass

from eights.client._api.bots import BotVersion
from eights.client._api.rulings import Ruling
from eights.client._api.tournaments import UNFINISHED
from eights.client._base import BaseClient
from eights.client._decoding import Record
from eights.client._wire import route


@dataclass(frozen=True)
class CatchingUp(Record):
    """How far a ladder entrant's newest `version` has played. `earlier_games` of its row are stand-ins."""

    version: int
    games_done: int
    games_total: int
    earlier_games: int


@dataclass(frozen=True)
class Standing(BotVersion):
    """One entrant's row. The intervals are 95%; docs/ranking.md explains each figure."""

    rank: int
    rank_range: tuple[int, int]
    tie_break: str | None
    games: int
    wins: float
    win_rate: float
    win_rate_interval: tuple[float, float]
    rating: float
    rating_interval: tuple[float, float]
    mean_points: float
    rounds_played: int
    rounds_won: int
    fault_count: int
    previous_rank: int | None = None
    catching_up: CatchingUp | None = None


@dataclass(frozen=True)
class FirstPlace(Record):
    """Whether the leader is clearly ahead and, if not, about how many more games would tell."""

    settled: bool
    more_games: int | None


@dataclass(frozen=True)
class Verdict(Record):
    """A duel's result. `outcome` is winner, level or undecided; the win rate is the leader's."""

    outcome: str
    winner: BotVersion | None
    win_rate: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Standings(Record):
    """The table, by rank. `first_place` comes with the finish, and `verdict` only with a duel."""

    final: bool
    status: str
    items: tuple[Standing, ...]
    first_place: FirstPlace | None
    verdict: Verdict | None
    excluded: tuple[Ruling, ...]
    disqualified: tuple[Ruling, ...]
    redeals: tuple[Ruling, ...]
    caught_up: bool = False


@dataclass(frozen=True)
class HeadToHead(BotVersion):
    """An entrant's results against this opponent."""

    games: int
    wins: float
    win_rate: float
    win_rate_interval: tuple[float, float]
    mean_point_difference: float
    significant: bool


@dataclass(frozen=True)
class CrosstableRow(BotVersion):
    """An entrant, and every opponent that it has met."""

    opponents: tuple[HeadToHead, ...]


class StandingsMethods(BaseClient):
    def standings(self, tournament: str, *, wait: float = 0) -> Standings:
        """The table so far. `wait` is for the tournament's end, or for a ladder to catch up."""
        return self._wait_for(
            Standings,
            route("tournaments", tournament, "standings"),
            wait,
            until=lambda now: now.caught_up or now.status not in UNFINISHED,
        )

    def crosstable(self, tournament: str) -> Iterator[CrosstableRow]:
        """Each entrant, by rank, against each of its opponents."""
        return self._list(CrosstableRow, route("tournaments", tournament, "crosstable"))
