"""The loop that answers a server's requests, and looks after the bot's versions meanwhile."""

import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

import click

from eights.arena.endpoints.connection import RequestFailed
from eights.cli.common import terminal
from eights.cli.local.dialling.lines import Line, News
from eights.cli.local.dialling.versions import Versions
from eights.client import Client, ClientError, MoveRequest

_WAIT_SECONDS = 5.0
_LOOK_SECONDS = 0.25
_QUICK_SECONDS = 0.1
_REPORT_SECONDS = 60.0
_MOST_FAILURES_SHOWN = 100
_MOST_TEXT_BYTES = 1000


class Poller:
    """With `quietly`, standard output is left alone.

    While the bot is quick, a spare line fetches one request as it thinks about another. A slow bot gets
    none, since a request's clock runs from when it is fetched.
    """

    def __init__(self, client: Client, versions: Versions, *, quietly: bool) -> None:
        self._versions = versions
        self._quietly = quietly
        self._news: SimpleQueue[News] = SimpleQueue()
        self._main_line, self._spare_line = (Line(client, versions.name, self._news) for _ in range(2))
        self._spare_is_idle, self._spare_is_hanging_up = True, False
        self._said = ""
        self._occasions: set[tuple[int, str]] = set()
        self._failures: set[str] = set()
        self._moves, self._moves_reported = 0, 0
        self._looked_at = self._reported_at = time.monotonic()

    def run(self) -> None:
        """Until Ctrl-C, a refusal that won't pass, or a rejection that no new version can follow."""
        can_renew = self._versions.watcher.paths or terminal.is_interactive()
        self._main_line.poll({}, _WAIT_SECONDS)
        while can_renew or not self._versions.all_rejected:
            with suppress(Empty):
                self._take(self._news.get(timeout=_LOOK_SECONDS))
            if time.monotonic() - self._looked_at >= _LOOK_SECONDS:
                self._look_around()

    def _take(self, news: News) -> None:
        if isinstance(news, BaseException):
            raise news
        if isinstance(news, str):
            if news != self._said:  # Both lines notice an outage.
                terminal.note(news)
            self._said = news
        elif news.line is self._spare_line and (self._spare_is_hanging_up or not news.request):
            # The server offers a request that is dropped here again, once its time is up.
            self._spare_is_idle, self._spare_is_hanging_up = True, False
        elif news.request:
            self._answer(news.line, news.request)
        else:
            self._main_line.poll({}, _WAIT_SECONDS)

    def _answer(self, line: Line, request: MoveRequest) -> None:
        began = time.monotonic()
        answer = {"id": request.id, **self._play(request)}
        is_quick = time.monotonic() - began < min(_QUICK_SECONDS, request.time_limit_ms / 4000)
        hangs_up = line is self._spare_line and not is_quick
        self._spare_is_hanging_up |= hangs_up
        line.poll(answer, 0 if hangs_up else _WAIT_SECONDS)
        if is_quick and self._spare_is_idle and request.about.tournament:
            self._spare_is_idle = False
            self._spare_line.poll({}, _WAIT_SECONDS)
        self._announce(request)

    def _play(self, request: MoveRequest) -> dict[str, Any]:
        try:
            answer = self._versions.responder_for(request.about.version).answer(request)
        except RequestFailed as failure:
            error = f"{failure.message}\nIts answer: {failure.answer}" if failure.answer else failure.message
            if failure.message not in self._failures and len(self._failures) < _MOST_FAILURES_SHOWN:
                self._failures.add(failure.message)
                terminal.note(error, "red")
            return {"error": _sendable(error)}
        self._moves += len(answer.moves)
        moves = [
            _sendable(move) if isinstance(move, str) else {"error": _sendable(move["error"])}
            for move in answer.moves
        ]
        return {"moves": moves, "turn_fields": answer.turn_fields}

    def _announce(self, request: MoveRequest) -> None:
        version, tournament = request.about.version, request.about.tournament
        if tournament and (version, tournament) not in self._occasions:
            self._occasions.add((version, tournament))
            terminal.note(f"{self._versions.name}@{version} is playing in tournament {tournament}.", "")

    def _look_around(self) -> None:
        asked = terminal.enter_was_pressed()
        if self._versions.watcher.has_changed(at_once=asked) or asked:
            self._add_version()
        with suppress(ClientError):  # The next poll says what is wrong, and waits it out.
            self._versions.report_verdicts(quietly=self._quietly)
        self._looked_at = time.monotonic()
        if self._moves > self._moves_reported and self._looked_at - self._reported_at >= _REPORT_SECONDS:
            self._moves_reported, self._reported_at = self._moves, self._looked_at
            terminal.note(f"{terminal.count(self._moves, 'move')} so far.", "dim")

    def _add_version(self) -> None:
        try:
            made = self._versions.add()
        except (click.ClickException, ClientError, OSError) as problem:
            terminal.note(f"{problem}\nNo new version was made. The earlier code plays on.", "red")
        else:
            terminal.note(f"Made {made.name}@{made.version}.", "")


def _sendable(text: str) -> str:
    """Its end, free of what a server refuses: a refused poll would end the command."""
    content = text.replace("\0", "\\x00").encode(errors="backslashreplace")
    return content[-_MOST_TEXT_BYTES:].decode(errors="ignore")
