"""Polls in the background, through any outage, so that the bot keeps the main thread."""

import secrets
import threading
import time
from collections.abc import Mapping
from queue import SimpleQueue
from typing import Any, NamedTuple

from eights.client import ApiError, Client, MoveRequest, Unreachable

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 2.0
_SHORTEST_IDLE_POLL = 0.5


class Polled(NamedTuple):
    line: "Line"
    request: MoveRequest | None


News = Polled | str | BaseException
"""A poll's outcome, something to tell the author, or a refusal that won't pass."""


class Line:
    """One poll at a time, whose outcome goes to `news`."""

    def __init__(self, client: Client, bot: str, news: SimpleQueue[News]) -> None:
        self._client = client
        self._bot = bot
        self._news = news
        self._name = secrets.token_hex(8)
        self._polls: SimpleQueue[tuple[Mapping[str, Any], float]] = SimpleQueue()
        threading.Thread(target=self._run, daemon=True).start()

    def poll(self, answer: Mapping[str, Any], wait: float) -> None:
        """Send the answer to this line's last request, if any, and ask for the next."""
        self._polls.put((answer, wait))

    def _run(self) -> None:
        try:
            while True:
                answer, wait = self._polls.get()
                asked_at = time.monotonic()
                request = self._poll_until_answered(answer, wait)
                if wait and not request:  # A crowded server doesn't hold its answers.
                    time.sleep(max(asked_at + _SHORTEST_IDLE_POLL - time.monotonic(), 0))
                self._news.put(Polled(self, request))
        except BaseException as error:
            self._news.put(error)

    def _poll_until_answered(self, answer: Mapping[str, Any], wait: float) -> MoveRequest | None:
        pause = 0.0
        while True:
            try:
                # After an outage it doesn't wait, so that the author hears at once that it is over.
                request = self._client.poll(self._bot, wait=0 if pause else wait, poller=self._name, **answer)
            except (ApiError, Unreachable) as problem:
                if isinstance(problem, ApiError) and problem.status < 500 and problem.status != 429:
                    raise
                if not pause:
                    self._news.put(f"{problem} Trying again until it answers.")
                pause = min(max(pause * 2, _FIRST_PAUSE), _LONGEST_PAUSE)
                time.sleep(pause)
            else:
                if pause:
                    self._news.put("Connected again.")
                return request
