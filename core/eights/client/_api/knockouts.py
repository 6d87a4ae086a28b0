"""A knockout's bracket, and revealing it."""

from dataclasses import dataclass

from eights.client._api.bots import BotVersion
from eights.client._base import BaseClient
from eights.client._decoding import Record
from eights.client._wire import json_body, route, without_none


@dataclass(frozen=True)
class Seeded(BotVersion):
    """An entrant of a knockout. The best has `seeding` 1."""

    seeding: int


@dataclass(frozen=True)
class Pairing(Record):
    """Those who meet, as far as they are known; a bye has one. The rest is None until it is over.

    `wins` and `points` are in the order of `entrants`, and `number` is its place in the order of revealing.
    """

    number: int | None
    entrants: tuple[Seeded, ...]
    match: str | None
    wins: tuple[float, ...] | None
    points: tuple[int, ...] | None
    winner: BotVersion | None
    decided_by: str | None
    within_luck: bool | None


@dataclass(frozen=True)
class Stage(Record):
    """One stage of a knockout, such as its semi-finals."""

    name: str
    pairings: tuple[Pairing, ...]


@dataclass(frozen=True)
class Bracket(Record):
    """The final is the last stage. `revealed` and `to_reveal` count pairings."""

    stages: tuple[Stage, ...]
    revealed: int
    to_reveal: int


class KnockoutMethods(BaseClient):
    def bracket(self, tournament: str, *, as_revealed: bool = False) -> Bracket:
        """A knockout's pairings so far, or only as far as its host has revealed them."""
        return self._get(Bracket, route("tournaments", tournament, "bracket", as_revealed=as_revealed))

    def reveal(self, tournament: str, *, count: int | None = None, all: bool = False) -> Bracket:
        """Reveal the next pairing, or the first `count` and no more, or `all`. Gives what is revealed."""
        body = json_body(without_none(count=count, all=all or None))
        return self._post(Bracket, route("tournaments", tournament, "reveal"), body)
