"""A match's games, and a game with its replay."""

from typing import Any

from flask import Blueprint, render_template, request

from eights_service.http.serving import current_context
from eights_service.http.web.charts import TotalsChart
from eights_service.http.web.forms import query_outcome, query_paging
from eights_service.http.web.games.rounds import Rounds, seat_names
from eights_service.http.web.visitors import visitor
from eights_service.operations.results.games import get_game, get_replay, list_games
from eights_service.operations.results.matches import results_of_match
from eights_service.operations.tournaments.viewing import get_match, get_visible

blueprint = Blueprint("games", __name__)


@blueprint.get("/matches/<match_id>")
def match(match_id: str) -> str:
    ctx, user = current_context(), visitor()
    seated = get_match(ctx, user, match_id)
    bot = request.args.get("bot") or None
    outcome = query_outcome() if bot else None
    return render_template(
        "games/match.html",
        t=get_visible(ctx, user, seated.match.tournament_id),
        match=seated.match,
        entrants=seated.entrants,
        results=results_of_match(ctx, seated),
        bot=bot,
        outcome=outcome,
        page=list_games(ctx, user, match_id, query_paging(100), bot, outcome),
        refresh_seconds=4 if seated.match.status in ("scheduled", "running") else 15,
    )


@blueprint.get("/games/<game_id>")
def game(game_id: str) -> str:
    ctx, user = current_context(), visitor()
    record = get_game(ctx, user, game_id)
    seated = get_match(ctx, user, str(record.match_id))
    tournament = get_visible(ctx, user, record.tournament_id)
    return render_template(
        "games/game.html",
        t=tournament,
        game=record,
        match=seated.match,
        names=seat_names(record.seats),
        refresh_seconds=15,
        spoilers=request.args.get("spoilers") != "no",
        chart=TotalsChart([score.totals for score in record.rounds], tournament.game_rules.target_score),
    )


@blueprint.get("/games/<game_id>/rounds/<int:number>")
def round_frames(game_id: str, number: int) -> dict[str, Any]:
    return _rounds(game_id).to_draw(number)


@blueprint.get("/games/<game_id>/rounds/<int:number>/positions/<int:done>")
def position(game_id: str, number: int, done: int) -> dict[str, str]:
    return _rounds(game_id).position(number, done)


def _rounds(game_id: str) -> Rounds:
    replay = get_replay(current_context(), visitor(), game_id)
    return Rounds(replay.rounds, replay.rules, seat_names(replay.game.seats), replay.game.faults)
