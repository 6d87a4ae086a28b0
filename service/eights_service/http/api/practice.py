"""Routes by which a person plays against bots."""

from itertools import accumulate
from operator import add
from typing import Any

from flask import request

from eights_service.http.api.plumbing import Access, Blueprint, PageQuery, WaitQuery, created, hold, page_of
from eights_service.http.api.plumbing.waiting import MAX_WAIT_SECONDS
from eights_service.http.schemas.fields import Number, Schema
from eights_service.http.schemas.practice import (
    HintRequestSchema,
    NewPracticeSchema,
    OpponentSchema,
    PracticeMoveSchema,
    PracticeReplaySchema,
    PracticeSchema,
)
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.operations.practice import opponents, playing
from eights_service.operations.practice.opponents import Opponent
from eights_service.operations.practice.playing import NewGame, PracticeGame

blueprint = Blueprint("practice", "Games that you play yourself, against bots. They count in no standings.")


class ThinkingQuery(Schema):
    wait = Number(
        "How many seconds to wait for the bots, before answering with `thinking` true.",
        min=0,
        max=MAX_WAIT_SECONDS,
        load_default=MAX_WAIT_SECONDS,
    )


def _once_thought(ctx: Context, user: User | None, game: PracticeGame, wait: float) -> PracticeGame:
    if not (wait and game.thinking):
        return game
    return hold(wait, lambda: playing.get(ctx, user, game.id), lambda latest: not latest.thinking)


@blueprint.post(
    "/v1/practice",
    Access.PUBLIC,
    query=ThinkingQuery,
    body=NewPracticeSchema,
    example={"opponents": ["greedy"]},
    answer=PracticeSchema,
    status=201,
    problems=[403, 409],
)
def start_practice(ctx: Context, user: User | None, body: NewGame, wait: float) -> object:
    """Start a game against bots

    You have seat 0, and the answer comes when you are to move. A guest may play the house bots.
    """
    game = playing.start(ctx, user, body, request.remote_addr)
    return created(_once_thought(ctx, user, game, wait), ".get_practice", id=game.id)


@blueprint.get("/v1/practice", Access.USER, query=PageQuery, answer=page_of(PracticeSchema))
def list_practice(ctx: Context, user: User, paging: Paging) -> Page[PracticeGame]:
    """List your practice games, the last played first"""
    return paging.slice(playing.list_games(ctx, user))


@blueprint.get("/v1/opponents", Access.PUBLIC, query=PageQuery, answer=page_of(OpponentSchema))
def list_opponents(ctx: Context, user: User | None, paging: Paging) -> Page[Opponent]:
    """List the bots that you may play, each with its newest admitted version"""
    return opponents.page_of_opponents(ctx, user, paging)


@blueprint.get("/v1/practice/<id>", Access.PUBLIC, query=WaitQuery, answer=PracticeSchema)
def get_practice(ctx: Context, user: User | None, id: str, wait: float) -> PracticeGame:
    """Show a practice game"""
    return _once_thought(ctx, user, playing.get(ctx, user, id), wait)


@blueprint.delete("/v1/practice/<id>", Access.PUBLIC, status=204)
def delete_practice(ctx: Context, user: User | None, id: str) -> None:
    """Delete a practice game"""
    playing.delete(ctx, user, id)


@blueprint.post(
    "/v1/practice/<id>/moves",
    Access.PUBLIC,
    query=ThinkingQuery,
    body=PracticeMoveSchema,
    example={"move": "draw"},
    answer=PracticeSchema,
    problems=[409],
)
def make_move(ctx: Context, user: User | None, id: str, body: dict[str, Any], wait: float) -> PracticeGame:
    """Make a move

    The answer comes when you are to move again, or the game is over. An illegal move changes nothing.
    """
    return _once_thought(ctx, user, playing.move(ctx, user, id, **body), wait)


@blueprint.post(
    "/v1/practice/<id>/hint",
    Access.PUBLIC,
    query=ThinkingQuery,
    body=HintRequestSchema,
    example={"bot": "greedy"},
    answer=PracticeSchema,
    problems=[403, 409],
)
def ask_hint(ctx: Context, user: User | None, id: str, body: dict[str, Any], wait: float) -> PracticeGame:
    """Ask what a bot would play in your place

    The game's `hint` has the answer until your next move.
    """
    return _once_thought(ctx, user, playing.ask_hint(ctx, user, id, body["bot"]), wait)


@blueprint.get("/v1/practice/<id>/replay", Access.PUBLIC, answer=PracticeReplaySchema)
def get_practice_replay(ctx: Context, user: User | None, id: str) -> dict[str, Any]:
    """Show the rounds that have ended, with every card"""
    game = playing.get(ctx, user, id)
    totals = accumulate((each.points for each in game.rounds), lambda a, b: tuple(map(add, a, b)))
    rounds = [each.to_json() | {"totals": sums} for each, sums in zip(game.rounds, totals, strict=True)]
    return {"opponents": game.opponents, "rules": game.rules, "rounds": rounds}


@blueprint.put("/v1/bots/<name>/practice", Access.USER, status=204, problems=[409])
def open_to_practice(ctx: Context, user: User, name: str) -> None:
    """Let every user who can see a bot play against it

    For its owner, an admin, or the staff of a group in whose tournament it is entered.
    """
    opponents.set_playable(ctx, user, name, True)


@blueprint.delete("/v1/bots/<name>/practice", Access.USER, status=204, problems=[409])
def close_to_practice(ctx: Context, user: User, name: str) -> None:
    """Stop others from starting games against a bot"""
    opponents.set_playable(ctx, user, name, False)
