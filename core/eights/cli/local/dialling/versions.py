"""A dialled-in bot's versions on the server, and the code here that answers for each."""

import re
import time
from collections.abc import Callable, Mapping
from typing import Any

from eights.cli.common import reports, terminal
from eights.cli.local.dialling.changes import Watcher
from eights.cli.local.dialling.responders import Responder
from eights.client import Bot, Client

_CHECKSUM_IN_NOTE = re.compile(r"\(files ([0-9a-f]+)\)$")
_MOST_KEPT = 3
_VERDICT_SECONDS = 0.5


class Versions:
    """Earlier code goes on answering for its version, so one that is rejected spoils no game.

    `options` are for `Client.submit_connected`. A version's note ends with its files' checksum, by which
    a later run knows whether it has the same code.
    """

    def __init__(
        self,
        client: Client,
        name: str,
        load: Callable[[], Responder],
        watcher: Watcher,
        options: Mapping[str, Any],
    ) -> None:
        self.name = name
        self.watcher = watcher
        self._client = client
        self._load = load
        self._options = options
        self._responders: dict[int, Responder] = {}
        self._unjudged: list[int] = []
        self._rejected: int | None = None
        self._next_look = 0.0

    @property
    def all_rejected(self) -> bool:
        return self._rejected is not None

    def resume(self, last: Bot) -> bool:
        """Answer for the server's newest version, if it is of this code and these options."""
        noted = _CHECKSUM_IN_NOTE.search(last.note or "")
        limits = {name: value for name, value in self._options.items() if name not in ("note", "tournament")}
        if (
            last.connected is None
            or last.status == "rejected"
            or (noted and noted[1] != self.watcher.checksum)
            or any(value not in (None, last.json.get(name)) for name, value in limits.items())
        ):
            return False
        self._keep(last, self._load())
        if tournament := self._options["tournament"]:
            self._enter(tournament)
        return True

    def add(self) -> Bot:
        """Load the code as it is now, and make it the next version."""
        responder = self._load()
        note = f"{self._options['note'] or ''} (files {self.watcher.checksum})".lstrip()
        # Entering once is enough, and the tournament may have closed since.
        tournament = None if self._responders else self._options["tournament"]
        try:
            made = self._client.submit_connected(
                self.name, **{**self._options, "note": note, "tournament": tournament}
            )
        except BaseException:
            responder.close()
            raise
        self._keep(made, responder)
        return made

    def responder_for(self, version: int) -> Responder:
        """Its own code if that is still loaded, else the nearest."""
        return self._responders[min(self._responders, key=lambda kept: abs(kept - version))]

    def report_verdicts(self, *, quietly: bool) -> None:
        """Say which versions have been admitted or rejected since the last time."""
        if time.monotonic() < self._next_look:
            return
        self._next_look = time.monotonic() + _VERDICT_SECONDS
        for version in list(self._unjudged):
            bot = self._client.bot(f"{self.name}@{version}")
            if bot.status == "checking":
                continue
            self._unjudged.remove(version)
            say = terminal.note if quietly else terminal.say
            reports.show_admission(f"{bot.name}@{version}", bot.status, bot.rejection, bot.warnings, say)
            if bot.status == "rejected" and len(self._responders) > 1:
                self._drop(version)
            elif bot.status == "rejected":
                self._rejected = version
            else:
                for earlier in sorted(kept for kept in self._responders if kept <= version)[:-_MOST_KEPT]:
                    self._drop(earlier)

    def close(self) -> None:
        for version in list(self._responders):
            self._drop(version)

    def _keep(self, bot: Bot, responder: Responder) -> None:
        if self._rejected is not None:
            self._drop(self._rejected)
            self._rejected = None
        self._responders[bot.version] = responder
        self._unjudged.append(bot.version)

    def _drop(self, version: int) -> None:
        self._responders.pop(version).close()

    def _enter(self, tournament: str) -> None:
        entrants = self._client.tournament(tournament).entrants
        if all(entrant.bot.casefold() != self.name.casefold() for entrant in entrants):
            self._client.join(tournament, self.name)
