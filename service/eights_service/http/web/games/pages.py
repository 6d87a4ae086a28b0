"""A match's games, and a game with its replay."""

from typing import Any

from flask import Blueprint, render_template, request

from eights_service.http.serving import current_context
from eights_service.http.web.charts import TotalsChart
from eights_service.http.web.forms import query_number, query_paging
from eights_service.http.web.games.captions import captions_of, cause_in_words
from eights_service.http.web.games.frames import frames_of
from eights_service.http.web.names import short_names
from eights_service.http.web.visitors import visitor
from eights_service.model.errors import NotFound
from eights_service.operations.results.games import GameRecord, get_game, get_replay, list_games
from eights_service.operations.results.matches import results_of_match
from eights_service.operations.tournaments.viewing import get_match, get_visible

blueprint = Blueprint("games", __name__)

_LONGEST_NAME = 30


@blueprint.get("/matches/<match_id>")
def match(match_id: str) -> str:
    ctx, user = current_context(), visitor()
    seated = get_match(ctx, user, match_id)
    lost_by = query_number("lost_by")
    lost_by = lost_by if lost_by in range(len(seated.entrants)) else None
    return render_template(
        "games/match.html",
        t=get_visible(ctx, user, seated.match.tournament_id),
        match=seated.match,
        entrants=seated.entrants,
        results=results_of_match(ctx, seated),
        lost_by=lost_by,
        page=list_games(ctx, user, match_id, query_paging(100), lost_by),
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
        names=_seat_names(record),
        refresh_seconds=15,
        spoilers=request.args.get("spoilers") != "no",
        chart=TotalsChart([score.totals for score in record.rounds], tournament.game_rules.target_score),
    )


@blueprint.get("/games/<game_id>/rounds/<int:number>")
def round_frames(game_id: str, number: int) -> dict[str, Any]:
    """What the replay's script draws. Its shape may change: programs use the API's replay."""
    replay = get_replay(current_context(), visitor(), game_id)
    if not 1 <= number <= len(replay.rounds):
        raise NotFound(f"This game has rounds 1 to {len(replay.rounds)}.")
    record, faults, names = replay.rounds[number - 1], replay.game.faults, _seat_names(replay.game)
    positions = frames_of(record, replay.rules)
    captions = captions_of(record, positions, replay.rules, names)
    public_captions = captions_of(record, positions, replay.rules, names, public=True)
    frames = [
        {
            **vars(frame),
            "actor": event.seat if event else None,
            "laid": event is not None and event.type == "play",
            "taken": event.card if event and event.type != "play" else None,
            "caption": captions[done],
            "public_caption": public_captions[done],
            "forfeited": [fault.seat for fault in faults if (fault.round, fault.event) <= (number, done)],
            "faults": [
                f"Fault: {names[fault.seat]} forfeits ({cause_in_words(fault.cause)})"
                for fault in faults
                if (fault.round, fault.event) == (number, done)
            ],
        }
        for done, (event, frame) in enumerate(zip((None, *record.events), positions, strict=True))
    ]
    totals = replay.game.rounds[number - 1].totals
    before = [total - points for total, points in zip(totals, record.points, strict=True)]
    return {"dealer": record.dealer, "points": record.points, "totals_before": before, "frames": frames}


def _seat_names(record: GameRecord) -> list[str]:
    """Short enough for the table, and with the version only where two of one bot sit at the table."""
    bots = [seat.bot for seat in record.seats]
    short = short_names(bots, _LONGEST_NAME if len(bots) == 2 else _LONGEST_NAME // 2)
    return [
        short[seat.bot] + (f" v{seat.version}" if bots.count(seat.bot) > 1 else "") for seat in record.seats
    ]
