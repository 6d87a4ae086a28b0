"""Games that a person, or a script, plays move by move against the server's bots."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from eights.client._api.bots import BotVersion
from eights.client._api.games import Forfeit, ReplayRound
from eights.client._base import BaseClient
from eights.client._decoding import Record
from eights.client._wire import json_body, route, without_none


@dataclass(frozen=True)
class Opponent(BotVersion):
    """A bot that may be played, with its newest admitted version."""

    owner: str | None
    mine: bool


@dataclass(frozen=True)
class Hint(BotVersion):
    """What a bot would play in your place, or why it has no move."""

    move: str | None
    fault: str | None


@dataclass(frozen=True)
class PracticeForfeit(Forfeit):
    """`message` is for the bot's owner, once the round has ended."""

    message: str | None


@dataclass(frozen=True)
class PracticeGame(Record):
    """You have seat 0, and `eights.View.from_json(game.view)` is what you see.

    `totals` and `winners` are empty until it is over.
    """

    id: str
    over: bool
    view: dict[str, Any]
    totals: tuple[int, ...]
    winners: tuple[int, ...]
    thinking: bool
    step: int
    ruleset: str
    opponents: tuple[BotVersion, ...]
    faults: tuple[PracticeForfeit, ...]
    hint: Hint | None
    moved_at: datetime


class PracticeMethods(BaseClient):
    def opponents(self) -> Iterator[Opponent]:
        """The bots that you may play."""
        return self._list(Opponent, route("opponents"))

    def start_practice(
        self,
        opponents: Sequence[str],
        *,
        ruleset: str | None = None,
        rules: Mapping[str, Any] | None = None,
        wait: float = 60,
    ) -> PracticeGame:
        """A new game, once you are to move in it."""
        body = json_body(without_none(opponents=list(opponents), ruleset=ruleset, rules=rules))
        return self._thought(self._post(PracticeGame, route("practice", wait=0), body), wait)

    def practice_move(self, game: PracticeGame, move: str, *, wait: float = 60) -> PracticeGame:
        """The game once you are to move again, or it is over. It is refused if the game has moved on."""
        path = route("practice", game.id, "moves", wait=0)
        return self._thought(
            self._post(PracticeGame, path, json_body({"move": move, "step": game.step})), wait
        )

    def practice_hint(self, game: PracticeGame, bot: str, *, wait: float = 60) -> PracticeGame:
        """The game with its `hint`."""
        path = route("practice", game.id, "hint", wait=0)
        return self._thought(self._post(PracticeGame, path, json_body({"bot": bot})), wait)

    def practice(self, game: str, *, wait: float = 0) -> PracticeGame:
        """A game by its id. `wait` is for its bots to have thought."""
        return self._wait_for(PracticeGame, route("practice", game), wait, until=lambda now: not now.thinking)

    def practice_games(self) -> Iterator[PracticeGame]:
        """Your own, the last played first."""
        return self._list(PracticeGame, route("practice"))

    def practice_rounds(self, game: str) -> list[ReplayRound]:
        """The rounds that have ended, with every card."""
        replay = self._transport.call("GET", route("practice", game, "replay"))
        return [self._read(ReplayRound, each) for each in replay["rounds"]]

    def delete_practice(self, game: str) -> None:
        """Delete a game by its id."""
        self._delete(route("practice", game))

    def open_to_practice(self, bot: str, open: bool = True) -> None:
        """Let every user who can see the bot play against it, or no longer."""
        self._transport.call("PUT" if open else "DELETE", route("bots", bot, "practice"))

    def _thought(self, game: PracticeGame, wait: float) -> PracticeGame:
        return self.practice(game.id, wait=wait) if game.thinking and wait else game
