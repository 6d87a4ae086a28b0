"""The loop that fetches a server's requests and answers them, through any outage."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import click

from eights.arena.endpoints.connection import RequestFailed
from eights.cli.common import terminal
from eights.cli.local.dialling.versions import Versions
from eights.client import ApiError, Client, ClientError, MoveRequest, Unreachable

T = TypeVar("T")

# Files and the keyboard are looked at between polls, so even an idle one is short.
_IDLE_WAIT = 2.0
_LOOK_SECONDS = 0.5
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 2.0
_REPORT_SECONDS = 60.0
_MOST_FAILURES_SHOWN = 100


class Poller:
    """With `quietly`, standard output is left alone."""

    def __init__(self, client: Client, versions: Versions, *, quietly: bool) -> None:
        self._client = client
        self._versions = versions
        self._quietly = quietly
        self._answer: dict[str, Any] = {}
        self._occasions: set[tuple[int, str]] = set()
        self._failures: set[str] = set()
        self._moves, self._moves_reported = 0, 0
        self._looked_at = self._reported_at = time.monotonic()

    def run(self) -> None:
        """Until Ctrl-C, a refusal that won't pass, or a rejection that no new version can follow."""
        can_renew = self._versions.watcher.paths or terminal.is_interactive()
        try:
            while can_renew or not self._versions.all_rejected:
                self._play_one_request()
                if time.monotonic() - self._looked_at >= _LOOK_SECONDS:
                    self._look_around()
        except KeyboardInterrupt:
            self._hand_in()
            raise

    def _hand_in(self) -> None:
        """Send the answer now. Any request that comes back is handed out again at the next poll."""
        if self._answer:
            with suppress(ClientError):
                self._client.poll(self._versions.name, wait=0, **self._answer)

    def _play_one_request(self) -> None:
        expects_news = self._versions.awaits_verdict or self._versions.watcher.is_changing
        wait = _LOOK_SECONDS if expects_news else _IDLE_WAIT
        asked_at = time.monotonic()
        request = _persistently(lambda: self._client.poll(self._versions.name, wait=wait, **self._answer))
        self._answer = {}
        if request:
            self._answer = {"id": request.id, **self._play(request)}
            self._announce(request)
        else:  # A crowded server doesn't hold its answers.
            time.sleep(max(asked_at + _LOOK_SECONDS - time.monotonic(), 0))

    def _play(self, request: MoveRequest) -> dict[str, Any]:
        try:
            moves = self._versions.responder_for(request.about.version).answer(request)
        except RequestFailed as failure:
            error = f"{failure.message}\nIts answer: {failure.answer}" if failure.answer else failure.message
            if failure.message not in self._failures and len(self._failures) < _MOST_FAILURES_SHOWN:
                self._failures.add(failure.message)
                terminal.note(error, "red")
            return {"error": error}
        self._moves += len(moves)
        return {"moves": moves}

    def _announce(self, request: MoveRequest) -> None:
        version, tournament = request.about.version, request.about.tournament
        if tournament and (version, tournament) not in self._occasions:
            self._occasions.add((version, tournament))
            terminal.note(f"{self._versions.name}@{version} is playing in tournament {tournament}.", "")

    def _look_around(self) -> None:
        asked = terminal.enter_was_pressed()
        if self._versions.watcher.has_changed(at_once=asked) or asked:
            self._hand_in()  # Loading may take longer than its clock allows.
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


def _persistently(call: Callable[[], T]) -> T:
    """Its result, however long the server is away."""
    pause = 0.0
    while True:
        try:
            result = call()
        except (ApiError, Unreachable) as problem:
            if isinstance(problem, ApiError) and problem.status < 500 and problem.status != 429:
                raise
            if not pause:
                terminal.note(f"{problem} Trying again until it answers.")
            pause = min(max(pause * 2, _FIRST_PAUSE), _LONGEST_PAUSE)
            time.sleep(pause)
        else:
            if pause:
                terminal.note("Connected again.", "green")
            return result
