"""Submitting bots, and what they printed."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from eights.client._base import BaseClient
from eights.client._decoding import Record
from eights.client._errors import ClientError
from eights.client._wire import Body, form_body, json_body, route, without_none
from eights.references import BotReference

ADMISSION_SECONDS = 120.0


@dataclass(frozen=True)
class OpenEntry(Record):
    """A tournament that a version is in time for. If the entry is pinned, only `pinned_version` plays."""

    tournament: str
    name: str
    pinned_version: int | None


@dataclass(frozen=True)
class Bot(Record):
    """A bot with one of its versions. `status` is checking, ready or rejected.

    `rejection`, `warnings`, `note`, `filename`, `url` and `secret` are shown only to its owner and admins.
    An upload's `language` is python, javascript or wasm.
    `connected` is None unless the bot dials in. With a rejection, `log` is the address of what it printed.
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
    filename: str | None = None
    language: str | None = None
    connected: bool | None = None
    team: str | None = None
    plays_in: tuple[OpenEntry, ...] = ()
    log: str | None = None


@dataclass(frozen=True)
class BotVersion(Record):
    """Names a version; `str()` gives `mine@2`. `version` is None until a tournament's start pins one."""

    bot: str
    version: int | None

    def __str__(self) -> str:
        return self.bot if self.version is None else f"{self.bot}@{self.version}"


@dataclass(frozen=True)
class LogEntry(Record):
    """What a version printed, in a tournament or, where `tournament` is None, in admission."""

    version: int
    tournament: str | None
    text: str
    created_at: datetime


class BotMethods(BaseClient):
    def submit_file(
        self,
        name: str,
        path: str | os.PathLike[str],
        *,
        note: str | None = None,
        tournament: str | None = None,
        move_time_ms: int | None = None,
        language: str | None = None,
        wait: float = ADMISSION_SECONDS,
    ) -> Bot:
        """Upload a .py, .js or .wasm file, a .zip or a folder as a bot's next version, and await admission.

        A rejection is no error: look at the result's `status`. `tournament` is an open one to join.
        """
        fields = without_none(
            name=name, note=note, tournament=tournament, move_time_ms=move_time_ms, language=language
        )
        return self._submit(form_body((upload_name(Path(path)), _content_of(Path(path))), fields), wait)

    def submit_source(
        self,
        name: str,
        source: str,
        *,
        note: str | None = None,
        tournament: str | None = None,
        move_time_ms: int | None = None,
        language: str | None = None,
        wait: float = ADMISSION_SECONDS,
    ) -> Bot:
        """As `submit_file`, from the text of one file, in Python unless `language` says otherwise."""
        fields = without_none(
            name=name,
            source=source,
            language=language,
            note=note,
            tournament=tournament,
            move_time_ms=move_time_ms,
        )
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
        endpoint = without_none(
            url=url, secret=secret, batch_size=batch_size, max_concurrency=max_concurrency
        )
        fields = without_none(name=name, note=note, tournament=tournament, move_time_ms=move_time_ms)
        return self._submit(json_body(fields | endpoint), wait)

    def bot(self, name: str, *, wait: float = 0) -> Bot:
        """A bot with its newest version. `wait` is for its admission."""
        return self._wait_for(Bot, route("bots", name), wait, until=lambda bot: bot.status != "checking")

    def bots(self, *, owner: str | None = None) -> Iterator[Bot]:
        """Every bot, or one user's."""
        return self._list(Bot, route("bots", owner=owner))

    def logs(self, bot: str) -> Iterator[LogEntry]:
        """What a bot printed, newest first. For its owner."""
        try:
            name, version = BotReference.parse(bot)
        except ValueError:
            name, version = bot, None  # The server says what is wrong with it.
        return self._list(LogEntry, route("bots", name, "logs", version=version))

    def _submit(self, body: Body, wait: float) -> Bot:
        bot = self._post(Bot, route("bots"), body, once=True)
        return self.bot(f"{bot.name}@{bot.version}", wait=wait) if wait else bot


def upload_name(path: Path) -> str:
    """The name under which a file or a folder is sent."""
    return f"{path.resolve().name}.zip" if path.is_dir() else path.name


def _content_of(path: Path) -> bytes:
    if not path.is_dir():
        return path.read_bytes()
    from eights.arena.uploads import BundleError, zip_folder  # only here is the arena needed

    try:
        return zip_folder(path)
    except BundleError as error:
        raise ClientError(str(error)) from None
