"""The short form for an assignment: a gauntlet that a group's students enter with uploads."""

from flask import Blueprint
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from eights.formats.gauntlet import Gauntlet
from eights.kinds import UPLOADED
from eights_service.http.serving import current_context
from eights_service.http.web.choices import enterable_bots
from eights_service.http.web.forms import Form, idempotency_key
from eights_service.http.web.groups.layout import done, group_for_staff, render
from eights_service.http.web.tournaments.proposals import read_proposal
from eights_service.http.web.visitors import visitor
from eights_service.model.errors import Invalid
from eights_service.operations.access import OWN_BOT, may, require_user
from eights_service.operations.groups.groups import Group
from eights_service.operations.tournaments import scheduling

blueprint = Blueprint("assignments", __name__, url_prefix="/groups/<group_id>/assignment")

_FIELDS = ("name", "starts_at", "time_zone", "baselines", "visibility")
_AT_FIRST = {"baselines": "greedy", "visibility": "private"}


@blueprint.get("")
def form(group_id: str) -> ResponseReturnValue:
    return _page(group_for_staff(group_id), Form.blank(_AT_FIRST))


@blueprint.post("")
def create(group_id: str) -> ResponseReturnValue:
    group, user, form = group_for_staff(group_id), require_user(visitor()), Form.sent(*_FIELDS)
    form.values = MultiDict([*_fixed(group).items(), *form.values.items(multi=True)])
    with form.catching():
        if not form.values.getlist("baselines"):
            raise Invalid({"baselines": "Tick at least one."})
        proposal, warnings = read_proposal(form, user)
        if warnings:
            raise Invalid({"starts_at": " ".join(warnings)})
        tournament_id = scheduling.create(current_context(), user, proposal, idempotency_key())
        return done("web.marks.show", "set", tournament_id=tournament_id)
    return _page(group, form)


def _fixed(group: Group) -> dict[str, str]:
    return {"group": group.id, "format": Gauntlet.name, "open": "true", "allowed_kinds": UPLOADED.public_name}


def _page(group: Group, form: Form) -> ResponseReturnValue:
    user = require_user(visitor())
    opponents = [bot.name for bot in enterable_bots(user) if bot.owner is None or may(user, OWN_BOT, bot)]
    return render("groups/assignment.html", group, form, opponents=opponents, usual=_fixed(group) | _AT_FIRST)
