"""The client: a method for each thing that a player, a researcher or an organiser does."""

import json
import os
import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self, TypeVar, Unpack

from eights.client._decoding import Record
from eights.client._errors import ClientError
from eights.client._login import current_login
from eights.client._records import (
    Bot,
    Credentials,
    Enrolment,
    Entrant,
    Forecast,
    Invite,
    LogEntry,
    Match,
    Tournament,
    TournamentOptions,
    User,
)
from eights.client._results import CrosstableRow, Fault, GameResult, Replay, Standings
from eights.client._transport import Transport
from eights.client._wire import Body, form_body, given, json_body, lines_of, route

R = TypeVar("R", bound=Record)
Settling = TypeVar("Settling", Bot, Tournament, Standings)
Download = Literal["standings", "rounds", "games", "gradebook", "sources"]

ADMISSION_SECONDS = 120.0

_LONGEST_HOLD = 30.0
_SHORTEST_POLL = 0.5
_UNSETTLED = ("checking", "scheduled", "running")
_FILES = {
    "rounds": "rounds.csv",
    "games": "games.jsonl",
    "gradebook": "gradebook.csv",
    "sources": "sources.zip",
}


class Client:
    """One server, as the user whose token is given, or as nobody. Thread-safe, and a context manager.

    Methods raise ApiError when the server refuses, and Unreachable when it doesn't answer. A server that is
    busy or restarting is tried again for `patience` seconds, where a repeat can do no harm.

    `wait` is how many seconds to wait for something to settle, and may be `math.inf`. When they are up, the
    result is its present state. Wherever a bot is named, `mine@2` is its version 2. Lists are iterators that
    fetch a page at a time.
    """

    def __init__(self, url: str, token: str | None = None, *, patience: float = 30.0) -> None:
        self._transport = Transport(url, token, patience)

    @classmethod
    def from_environment(cls, url: str | None = None) -> Self:
        """The client that the `eights` command uses: by EIGHTS_URL and EIGHTS_TOKEN, else the saved login."""
        login = current_login(url)
        return cls(login.url, login.token)

    @property
    def url(self) -> str:
        """The server's URL, with no slash at its end."""
        return self._transport.url

    def close(self) -> None:
        """Close the connections that are kept for reuse."""
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def request(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        """Call any route, and give its JSON: `client.request("GET", "/v1/rulesets/pesten")`."""
        return self._transport.call(method, path, None if body is None else json_body(body))

    # People

    def me(self) -> User:
        """Whose token this is."""
        return self._get(User, route("me"))

    def sign_up(self, code: str, name: str) -> Credentials:
        """Become a player with an invite code. Make a new client with the token."""
        return self._post(Credentials, route("signup"), json_body({"code": code, "name": name}))

    def create_user(self, name: str, role: Literal["player", "admin"] = "player") -> Credentials:
        """Add a user. For admins."""
        return self._post(Credentials, route("users"), json_body({"name": name, "role": role}))

    def create_invite(
        self, *, max_uses: int | None = None, expires_at: datetime | None = None, note: str | None = None
    ) -> Invite:
        """Make a code with which people sign themselves up. For admins."""
        body = json_body(given(max_uses=max_uses, expires_at=expires_at, note=note))
        return self._post(Invite, route("invites"), body)

    def import_roster(self, content: bytes, *, renew_tokens: bool = False) -> list[Enrolment]:
        """Add everyone in a spreadsheet saved as text, or nobody. For admins."""
        answer = json.loads(self._roster(content, renew_tokens, "json"))
        return [Enrolment.from_json(item) for item in answer["items"]]

    def import_roster_csv(self, content: bytes, *, renew_tokens: bool = False) -> bytes:
        """As `import_roster`, but gives the CSV of tokens to hand out."""
        return self._roster(content, renew_tokens, "csv")

    # Bots

    def submit_file(
        self,
        name: str,
        path: str | os.PathLike[str],
        *,
        note: str | None = None,
        tournament: str | None = None,
        move_time_ms: int | None = None,
        wait: float = ADMISSION_SECONDS,
    ) -> Bot:
        """Upload a .py file, a .zip or a folder as a bot's next version, and wait for its admission.

        A rejection is no error: look at the result's `status`. `tournament` is an open one to join.
        """
        fields = given(name=name, note=note, tournament=tournament, move_time_ms=move_time_ms)
        return self._submit(form_body(_upload_of(Path(path)), fields), wait)

    def submit_source(
        self,
        name: str,
        source: str,
        *,
        note: str | None = None,
        tournament: str | None = None,
        move_time_ms: int | None = None,
        wait: float = ADMISSION_SECONDS,
    ) -> Bot:
        """As `submit_file`, from the text of one file."""
        fields = given(name=name, source=source, note=note, tournament=tournament, move_time_ms=move_time_ms)
        return self._submit(json_body(fields), wait)

    def submit_url(
        self,
        name: str,
        url: str,
        *,
        secret: str | None = None,
        batch_size: int | None = None,
        max_concurrency: int | None = None,
        note: str | None = None,
        tournament: str | None = None,
        move_time_ms: int | None = None,
        wait: float = ADMISSION_SECONDS,
    ) -> Bot:
        """As `submit_file`, for an HTTP bot. A new one without a `secret` is given one."""
        endpoint = given(url=url, secret=secret, batch_size=batch_size, max_concurrency=max_concurrency)
        fields = given(name=name, note=note, tournament=tournament, move_time_ms=move_time_ms)
        return self._submit(json_body(fields | endpoint), wait)

    def bot(self, name: str, *, wait: float = 0) -> Bot:
        """A bot with its newest version. `wait` is for its admission."""
        return self._settled(Bot, route("bots", name), wait)

    def bots(self, *, owner: str | None = None) -> Iterator[Bot]:
        """Every bot, or one user's."""
        return self._list(Bot, route("bots", owner=owner))

    def logs(self, bot: str) -> Iterator[LogEntry]:
        """What a bot printed, newest first. For its owner."""
        name, _, version = bot.partition("@")
        return self._list(LogEntry, route("bots", name, "logs", version=version or None))

    def faults(self, bot: str, *, tournament: str | None = None) -> Iterator[Fault]:
        """A bot's faults, newest first. For its owner."""
        return self._list(Fault, route("bots", bot, "faults", tournament=tournament))

    def fault(self, bot: str, id: str) -> Fault:
        """One of a bot's faults. For its owner."""
        return self._get(Fault, route("bots", bot, "faults", id))

    # Tournaments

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
        """Change a tournament's settings, its deadline among them, until it starts."""
        answer = self._transport.call("PATCH", route("tournaments", tournament), json_body(options))
        return self._read(Tournament, answer)

    def join(self, tournament: str, bot: str) -> Entrant:
        """Enter a bot. After the start, an admin can still add late work to a gauntlet."""
        return self._post(Entrant, route("tournaments", tournament, "entrants"), json_body({"bot": bot}))

    def leave(self, tournament: str, bot: str) -> None:
        """Take a bot out before the start."""
        self._transport.call("DELETE", route("tournaments", tournament, "entrants", bot))

    def start(self, tournament: str) -> Tournament:
        """Close the entries and start now."""
        return self._post(Tournament, route("tournaments", tournament, "start"))

    def cancel(self, tournament: str) -> Tournament:
        """Stop for good, keeping the games that are done."""
        return self._post(Tournament, route("tournaments", tournament, "cancel"))

    def disqualify(self, tournament: str, bot: str, reason: str) -> Tournament:
        """Stop counting an entrant's matches, for its opponents too. The reason is shown. For admins."""
        body = json_body({"bot": bot, "reason": reason})
        return self._post(Tournament, route("tournaments", tournament, "disqualifications"), body)

    def reinstate(self, tournament: str, bot: str) -> None:
        """Undo a disqualification. For admins."""
        self._transport.call("DELETE", route("tournaments", tournament, "disqualifications", bot))

    def redeal(self, tournament: str, bot: str, reason: str) -> Tournament:
        """Have an entrant's matches played again on new deals. The reason is shown. For admins."""
        body = json_body({"bot": bot, "reason": reason})
        return self._post(Tournament, route("tournaments", tournament, "redeals"), body)

    def tournament(self, id: str, *, wait: float = 0) -> Tournament:
        """A tournament's settings, entrants and progress. `wait` is for its end."""
        return self._settled(Tournament, route("tournaments", id), wait)

    def tournaments(self, *, status: str | None = None) -> Iterator[Tournament]:
        """The tournaments, newest first."""
        return self._list(Tournament, route("tournaments", status=status))

    # Results

    def standings(self, tournament: str, *, wait: float = 0) -> Standings:
        """The table so far. `wait` is for the tournament's end."""
        return self._settled(Standings, route("tournaments", tournament, "standings"), wait)

    def crosstable(self, tournament: str) -> Iterator[CrosstableRow]:
        """Each entrant, by rank, against each of its opponents."""
        return self._list(CrosstableRow, route("tournaments", tournament, "crosstable"))

    def matches(self, tournament: str, *, bot: str | None = None) -> Iterator[Match]:
        """A tournament's matches, or one bot's."""
        return self._list(Match, route("tournaments", tournament, "matches", bot=bot))

    def games(self, match: str) -> Iterator[GameResult]:
        """A match's score sheets, in their order of play."""
        return self._list(GameResult, route("matches", match, "games"))

    def replay(self, game: str) -> Replay:
        """One game, card by card."""
        return self._get(Replay, route("games", game, "replay"))

    def replays(self, tournament: str) -> Iterator[Replay]:
        """Every game of a tournament, card by card, streamed in constant memory."""
        return (Replay.from_json(json.loads(line)) for line in lines_of(self.download(tournament, "games")))

    def download(self, tournament: str, what: Download) -> Iterator[bytes]:
        """A file in chunks: games as JSON Lines, sources as a zip, and the others as CSV."""
        if what == "standings":
            return self._transport.stream(route("tournaments", tournament, "standings", format="csv"))
        return self._transport.stream(route("tournaments", tournament, _FILES[what]))

    def _roster(self, content: bytes, renew_tokens: bool, format: str) -> bytes:
        path = route("users", "roster", format=format, renew_tokens=renew_tokens)
        return self._transport.send("POST", path, form_body(("roster.csv", content), {})).data

    def _submit(self, body: Body, wait: float) -> Bot:
        bot = self._post(Bot, route("bots"), body, once=True)
        return self.bot(f"{bot.name}@{bot.version}", wait=wait) if wait else bot

    def _settled(self, record: type[Settling], path: str, wait: float) -> Settling:
        end = time.monotonic() + wait
        while True:
            asked_at = time.monotonic()
            hold = min(max(end - asked_at, 0), _LONGEST_HOLD)
            state = self._get(record, f"{path}?wait={hold:.3f}")
            if state.status not in _UNSETTLED or time.monotonic() >= end:
                return state
            # A crowded server doesn't hold its answers.
            time.sleep(max(min(asked_at + _SHORTEST_POLL, end) - time.monotonic(), 0))

    def _get(self, record: type[R], path: str) -> R:
        return self._read(record, self._transport.call("GET", path))

    def _post(self, record: type[R], path: str, body: Body | None = None, *, once: bool = False) -> R:
        return self._read(record, self._transport.call("POST", path, body, once=once))

    def _list(self, record: type[R], path: str) -> Iterator[R]:
        return (self._read(record, item) for item in self._transport.items(path))

    def _read(self, record: type[R], answer: Any) -> R:
        try:
            return record.from_json(answer)
        except (AttributeError, TypeError, ValueError) as error:
            raise self._transport.not_eights() from error


def _upload_of(path: Path) -> tuple[str, bytes]:
    if not path.is_dir():
        return path.name, path.read_bytes()
    from eights.arena.uploads import BundleError, zip_folder  # only here is the arena needed

    try:
        return f"{path.resolve().name}.zip", zip_folder(path)
    except BundleError as error:
        raise ClientError(str(error)) from None
