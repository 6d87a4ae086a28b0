"""Reading games and their replays."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import add
from typing import Any

from eights.arena.records import Cause, PlayedGame
from eights.engine.replay import RoundReplay
from eights.engine.rules import Rules
from eights.engine.stored import stored_rounds
from eights.ranking.scoreboard import EntrantName
from eights_service.model.errors import Invalid, NotFound
from eights_service.model.outcomes import Outcome
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.operations.tournaments.viewing import SeatedMatch, get_match, get_visible, named
from eights_service.store import games

ENDINGS = {"o": "out", "b": "blocked", "c": "capped"}

_GAME_ID = re.compile(r"([0-9]+)-(0|[1-9][0-9]{0,8})")
_CHUNK_CHARACTERS = 64 * 1024
_compact = json.JSONEncoder(separators=(",", ":")).encode


@dataclass(frozen=True, slots=True)
class RoundScore:
    dealer: int
    ending: str
    points: tuple[int, ...]
    totals: tuple[int, ...]
    """The running sums, this round included."""


@dataclass(frozen=True, slots=True)
class Forfeit:
    """What anyone may know of a fault."""

    seat: int
    cause: Cause
    round: int
    event: int
    """How many of the round's events had happened."""


@dataclass(frozen=True, slots=True)
class GameRecord:
    tournament_id: str
    match_id: int
    counts: bool
    number: int
    attempt: int
    seats: tuple[EntrantName, ...]
    totals: tuple[int, ...]
    winner_seats: tuple[int, ...]
    faults: tuple[Forfeit, ...]
    rounds: tuple[RoundScore, ...]

    @property
    def id(self) -> str:
        return f"{self.match_id}-{self.number}"

    def to_json(self) -> dict[str, Any]:
        deal, rotation = divmod(self.number, len(self.seats))
        return {
            "id": self.id,
            "tournament": self.tournament_id,
            "match": str(self.match_id),
            "counts": self.counts,
            "deal": deal,
            "rotation": rotation,
            "attempt": self.attempt,
            "seats": [name.to_json() for name in self.seats],
            "totals": list(self.totals),
            "winner_seats": list(self.winner_seats),
            "faults": [
                {"seat": f.seat, "cause": f.cause, "round": f.round, "event": f.event} for f in self.faults
            ],
            "rounds": [
                {"dealer": r.dealer, "ending": r.ending, "points": list(r.points), "totals": list(r.totals)}
                for r in self.rounds
            ],
        }


@dataclass(frozen=True, slots=True)
class Replay:
    game: GameRecord
    rules: Rules
    rounds: Sequence[RoundReplay]

    def json_line(self) -> Iterator[bytes]:
        """In chunks, since bots that stall can make a game of millions of events."""
        game = self.game.to_json()
        scores = game.pop("rounds")
        text = _compact({**game, "rules": self.rules.to_json()}).removesuffix("}") + ',"rounds":['
        for number, (score, cards) in enumerate(zip(scores, self.rounds, strict=True)):
            if len(text) >= _CHUNK_CHARACTERS:
                yield text.encode()
                text = ""
            text += ("," if number else "") + _compact({**score, **cards.to_json()})
        yield f"{text}]}}\n".encode()


def list_games(
    ctx: Context,
    user: User | None,
    match_id: str,
    paging: Paging,
    bot: str | None = None,
    outcome: Outcome | None = None,
) -> Page[GameRecord]:
    """In their order of play: all, or those in which `bot` had `outcome`. The cursor is a game's number."""
    seated = get_match(ctx, user, match_id)
    if bot is None:
        return _page(ctx, seated, paging, None)
    places = [seated.entrants.index(entrant) for entrant in named(seated.entrants, bot)]
    if not places:
        return Page([], None)
    if outcome and len(places) > 1:
        raise Invalid(
            {"bot": f"Several versions of it play here. Name one, as in {seated.entrants[places[0]].name}."}
        )
    return _page(ctx, seated, paging, (places[0], outcome) if outcome else None)


def _page(
    ctx: Context, seated: SeatedMatch, paging: Paging, outcome: tuple[int, Outcome] | None
) -> Page[GameRecord]:
    with ctx.db.connection() as conn:
        after = -1 if paging.cursor is None else paging.cursor
        played = games.of_match(
            conn, seated.match.id, after=after, limit=paging.fetch, replays=False, outcome=outcome
        )
    return paging.page([game_record(seated, game) for game in played], lambda game: game.number)


def get_game(ctx: Context, user: User | None, game_id: str) -> GameRecord:
    return game_record(*_find(ctx, user, game_id))


def get_replay(ctx: Context, user: User | None, game_id: str) -> Replay:
    seated, game = _find(ctx, user, game_id)
    rules = get_visible(ctx, user, seated.match.tournament_id).game_rules
    return Replay(game_record(seated, game), rules, stored_rounds(game.replay, rules))


def game_record(seated: SeatedMatch, game: PlayedGame) -> GameRecord:
    seats = len(game.seating)
    rounds, totals = [], (0,) * seats
    for index, ending in enumerate(game.endings):
        points = game.points[index * seats : (index + 1) * seats]
        totals = tuple(map(add, totals, points))
        rounds.append(RoundScore((game.first_dealer + index) % seats, ENDINGS[ending], points, totals))
    return GameRecord(
        tournament_id=seated.match.tournament_id,
        match_id=seated.match.id,
        counts=seated.match.counts,
        number=game.number,
        attempt=game.attempt,
        seats=tuple(seated.entrants[place].name for place in game.seating),
        totals=game.totals,
        winner_seats=game.winner_seats,
        faults=tuple(Forfeit(fault.seat, fault.cause, fault.round, fault.event) for fault in game.faults),
        rounds=tuple(rounds),
    )


def _find(ctx: Context, user: User | None, game_id: str) -> tuple[SeatedMatch, PlayedGame]:
    missing = NotFound("There is no such game.")
    parts = _GAME_ID.fullmatch(game_id)
    try:
        seated = get_match(ctx, user, parts[1] if parts else "")
    except NotFound:
        raise missing from None
    number = int(game_id.partition("-")[2])
    with ctx.db.connection() as conn:
        found = games.of_match(conn, seated.match.id, after=number - 1, limit=1, replays=True)
    if not found or found[0].number != number:
        raise missing
    return seated, found[0]
