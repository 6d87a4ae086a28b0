"""Scheduling tournaments, entering them, and starting and stopping them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, TypedDict, Unpack

from eights.client._api.bots import BotVersion
from eights.client._base import BaseClient
from eights.client._decoding import Record
from eights.client._wire import json_body, route

UNFINISHED = ("scheduled", "running")


@dataclass(frozen=True)
class Entrant(BotVersion):
    """A bot in a tournament. `late` is true if it was added to a gauntlet after the start."""

    kind: str
    owner: str | None
    late: bool


@dataclass(frozen=True)
class Progress(Record):
    """`seconds_left` is an estimate, and None until there is a pace to go by."""

    games_done: int
    games_total: int
    seconds_left: float | None


@dataclass(frozen=True)
class Tournament(Record):
    """`status` is scheduled or running, and then finished, cancelled or failed (with a `reason`)."""

    id: str
    name: str
    owner: str
    status: str
    reason: str | None
    progress: Progress
    entrants: tuple[Entrant, ...]
    baselines: tuple[Entrant, ...]
    format: str
    table_size: int
    games_per_match: int
    ruleset: str
    rules: dict[str, Any]
    move_time_ms: int
    time_bank_ms: int
    visibility: str
    open: bool
    starts_at: datetime | None
    finished_at: datetime | None
    seed_sha256: str
    seed: str | None
    ladder: bool = False
    ends_at: datetime | None = None
    caught_up: bool = False
    hide_results: bool = False
    group: str | None = None
    marking: dict[str, Any] | None = None


@dataclass(frozen=True)
class Workload(BotVersion):
    """One bot's share of a forecast. `measured` says whether `seconds` rests on its own past pace."""

    games: int
    calls: int
    seconds: float
    measured: bool


@dataclass(frozen=True)
class Forecast(Record):
    """About what a tournament would take. `unmeasured` counts the bots whose pace is a guess."""

    matches: int
    games: int
    calls_per_entrant: int
    seconds: float
    unmeasured: int
    bots: tuple[Workload, ...]


class TournamentOptions(TypedDict, total=False):
    """A tournament's settings, as docs/tournaments.md describes them. A time needs a time zone."""

    format: str
    baselines: Sequence[str]
    table_size: int
    games_per_match: int
    matches_per_entrant: int | None
    max_games: int
    margin: float
    alpha: float
    ruleset: str
    rules: Mapping[str, Any]
    move_time_ms: int
    time_bank_ms: int
    allowed_kinds: Sequence[str]
    visibility: Literal["public", "private"]
    open: bool
    entries_per_player: int
    starts_at: datetime | None
    seed: str | None
    ladder: bool
    ends_at: datetime | None
    cooldown_seconds: int
    third_place: bool
    hide_results: bool
    entrants_from: Mapping[str, Any] | None
    group: str | None
    marking: Mapping[str, Any] | None


class TournamentMethods(BaseClient):
    def schedule(
        self, name: str, entrants: Sequence[str] = (), **options: Unpack[TournamentOptions]
    ) -> Tournament:
        """Make a tournament. It starts at once, unless it is `open` or has a `starts_at`."""
        body = json_body({"name": name, "entrants": entrants, **options})
        return self._post(Tournament, route("tournaments"), body, once=True)

    def forecast(
        self,
        entrants: Sequence[str] = (),
        *,
        expected_entrants: int = 0,
        **options: Unpack[TournamentOptions],
    ) -> Forecast:
        """A dry run of `schedule`, reckoning with at least `expected_entrants`."""
        path = route("tournaments", dry_run=True, expected_entrants=expected_entrants)
        return self._post(Forecast, path, json_body({"name": "Dry run", "entrants": entrants, **options}))

    def change(self, tournament: str, **options: Unpack[TournamentOptions]) -> Tournament:
        """Change a tournament's settings until it starts. A few, such as a ladder's end, can change later."""
        return self._patch(Tournament, route("tournaments", tournament), json_body(options))

    def join(self, tournament: str, bot: str) -> Entrant:
        """Enter a bot, until the start or a ladder's end. Later an admin can add work to a gauntlet."""
        return self._post(Entrant, route("tournaments", tournament, "entrants"), json_body({"bot": bot}))

    def leave(self, tournament: str, bot: str) -> None:
        """Take a bot out before the start, or out of a running ladder."""
        self._delete(route("tournaments", tournament, "entrants", bot))

    def start(self, tournament: str) -> Tournament:
        """Close the entries and start now."""
        return self._post(Tournament, route("tournaments", tournament, "start"))

    def cancel(self, tournament: str) -> Tournament:
        """Stop for good, keeping the games that are done."""
        return self._post(Tournament, route("tournaments", tournament, "cancel"))

    def delete_tournament(self, tournament: str) -> None:
        """Remove it with all its games, whatever its status. For whoever scheduled it, and admins."""
        self._delete(route("tournaments", tournament))

    def tournament(self, id: str, *, wait: float = 0) -> Tournament:
        """A tournament's settings, entrants and progress. `wait` is for its end, a ladder's too."""
        return self._wait_for(
            Tournament, route("tournaments", id), wait, until=lambda now: now.status not in UNFINISHED
        )

    def tournaments(
        self, *, status: str | None = None, bot: str | None = None, owner: str | None = None
    ) -> Iterator[Tournament]:
        """The tournaments, newest first; or those that `bot` is in, or that `owner` scheduled."""
        return self._list(Tournament, route("tournaments", status=status, bot=bot, owner=owner))
