"""Standings, games and faults, as the server describes them. The fields are those of the HTTP API."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from eights.client._decoding import Record
from eights.client._records import BotVersion, Ruling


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


@dataclass(frozen=True)
class Forfeit(Record):
    """Where a seat forfeited a game: in which round (from 1), and after how many of its events."""

    seat: int
    cause: str
    round: int
    event: int


@dataclass(frozen=True)
class Fault(Forfeit):
    """A forfeit as the bot's owner sees it. `eights.View.from_json(fault.view)` is the position."""

    id: str
    bot: str
    version: int
    tournament: str
    game: str
    message: str
    view: dict[str, Any]
    answer: str | None
    created_at: datetime


@dataclass(frozen=True)
class RoundResult(Record):
    """One line of a score sheet, by seat. `totals` are the running sums."""

    dealer: int
    ending: str
    points: tuple[int, ...]
    totals: tuple[int, ...]


@dataclass(frozen=True)
class GameResult(Record):
    """A game's score sheet, by seat."""

    id: str
    counts: bool
    seats: tuple[BotVersion, ...]
    totals: tuple[int, ...]
    winner_seats: tuple[int, ...]
    faults: tuple[Forfeit, ...]
    rounds: tuple[RoundResult, ...]


@dataclass(frozen=True)
class ReplayRound(RoundResult):
    """A round with its hands as dealt, and every event."""

    hands: tuple[tuple[str, ...], ...]
    starter: str
    events: tuple[dict[str, Any], ...]


@dataclass(frozen=True)
class Replay(GameResult):
    """A game, card by card."""

    rounds: tuple[ReplayRound, ...]
    rules: dict[str, Any]
