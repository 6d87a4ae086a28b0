"""Bots that dial in: they ask the server for turns, and so need no address."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from eights.client._api.bots import Bot, BotMethods
from eights.client._decoding import Record
from eights.client._wire import json_body, route, without_none

_GRACE_SECONDS = 15.0
"""Past this, a held poll's connection is taken for dead, as after a change of network."""


@dataclass(frozen=True)
class Occasion(Record):
    """Which version is being asked, and where. `tournament` is None in admission."""

    version: int
    tournament: str | None


@dataclass(frozen=True)
class MoveRequest(Record):
    """A request of the bot protocol. `eights.View.from_json({**turn, "rules": rules})` is a turn's view."""

    id: str
    about: Occasion
    time_limit_ms: int
    rules: dict[str, Any]
    turns: tuple[dict[str, Any], ...]


class ConnectingMethods(BotMethods):
    def submit_connected(
        self,
        name: str,
        *,
        batch_size: int | None = None,
        max_concurrency: int | None = None,
        note: str | None = None,
        tournament: str | None = None,
        move_time_ms: int | None = None,
    ) -> Bot:
        """Make a version of a bot that dials in. It is `checking` until it polls and is admitted."""
        limits = without_none(
            batch_size=batch_size, max_concurrency=max_concurrency, move_time_ms=move_time_ms
        )
        fields = without_none(name=name, connect=True, note=note, tournament=tournament)
        return self._submit(json_body(fields | limits), wait=0)

    def poll(
        self,
        bot: str,
        *,
        id: str | None = None,
        moves: Sequence[str | Mapping[str, object]] | None = None,
        turn_fields: Sequence[str] | None = None,
        error: str | None = None,
        wait: float = 25,
        poller: str | None = None,
    ) -> MoveRequest | None:
        """The bot's next request, or None if none comes in `wait` seconds (at most 60).

        `id` is that of the request before, and comes with its `moves`, or with the `error` that kept the bot
        from moving. If this raises Unreachable, call it again as it was: a repeat does no harm. Loops
        that run side by side each have a `poller`, which is any name.

        `{"error": text}` in place of a move forfeits only that game. With `turn_fields`, later turns may
        hold only those fields, and `game`, `turn` and `legal_moves`.
        """
        path, body = (
            route("bots", bot, "poll", wait=wait, poller=poller),
            json_body(without_none(id=id, moves=moves, turn_fields=turn_fields, error=error)),
        )
        answer = self._transport.call("POST", path, body, seconds=wait + _GRACE_SECONDS)
        return None if answer is None else self._read(MoveRequest, answer)
