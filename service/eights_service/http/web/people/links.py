"""Letting people in: who has not signed in yet, and mailing or downloading their links."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from eights_service.http.links import absolute_url
from eights_service.http.serving import current_context
from eights_service.http.web.forms import Form
from eights_service.http.web.groups.layout import all_members, group_for_staff, group_or_server, render
from eights_service.http.web.spreadsheet_forms import as_address
from eights_service.http.web.visitors import visitor
from eights_service.operations.accounts import links

blueprint = Blueprint("links", __name__)


@blueprint.app_template_global()
def can_mail() -> bool:
    return bool(current_context().settings.smtp_url)


@blueprint.get("/groups/<group_id>/links")
def index(group_id: str) -> ResponseReturnValue:
    group = group_for_staff(group_id)
    return render("groups/links.html", group, Form.blank(), members=all_members(group), life=links.LIFE)


@blueprint.post("/links")
@blueprint.post("/groups/<group_id>/links")
def make(group_id: str | None = None) -> ResponseReturnValue:
    """For the one who is named, or for all who are waiting."""
    ctx, group = current_context(), group_or_server(group_id)
    names = request.form.getlist("name") or None
    if mailed := "mail" in request.form:
        made = links.mail_links(ctx, visitor(), group_id, names)
    else:
        made = links.issue_links(ctx, visitor(), absolute_url(), group_id, names)
    download = None if mailed else as_address(links.links_csv(made))
    return render("people/links.html", group, Form.blank(), links=made, download=download, life=links.LIFE)
