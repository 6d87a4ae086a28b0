"""Users, bots and tournaments, as the server describes them. The fields are those of the HTTP API."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, TypedDict

from eights.client._decoding import Record


@dataclass(frozen=True)
class User(Record):
    """A person or a team. `role` is admin or player."""

    name: str
    role: str


@dataclass(frozen=True)
class Credentials(User):
    """A new user, with the token that the server shows only once."""

    token: str = field(repr=False)


@dataclass(frozen=True)
class Enrolment(User):
    """A roster's row. `status` is new, renewed or existing; an existing user keeps their token."""

    email: str | None
    status: str
    token: str | None = field(repr=False)


@dataclass(frozen=True)
class Invite(Record):
    """A code with which people sign themselves up. The server shows it only once."""

    id: str
    code: str = field(repr=False)
    max_uses: int
    expires_at: datetime | None


@dataclass(frozen=True)
class Bot(Record):
    """A bot with one of its versions. `status` is checking, ready or rejected.

    `rejection`, `warnings`, `note`, `url` and `secret` are filled in only for its owner and admins.
    """

    name: str
    kind: str
    owner: str | None
    version: int
    status: str
    rejection: str | None
    warnings: tuple[str, ...]
    note: str | None
    sha256: str | None
    submitted_at: datetime
    url: str | None = field(repr=False)
    secret: str | None = field(repr=False)


@dataclass(frozen=True)
class LogEntry(Record):
    """What a version printed, in a tournament or, where `tournament` is None, in admission."""

    version: int
    tournament: str | None
    text: str
    created_at: datetime


@dataclass(frozen=True)
class BotVersion(Record):
    """Names a version; `str()` gives `mine@2`. `version` is None until a tournament's start pins one."""

    bot: str
    version: int | None

    def __str__(self) -> str:
        return self.bot if self.version is None else f"{self.bot}@{self.version}"


@dataclass(frozen=True)
class Entrant(BotVersion):
    """A bot in a tournament. `late` is true if it was added to a gauntlet after the start."""

    kind: str
    owner: str | None
    late: bool


@dataclass(frozen=True)
class Ruling(BotVersion):
    """Why an entrant was excluded, disqualified or made to play again."""

    reason: str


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
    """A tournament's settings, as docs/tournaments.md describes them. `starts_at` needs a time zone."""

    format: Literal["round_robin", "gauntlet", "duel"]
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
