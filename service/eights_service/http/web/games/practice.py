"""A person plays against bots."""

import json
from functools import partial
from typing import Any

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eights.engine.rulesets import RULESETS
from eights.engine.words import describe
from eights_service.http.schemas.fields import load
from eights_service.http.schemas.practice import NewPracticeSchema
from eights_service.http.schemas.tournaments import EntrySchema
from eights_service.http.serving import current_context
from eights_service.http.web.choices import every_item
from eights_service.http.web.forms import Form, load_form, query_number, see_other
from eights_service.http.web.games import practice_state
from eights_service.http.web.games.positions import options_over
from eights_service.http.web.tournaments.proposals import read_json
from eights_service.http.web.visitors import visitor
from eights_service.operations.practice import opponents, playing
from eights_service.operations.practice.playing import PracticeGame

blueprint = Blueprint("practice", __name__)


@blueprint.get("/play")
def form() -> str:
    chosen = request.args.getlist("opponents") or ["greedy"]
    return _form_page(
        Form.blank(
            {
                "opponents": chosen,
                "ruleset": request.args.get("ruleset", "classic"),
                "rules": request.args.get("rules", ""),
            }
        )
    )


@blueprint.post("/play")
def start() -> ResponseReturnValue:
    form = Form.sent("opponents", "ruleset", "rules")
    with form.catching():
        given: dict[str, object] = {
            **form.filled("ruleset"),
            "opponents": list(filter(None, form.values.getlist("opponents"))),
        }
        given |= {name: read_json(name, text) for name, text in form.filled("rules").items()}
        mistakes = {} if given["opponents"] else {"opponents": "Choose at least one."}
        new = load_form(NewPracticeSchema(), given, mistakes)
        game = playing.start(current_context(), visitor(), new, address=request.remote_addr)
        return see_other(url_for(".table", game_id=game.id))
    return _form_page(form), form.status


@blueprint.get("/play/<game_id>")
def table(game_id: str) -> str:
    game = _game(game_id)
    advisers = sorted(_opponents(), key=lambda each: not each.mine)
    return _render("games/practice.html", game, advisers=advisers, sentences=describe(game.rules))


@blueprint.get("/play/<game_id>/state")
def state(game_id: str) -> dict[str, Any]:
    return practice_state.to_draw(_game(game_id), visitor(), query_number("round"))


@blueprint.post("/play/<game_id>/moves")
def move(game_id: str) -> dict[str, Any]:
    """`step` is the game as the page saw it, so that a move sent twice, or from an old tab, is refused."""
    step = request.form.get("step", type=int)
    game = playing.move(current_context(), visitor(), game_id, request.form.get("move", ""), step)
    return practice_state.to_draw(game, visitor(), query_number("round"))


@blueprint.post("/play/<game_id>/hint")
def hint(game_id: str) -> dict[str, Any]:
    bot = load(EntrySchema(), Form.sent().filled("bot"))["bot"]
    game = playing.ask_hint(current_context(), visitor(), game_id, bot)
    return practice_state.to_draw(game, visitor(), query_number("round"))


@blueprint.post("/play/<game_id>/delete")
def delete(game_id: str) -> ResponseReturnValue:
    playing.delete(current_context(), visitor(), game_id)
    return see_other(url_for(".form"))


@blueprint.get("/play/<game_id>/replay")
def replay(game_id: str) -> str:
    game = _game(game_id)
    return _render("games/practice_replay.html", game, rounds=practice_state.finished_rounds(game, visitor()))


@blueprint.get("/play/<game_id>/replay/rounds/<int:number>")
def round_frames(game_id: str, number: int) -> dict[str, Any]:
    return practice_state.finished_rounds(_game(game_id), visitor()).to_draw(number)


@blueprint.get("/play/<game_id>/replay/rounds/<int:number>/positions/<int:done>")
def position(game_id: str, number: int, done: int) -> dict[str, str]:
    return practice_state.finished_rounds(_game(game_id), visitor()).position(number, done)


@blueprint.post("/bots/<name>/playable")
def set_playable(name: str) -> ResponseReturnValue:
    opponents.set_playable(current_context(), visitor(), name, "playable" in request.form)
    return see_other(url_for("web.bots.show", name=name))


def _opponents() -> list[opponents.Opponent]:
    return list(every_item(partial(opponents.page_of_opponents, current_context(), visitor())))


def _game(game_id: str) -> PracticeGame:
    return playing.get(current_context(), visitor(), game_id)


def _form_page(form: Form) -> str:
    ctx, user = current_context(), visitor()
    return render_template(
        "games/practice_form.html",
        form=form,
        opponents=_opponents(),
        most_opponents=playing.MAX_OPPONENTS,
        rulesets=RULESETS,
        games=playing.list_games(ctx, user) if user else [],
    )


def _render(template: str, game: PracticeGame, **values: Any) -> str:
    same_again: dict[str, Any] = {"opponents": [each.bot for each in game.opponents], "ruleset": game.ruleset}
    if changes := options_over(RULESETS[game.ruleset].rules, game.rules):
        same_again["rules"] = json.dumps(changes)
    names = practice_state.names_at(game, visitor())
    return render_template(template, game=game, names=names, again=url_for(".form", **same_again), **values)
