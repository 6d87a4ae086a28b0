"""A group's members: the list, adding one, and the page of each."""

from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from eights_service.http.schemas.groups import MemberChangeSchema, NewMemberSchema
from eights_service.http.serving import current_context
from eights_service.http.web.forms import Form, load_form
from eights_service.http.web.groups import layout
from eights_service.http.web.groups.layout import done, erase_if_sure, group_for_staff, render
from eights_service.http.web.visitors import visitor
from eights_service.operations.accounts import users
from eights_service.operations.groups import members
from eights_service.operations.groups.groups import Group
from eights_service.operations.groups.members import Member

blueprint = Blueprint("members", __name__, url_prefix="/groups/<group_id>")

_FIELDS = ("name", "email", "role", "team", *layout.ID_FIELDS)


@blueprint.get("/members")
def index(group_id: str) -> ResponseReturnValue:
    group = group_for_staff(group_id)
    return render("groups/members.html", group, Form.blank(), page=layout.searched(layout.all_members(group)))


@blueprint.get("/members/new")
def add_form(group_id: str) -> ResponseReturnValue:
    form = Form.blank({"role": request.args.get("role", "student")})
    return render("groups/member.html", group_for_staff(group_id), form, member=None)


@blueprint.post("/members/new")
def add(group_id: str) -> ResponseReturnValue:
    group, form = group_for_staff(group_id), Form.sent(*_FIELDS)
    with form.catching():
        given = load_form(NewMemberSchema(), _given(form), form.blanks("name"))
        added = members.add_member(current_context(), visitor(), group.id, **given)
        return done(".show", "added", group_id=group.id, name=added.name)
    return render("groups/member.html", group, form, member=None)


@blueprint.get("/member")
def show(group_id: str) -> ResponseReturnValue:
    group, member = _named(group_id)
    return render("groups/member.html", group, _as_they_are(member), member=member)


@blueprint.post("/member")
def change(group_id: str) -> ResponseReturnValue:
    (group, member), form = _named(group_id), Form.sent(*_FIELDS)
    with form.catching():
        given = load_form(MemberChangeSchema(), _given(form) | form.filled("past_marks"), form.blanks("name"))
        if given.get("role") == "staff" and given["team"] == member.team:
            given["team"] = None
        changed = members.change_member(current_context(), visitor(), group.id, member.name, **given)
        return done(".show", "saved", group_id=group.id, name=changed.name)
    return render("groups/member.html", group, form, member=member)


@blueprint.post("/member/shown-name")
def reset_shown_name(group_id: str) -> ResponseReturnValue:
    group, member = _named(group_id)
    users.change_user(current_context(), visitor(), member.name, display_name=None)
    return done(".show", "reset", group_id=group.id, name=member.name)


@blueprint.post("/member/drop")
def drop(group_id: str) -> ResponseReturnValue:
    group, member = _named(group_id)
    members.drop_member(current_context(), visitor(), group.id, member.name)
    return done(".index", "dropped", group_id=group.id)


@blueprint.post("/member/erase")
def erase(group_id: str) -> ResponseReturnValue:
    group, member = _named(group_id)
    form = _as_they_are(member)
    with form.catching():
        erase_if_sure(member.name)
        return done(".index", "erased", group_id=group.id)
    return render("groups/member.html", group, form, member=member)


def _named(group_id: str) -> tuple[Group, Member]:
    group = group_for_staff(group_id)
    return group, members.get_member(current_context(), visitor(), group.id, request.args.get("name", ""))


def _as_they_are(member: Member) -> Form:
    return Form.blank({**layout.details_of(member), "team": member.team or ""})


def _given(form: Form) -> dict[str, Any]:
    return {**layout.details_given(form), "team": None, **form.filled("team")}
