"""Changing a tournament. Only what differs from the form as it was drawn is sent on."""

from typing import Any

from flask import Blueprint
from flask.typing import ResponseReturnValue

from eights.formats.terms import formats_with
from eights_service.http.schemas.tournaments import TournamentChangeSchema
from eights_service.http.serving import current_context
from eights_service.http.web.choices import enterable_bots
from eights_service.http.web.forms import Form, load_form
from eights_service.http.web.groups.layout import done
from eights_service.http.web.marking.layout import changeable, overview_for, render
from eights_service.http.web.templating import reference
from eights_service.http.web.tournaments.proposals import read_field
from eights_service.http.web.tournaments.settings import Field
from eights_service.http.web.visitors import visitor
from eights_service.model.errors import Conflict, Invalid
from eights_service.operations.access import MANAGE_TOURNAMENT, OWN_BOT, may, require_user
from eights_service.operations.tournaments import scheduling
from eights_service.operations.tournaments.viewing import Overview, Tournament

blueprint = Blueprint("changes", __name__, url_prefix="/tournaments/<tournament_id>/change")

_EMPTY: dict[str, object] = {"tick": False, "ticks": []}


@blueprint.get("")
def show(tournament_id: str) -> ResponseReturnValue:
    overview = overview_for(MANAGE_TOURNAMENT, tournament_id)
    return _page(overview, _as_it_is(overview))


@blueprint.post("")
def change(tournament_id: str) -> ResponseReturnValue:
    overview = overview_for(MANAGE_TOURNAMENT, tournament_id)
    form = Form.sent("time_zone", "baselines", *(each.name for each in changeable(overview.tournament)))
    with form.catching():
        if form.values.get("started") != _started(overview):
            raise Conflict("It has started since this form was opened, so nothing was changed.")
        if proposal := _changes(overview, form):
            scheduling.change(current_context(), visitor(), tournament_id, proposal)
        return done(".show", "saved", tournament_id=tournament_id)
    return _page(overview, form)


def _started(overview: Overview) -> str:
    return "yes" if overview.tournament.started_at else "no"


def _stays_if_empty(field: Field) -> bool:
    """A time is shown in the reader's zone, the rules are stored in full, and the seed is secret."""
    return field.control in ("time", "json") or field.name == "seed"


def _as_it_is(overview: Overview) -> Form:
    values: dict[str, object] = {"baselines": _baselines(overview), "started": _started(overview)}
    for field in changeable(overview.tournament):
        value = overview.tournament.values[field.name]
        if not (_stays_if_empty(field) or value is None or value is False):
            values[field.name] = (
                "true" if value is True else list(value) if field.control == "ticks" else value
            )
    return Form.blank(values)


def _changes(overview: Overview, form: Form) -> Any:
    before = _as_it_is(overview)
    given: dict[str, object] = {}
    mistakes: dict[str, str] = {}

    def differs(name: str) -> bool:
        return set(filter(None, form.values.getlist(name))) != set(before.values.getlist(name))

    for field in changeable(overview.tournament):
        if differs(field.name):
            try:
                given[field.name] = _read(form, field, overview.tournament)
            except Invalid as refusal:
                mistakes |= refusal.errors
    if overview.tournament.started_at is None and differs("baselines"):
        given["baselines"] = form.values.getlist("baselines")
    return load_form(TournamentChangeSchema(), given, mistakes)


def _read(form: Form, field: Field, tournament: Tournament) -> object:
    """A field that was emptied goes back to its default, if it has one."""
    if form.filled(field.name):
        return read_field(form, field)
    if field.setting.required:
        raise Invalid(form.blanks(field.name))
    setting = formats_with(field.name).get(type(tournament.format), field.setting)
    return _EMPTY.get(field.control, setting.default)


def _baselines(overview: Overview) -> list[str]:
    return [reference(each.name) for each in overview.everyone if each.baseline]


def _page(overview: Overview, form: Form) -> ResponseReturnValue:
    user = require_user(visitor())
    others = (bot.name for bot in enterable_bots(user) if bot.owner is None or may(user, OWN_BOT, bot))
    return render(
        "marking/change.html",
        overview,
        form,
        settings=changeable(overview.tournament),
        opponents=list(dict.fromkeys([*_baselines(overview), *others])),
    )
