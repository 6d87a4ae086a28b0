"""Teams, as staff arrange them and as students make, join and leave them."""

from functools import partial
from typing import Any

from flask import Blueprint
from flask.typing import ResponseReturnValue

from eights_service.http.schemas.groups import NewTeamSchema, TeamChangeSchema, TeamCodeSchema
from eights_service.http.serving import current_context
from eights_service.http.web.choices import every_item
from eights_service.http.web.forms import Form, load_form
from eights_service.http.web.groups.layout import all_members, done, group_for_staff, render
from eights_service.http.web.groups.pages import group_page
from eights_service.http.web.visitors import visitor
from eights_service.model.users import STUDENT
from eights_service.operations.groups import teams
from eights_service.operations.groups.groups import Group

blueprint = Blueprint("teams", __name__, url_prefix="/groups/<group_id>")


@blueprint.get("/teams")
def index(group_id: str) -> ResponseReturnValue:
    return _index_page(group_for_staff(group_id), Form.blank())


@blueprint.post("/teams")
def create(group_id: str) -> ResponseReturnValue:
    group, form = group_for_staff(group_id), Form.sent("name", "members")
    with form.catching():
        given = load_form(NewTeamSchema(), _given(form), form.blanks("name"))
        teams.create_team(current_context(), visitor(), group.id, **given)
        return done(".index", "made", group_id=group.id)
    return _index_page(group, form)


@blueprint.get("/teams/<team_id>")
def show(group_id: str, team_id: str) -> ResponseReturnValue:
    return _team_page(group_for_staff(group_id), team_id, None)


@blueprint.post("/teams/<team_id>")
def change(group_id: str, team_id: str) -> ResponseReturnValue:
    group, form = group_for_staff(group_id), Form.sent("name", "members")
    with form.catching():
        given = load_form(TeamChangeSchema(), _given(form), form.blanks("name"))
        teams.change_team(current_context(), visitor(), group.id, team_id, **given)
        return done(".index", "saved", group_id=group.id)
    return _team_page(group, team_id, form)


@blueprint.post("/teams/<team_id>/delete")
def delete(group_id: str, team_id: str) -> ResponseReturnValue:
    teams.delete_team(current_context(), visitor(), group_id, team_id)
    return done(".index", "deleted", group_id=group_id)


@blueprint.post("/my-team/new")
def start_own(group_id: str) -> ResponseReturnValue:
    form = Form.sent("name")
    with form.catching():
        given = load_form(NewTeamSchema(), form.filled("name"), form.blanks("name"))
        teams.create_team(current_context(), visitor(), group_id, **given)
        return done("web.groups.show", "team-made", group_id=group_id)
    return group_page(group_id, form)


@blueprint.post("/my-team/join")
def join(group_id: str) -> ResponseReturnValue:
    form = Form.sent("code")
    with form.catching():
        given = load_form(TeamCodeSchema(), form.filled("code"), form.blanks("code"))
        teams.join_team(current_context(), visitor(), group_id, **given)
        return done("web.groups.show", "team-joined", group_id=group_id)
    return group_page(group_id, form)


@blueprint.post("/my-team/leave")
def leave(group_id: str) -> ResponseReturnValue:
    teams.leave_team(current_context(), visitor(), group_id)
    return done("web.groups.show", "team-left", group_id=group_id)


def _given(form: Form) -> dict[str, Any]:
    return {**form.filled("name"), "members": form.values.getlist("members")}


def _without_a_team(group: Group) -> list[str]:
    return [each.name for each in all_members(group) if each.role == STUDENT and each.team is None]


def _index_page(group: Group, form: Form) -> ResponseReturnValue:
    everything = list(every_item(partial(teams.list_teams, current_context(), visitor(), group.id)))
    return render("groups/teams.html", group, form, teams=everything, free=_without_a_team(group))


def _team_page(group: Group, team_id: str, form: Form | None) -> ResponseReturnValue:
    team = teams.get_team(current_context(), visitor(), group.id, team_id)
    form = form or Form.blank({"name": team.name, "members": team.members})
    return render("groups/team.html", group, form, team=team, free=_without_a_team(group))
