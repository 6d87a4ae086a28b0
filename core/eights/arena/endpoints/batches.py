"""Puts a table's turns to whatever takes the bot protocol's requests, in batches."""

import json
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from typing import Protocol

from eights.arena.contract import Answer, Request, write_request
from eights.arena.endpoints.connection import RequestFailed
from eights.arena.endpoints.protocol import RequestTooLarge
from eights.arena.players import Chair, Sitting
from eights.arena.records import Cause
from eights.arena.turns import WHOLE, choose_fields, write_turn

_STRIKES = (Cause.TIMEOUT, Cause.UNREACHABLE)

Checkpoint = Callable[[], None]


class Answerer(Protocol):
    """A bot that takes requests. Its player lowers `max_request_bytes` when one is too large."""

    max_request_bytes: int
    last_seconds: float
    """How long it took over the last request that it answered, with no wait of ours and no outage."""

    @property
    def batch_size(self) -> int: ...

    @property
    def down_seconds(self) -> float | None:
        """How long the present outage has been seen to last. None if the last request found it up."""

    def request(self, request: Request, checkpoint: Checkpoint) -> Answer:
        """Raises RequestFailed."""


class BatchPlayer:
    """Such a bot's seat at one table.

    Where a batch is cut into requests follows from its turns' own text, so it tells the bot nothing more.

    Turns have the fields that its last answer asked for. New code behind the same address may need others,
    so if such a request fails it is sent again whole, and so are all later ones.
    """

    def __init__(self, bot: Answerer, sitting: Sitting) -> None:
        self._bot = bot
        self._sitting = sitting
        self._rules = json.dumps(sitting.rules.to_json(), separators=(",", ":"))
        self._fields = WHOLE
        self._may_choose_fields = True

    def choose(self, chairs: list[Chair]) -> None:
        turns: list[bytes] = []
        while chairs and not self._sitting.strikes.out:
            batch, fields = chairs[: self._bot.batch_size], self._fields
            turns += [write_turn(chair.pack(), fields) for chair in batch[len(turns) :]]
            del turns[len(batch) :]  # Its owner may have lowered the batch size.
            size = turns_that_fit(self._bot.max_request_bytes, self._limit_ms(len(batch)), self._rules, turns)
            if self._ask(batch[:size], turns[:size]):
                chairs, turns = chairs[size:], turns[size:]
            if self._fields != fields:
                turns = []

    def close(self) -> None:
        """What the bot holds open is kept for its next player."""

    def _limit_ms(self, turns: int) -> int:
        return self._sitting.clock.move_time_ms * turns + self._sitting.clock.time_bank_ms

    def _ask(self, chairs: list[Chair], turns: list[bytes]) -> bool:
        """Give each chair its move or its forfeit. False if they must be asked again in another way."""
        limit_ms = self._limit_ms(len(turns))
        body = write_request(limit_ms, self._rules, turns)
        request = Request(body, len(turns), limit_ms, is_whole=self._fields == WHOLE)
        try:
            answer = self._bot.request(request, self._sitting.checkpoint)
        except RequestFailed as failure:
            if isinstance(failure, RequestTooLarge) and len(turns) > 1:
                self._bot.max_request_bytes = len(body) // 2
                return False
            if not request.is_whole:
                self._fields, self._may_choose_fields = WHOLE, False
                if failure.cause is not Cause.TIMEOUT:
                    return False
            self._forfeit(chairs, failure, limit_ms)
        else:
            self._play(chairs, answer, limit_ms)
        return True

    def _play(self, chairs: list[Chair], answer: Answer, limit_ms: int) -> None:
        self._sitting.strikes.clear()
        self._note_time(len(chairs), self._bot.last_seconds, limit_ms)
        if self._may_choose_fields:
            self._fields = WHOLE if answer.turn_fields is None else choose_fields(answer.turn_fields)
        for chair, move in zip(chairs, answer.moves, strict=True):
            if isinstance(move, str):
                chair.answer(move)
            else:
                chair.forfeit(Cause.EXCEPTION, move["error"])

    def _forfeit(self, chairs: list[Chair], failure: RequestFailed, limit_ms: int) -> None:
        strikes = self._sitting.strikes
        if failure.cause is Cause.TIMEOUT:
            self._note_time(len(chairs), limit_ms / 1000, limit_ms)
        if failure.cause in _STRIKES:
            strikes.add(failure.cause, failure.message)
        # It has had all its tries, and each further one may take a whole connection timeout.
        while self._bot.down_seconds is not None and not strikes.out:
            strikes.add(failure.cause, failure.message)
        for chair in chairs:
            chair.forfeit(failure.cause, failure.message, failure.answer)

    def _note_time(self, turns: int, seconds: float, limit_ms: int) -> None:
        self._sitting.thinking.add(turns, seconds, seconds / turns, seconds * 1000 / limit_ms)


def turns_that_fit(most_bytes: int, limit_ms: int, rules: str, turns: list[bytes]) -> int:
    """How many of the first turns fit in one request. A turn that is too long for any goes alone."""
    ends = list(accumulate([len(turn) + 1 for turn in turns]))
    return max(bisect_right(ends, most_bytes - len(write_request(limit_ms, rules, []))), 1)
