"""The list of groups, a group's own page and its settings."""

from functools import partial
from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from eights_service.http.schemas.groups import GroupChangeSchema, NewGroupSchema
from eights_service.http.schemas.users import DisplayNameSchema, InvitationSchema
from eights_service.http.serving import current_context
from eights_service.http.web.choices import every_item
from eights_service.http.web.forms import Form, load_form, query_paging
from eights_service.http.web.groups.layout import all_members, done, group_for_staff, render
from eights_service.http.web.visitors import visitor
from eights_service.operations.access import RUN_GROUP, may, require_admin, require_user
from eights_service.operations.accounts import invites, users
from eights_service.operations.groups import groups, teams
from eights_service.operations.groups.groups import Group
from eights_service.operations.tournaments.viewing import list_visible

blueprint = Blueprint("groups", __name__, url_prefix="/groups")


@blueprint.app_template_global()
def groups_to_schedule_for() -> list[tuple[str, str]]:
    """The id and the name of each group that the visitor runs, and that is not archived."""
    return [
        (each.id, each.name) for each in _groups() if may(visitor(), RUN_GROUP, each) and not each.archived
    ]


@blueprint.get("")
def index() -> ResponseReturnValue:
    return _index_page(Form.blank({"code": request.args.get("code", "")}))


@blueprint.post("")
def create() -> ResponseReturnValue:
    user, form = require_admin(visitor()), Form.sent("name")
    with form.catching():
        given = load_form(NewGroupSchema(), form.filled("name"), form.blanks("name"))
        return done(".show", "made", group_id=groups.create_group(current_context(), user, **given).id)
    return _index_page(form)


@blueprint.post("/join")
def join() -> ResponseReturnValue:
    user, form = require_user(visitor()), Form.sent("code")
    with form.catching():
        given = load_form(InvitationSchema(), form.filled("code"), form.blanks("code"))
        after = invites.join_group(current_context(), user, **given)
        if new := [each for each in after.memberships if not user.membership(each.group_id)]:
            return done(".show", "joined", group_id=new[0].group_id)
        return done(".index", "joined")
    return _index_page(form)


@blueprint.get("/<group_id>")
def show(group_id: str) -> ResponseReturnValue:
    return group_page(group_id, Form.blank())


@blueprint.post("/<group_id>/shown-name")
def choose_name(group_id: str) -> ResponseReturnValue:
    group, form = groups.get_group(current_context(), visitor(), group_id), Form.sent("display_name")
    with form.catching():
        given = load_form(DisplayNameSchema(), form.filled("display_name"), form.blanks("display_name"))
        users.choose_display_name(current_context(), visitor(), **given)
        return done(".show", "named", group_id=group.id)
    return group_page(group_id, form)


@blueprint.get("/<group_id>/settings")
def settings(group_id: str) -> ResponseReturnValue:
    group = group_for_staff(group_id)
    forming = "true" if group.students_form_teams else "false"
    now = {"name": group.name, "team_size": group.team_size or "", "students_form_teams": forming}
    return render("groups/settings.html", group, Form.blank(now))


@blueprint.post("/<group_id>/settings")
def change(group_id: str) -> ResponseReturnValue:
    fields = "name", "team_size", "students_form_teams"
    group, form = group_for_staff(group_id), Form.sent(*fields)
    with form.catching():
        given = load_form(
            GroupChangeSchema(), {"team_size": None, **form.filled(*fields)}, form.blanks("name")
        )
        groups.change_group(current_context(), visitor(), group.id, **given)
        return done(".settings", "saved", group_id=group.id)
    return render("groups/settings.html", group, form)


@blueprint.post("/<group_id>/archive")
def archive(group_id: str) -> ResponseReturnValue:
    archived = "undo" not in request.form
    groups.change_group(current_context(), visitor(), group_id, archived=archived)
    return done(".settings", "archived" if archived else "back", group_id=group_id)


def group_page(group_id: str, form: Form) -> ResponseReturnValue:
    ctx, user = current_context(), require_user(visitor())
    group = groups.get_group(ctx, user, group_id)
    tournaments = list_visible(ctx, user, query_paging(50), group=group.id)
    if may(user, RUN_GROUP, group):
        return render("groups/for_staff.html", group, form, page=tournaments, members=all_members(group))
    return render("groups/for_student.html", group, form, page=tournaments, **_own_team(group))


def _own_team(group: Group) -> dict[str, Any]:
    membership = require_user(visitor()).membership(group.id)
    if membership is None or membership.team_id is None:
        return {"team": None}
    return {"team": teams.get_team(current_context(), visitor(), group.id, str(membership.team_id))}


def _groups() -> list[Group]:
    return list(every_item(partial(groups.list_groups, current_context(), visitor())))


def _index_page(form: Form) -> ResponseReturnValue:
    return render("groups/list.html", None, form, groups=_groups())
