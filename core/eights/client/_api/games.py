"""Matches, games, replays and faults."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from eights.client._api.bots import BotVersion
from eights.client._api.downloads import DownloadMethods
from eights.client._decoding import Record
from eights.client._wire import lines_of, route

Outcome = Literal["won", "drawn", "lost", "forfeited"]


@dataclass(frozen=True)
class Match(Record):
    """One table's games. `counts` is false once a disqualification or a redeal has set it aside."""

    id: str
    entrants: tuple[BotVersion, ...]
    status: str
    games_done: int
    games_total: int
    counts: bool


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
    log: str | None = None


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


class GameMethods(DownloadMethods):
    def matches(
        self, tournament: str, *, bot: str | None = None, outcome: Outcome | None = None
    ) -> Iterator[Match]:
        """A tournament's matches, or one bot's, or those that had this `outcome` for it."""
        return self._list(Match, route("tournaments", tournament, "matches", bot=bot, outcome=outcome))

    def games(
        self, match: str, *, bot: str | None = None, outcome: Outcome | None = None
    ) -> Iterator[GameResult]:
        """A match's score sheets, in their order of play, or those that had this `outcome` for `bot`."""
        return self._list(GameResult, route("matches", match, "games", bot=bot, outcome=outcome))

    def replay(self, game: str) -> Replay:
        """One game, card by card."""
        return self._get(Replay, route("games", game, "replay"))

    def replays(self, tournament: str) -> Iterator[Replay]:
        """Every game of a tournament, card by card, streamed in constant memory."""
        return (Replay.from_json(json.loads(line)) for line in lines_of(self.download(tournament, "games")))

    def faults(self, bot: str, *, tournament: str | None = None) -> Iterator[Fault]:
        """A bot's faults, newest first. For its owner."""
        return self._list(Fault, route("bots", bot, "faults", tournament=tournament))

    def fault(self, bot: str, id: str) -> Fault:
        """One of a bot's faults. For its owner."""
        return self._get(Fault, route("bots", bot, "faults", id))
