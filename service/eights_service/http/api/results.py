"""Routes for standings, games, downloads and faults."""

from collections.abc import Sequence
from typing import Any

from flask import Response, jsonify

from eights_service.http.api.outcomes import OutcomeQuery
from eights_service.http.api.plumbing import Access, Blueprint, PageQuery, WaitQuery, hold, page_of
from eights_service.http.api.plumbing.downloads import download
from eights_service.http.api.plumbing.tidying import SUPERSEDED
from eights_service.http.schemas.fields import Choice, Schema, Text
from eights_service.http.schemas.results import (
    CrosstableRowSchema,
    FaultSchema,
    GameSchema,
    ReplaySchema,
    StandingsSchema,
)
from eights_service.http.transfer import tagged
from eights_service.model.outcomes import Outcome
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.bots import faults
from eights_service.operations.bots.faults import StoredFault
from eights_service.operations.context import Context
from eights_service.operations.results import exports, games, standings
from eights_service.operations.tournaments.viewing import get_visible
from eights_service.sheets import spreadsheets

blueprint = Blueprint("results", "Standings, games, downloads and faults.")


class StandingsQuery(WaitQuery):
    format = Choice(("json", "csv"), load_default="json", metadata=SUPERSEDED)


class CrosstableQuery(PageQuery):
    bot = Text("Only this entrant's row: a name, or `name@2`.", max_length=200, load_default=None)


class FaultsQuery(PageQuery):
    tournament = Text("Only those in the tournament with this id.", max_length=200, load_default=None)


@blueprint.get("/v1/tournaments/<id>/standings", Access.PUBLIC, query=StandingsQuery, answer=StandingsSchema)
def get_standings(ctx: Context, user: User | None, id: str, wait: float, format: str) -> Response:
    """Show the standings

    At any time. `wait` holds the answer until the tournament has ended, or a ladder has caught up.
    """
    tournament = hold(wait, lambda: get_visible(ctx, user, id), lambda read: read.ends_a_wait)
    report = standings.standings_of(ctx, user, tournament)
    if format == "csv":
        return download(exports.standings_csv(report), spreadsheets.MIMETYPE, f"{id}-standings.csv")
    return Response(report.rendered, mimetype="application/json")


@blueprint.get(
    "/v1/tournaments/<id>/standings.csv", Access.PUBLIC, query=WaitQuery, media=[spreadsheets.MIMETYPE]
)
def export_standings(ctx: Context, user: User | None, id: str, wait: float) -> Response:
    """Download the standings"""
    return get_standings(ctx, user, id, wait, format="csv")


@blueprint.get(
    "/v1/tournaments/<id>/crosstable",
    Access.PUBLIC,
    query=CrosstableQuery,
    answer=page_of(CrosstableRowSchema),
    problems=[403],
)
def get_crosstable(ctx: Context, user: User | None, id: str, paging: Paging, bot: str | None) -> Response:
    """Show every pair, head to head

    An item for each entrant, by rank.
    """
    page = standings.list_crosstable_rows(ctx, user, id, paging, bot)
    return _written_page(CrosstableRowSchema, [row.to_json() for row in page.items], page.cursor)


@blueprint.get(
    "/v1/tournaments/<id>/rounds.csv", Access.PUBLIC, media=[spreadsheets.MIMETYPE], problems=[403]
)
def export_rounds(ctx: Context, user: User | None, id: str) -> Response:
    """Download the tallies

    A row for each round and seat of every stored game.
    """
    return download(exports.rounds_csv(ctx, user, id), spreadsheets.MIMETYPE, f"{id}-rounds.csv")


@blueprint.get("/v1/tournaments/<id>/games.jsonl", Access.PUBLIC, media=[exports.JSON_LINES], problems=[403])
def export_games(ctx: Context, user: User | None, id: str) -> Response:
    """Download the games

    A line for every stored game, in the shape of its replay.
    """
    return download(exports.games_jsonl(ctx, user, id), exports.JSON_LINES, f"{id}-games.jsonl")


@blueprint.get("/v1/matches/<id>/games", Access.PUBLIC, query=OutcomeQuery, answer=page_of(GameSchema))
def list_games(
    ctx: Context, user: User | None, id: str, paging: Paging, bot: str | None, outcome: str | None
) -> Response:
    """List a match's games

    In their order of play.
    """
    page = games.list_games(ctx, user, id, paging, bot, Outcome(outcome) if outcome else None)
    return _written_page(GameSchema, [game.to_json() for game in page.items], page.cursor)


@blueprint.get("/v1/games/<id>", Access.PUBLIC, answer=GameSchema)
def get_game(ctx: Context, user: User | None, id: str) -> Response:
    """Show a game's score sheet"""
    return jsonify(games.get_game(ctx, user, id).to_json())


@blueprint.get("/v1/games/<id>/replay", Access.PUBLIC, answer=ReplaySchema)
def get_replay(ctx: Context, user: User | None, id: str) -> Response:
    """Show a game with its rules, hands and events"""
    replay = games.get_replay(ctx, user, id)
    return tagged(Response(replay.json_line(), mimetype="application/json"), replay.game)


@blueprint.get("/v1/bots/<name>/faults", Access.USER, query=FaultsQuery, answer=page_of(FaultSchema))
def list_faults(
    ctx: Context, user: User, name: str, paging: Paging, tournament: str | None
) -> Page[StoredFault]:
    """List a bot's faults

    For its owner. Newest first; only the newest are kept. `name@2` keeps to one version.
    """
    return faults.list_faults(ctx, user, name, paging, tournament_id=tournament)


@blueprint.get("/v1/bots/<name>/faults/<id>", Access.USER, answer=FaultSchema)
def get_fault(ctx: Context, user: User, name: str, id: str) -> StoredFault:
    """Show a fault, with the position in which it happened"""
    return faults.get_fault(ctx, user, name, id)


def _written_page(item: type[Schema], items: Sequence[dict[str, Any]], cursor: int | None) -> Response:
    return jsonify({**page_of(item)().dump(Page((), cursor)), "items": items})
