"""What a tournament's buttons do."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from eights_service.http.schemas.fields import Integer, Schema, load
from eights_service.http.schemas.tournaments import EntrySchema
from eights_service.http.serving import current_context
from eights_service.http.web.forms import Form, load_form, see_other
from eights_service.http.web.tournaments.pages import standings_page
from eights_service.http.web.visitors import visitor
from eights_service.operations.access import require_user
from eights_service.operations.results import brackets
from eights_service.operations.tournaments import entering, rulings, scheduling

blueprint = Blueprint("tournament_actions", __name__, url_prefix="/tournaments/<tournament_id>")


class _RevealSchema(Schema):
    count = Integer(min=0)


@blueprint.post("/join")
def join(tournament_id: str) -> ResponseReturnValue:
    user, form = require_user(visitor()), Form.sent("bot")
    with form.catching():
        entry = load_form(EntrySchema(), form.filled("bot"), form.blanks("bot"))
        rulings.add_entrant(current_context(), user, tournament_id, entry["bot"])
        return _back_to(tournament_id)
    return standings_page(tournament_id, form), form.status


@blueprint.post("/leave")
def leave(tournament_id: str) -> ResponseReturnValue:
    user = require_user(visitor())
    entry = load(EntrySchema(), Form.sent().filled("bot"))
    entering.leave(current_context(), user, tournament_id, entry["bot"], exact=True)
    return _back_to(tournament_id)


@blueprint.post("/start")
def start(tournament_id: str) -> ResponseReturnValue:
    scheduling.start_now(current_context(), visitor(), tournament_id)
    return _back_to(tournament_id)


@blueprint.post("/end")
def end(tournament_id: str) -> ResponseReturnValue:
    scheduling.end_ladder(current_context(), visitor(), tournament_id)
    return _back_to(tournament_id)


@blueprint.post("/reveal")
def reveal(tournament_id: str) -> ResponseReturnValue:
    """The button says how many are to be on show, so that pressing it twice reveals one. With none, all."""
    count = load(_RevealSchema(), Form.sent().filled("count")).get("count")
    brackets.reveal(current_context(), visitor(), tournament_id, count=count, everything=count is None)
    if request.form.get("on") == "projector":
        return see_other(url_for("web.tournaments.projector", tournament_id=tournament_id))
    return _back_to(tournament_id)


@blueprint.post("/cancel")
def cancel(tournament_id: str) -> ResponseReturnValue:
    scheduling.cancel(current_context(), visitor(), tournament_id)
    return _back_to(tournament_id)


@blueprint.post("/delete")
def delete(tournament_id: str) -> ResponseReturnValue:
    scheduling.delete(current_context(), visitor(), tournament_id)
    return see_other(url_for("web.home.front"))


def _back_to(tournament_id: str) -> ResponseReturnValue:
    return see_other(url_for("web.tournaments.standings", tournament_id=tournament_id))
