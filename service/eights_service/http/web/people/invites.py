"""Invite codes, into a group or for the whole server."""

from typing import Any

from flask import Blueprint
from flask.typing import ResponseReturnValue

from eights_service.http.schemas.users import NewInviteSchema
from eights_service.http.serving import current_context
from eights_service.http.web.forms import Form, load_form, query_paging
from eights_service.http.web.groups.layout import done, group_or_server, render
from eights_service.http.web.tournaments.proposals import read_time
from eights_service.http.web.visitors import visitor
from eights_service.operations.accounts import invites
from eights_service.operations.accounts.invites import NewInvite
from eights_service.operations.groups.groups import Group

blueprint = Blueprint("invites", __name__)


@blueprint.get("/invites")
@blueprint.get("/groups/<group_id>/invites")
def index(group_id: str | None = None) -> ResponseReturnValue:
    return _page(group_or_server(group_id), Form.blank())


@blueprint.post("/invites")
@blueprint.post("/groups/<group_id>/invites")
def create(group_id: str | None = None) -> ResponseReturnValue:
    group, form = group_or_server(group_id), Form.sent("note", "max_uses", "expires_at", "time_zone")
    with form.catching():
        given: dict[str, Any] = form.filled("note", "max_uses", "expires_at")
        if "expires_at" in given:
            zone = form.values.get("time_zone", "").strip()
            given["expires_at"] = read_time("expires_at", given["expires_at"], zone)
        loaded = load_form(NewInviteSchema(), given, {})
        made = invites.create_invite(current_context(), visitor(), group=group_id, **loaded)
        return _page(group, Form.blank(), made)
    return _page(group, form)


@blueprint.post("/invites/<invite_id>/withdraw")
@blueprint.post("/groups/<group_id>/invites/<invite_id>/withdraw")
def withdraw(invite_id: str, group_id: str | None = None) -> ResponseReturnValue:
    group_or_server(group_id)
    invites.withdraw_invite(current_context(), visitor(), invite_id)
    return done(".index", "withdrawn", group_id=group_id)


def _page(group: Group | None, form: Form, made: NewInvite | None = None) -> ResponseReturnValue:
    page = invites.list_invites(current_context(), visitor(), query_paging(100), group.id if group else None)
    return render("people/invites.html", group, form, page=page, made=made, usual_uses=invites.DEFAULT_USES)
