"""Routes for groups, their members and their teams."""

from typing import Any

from eights_service.http.api.plumbing import Access, Blueprint, PageQuery, created, page_of
from eights_service.http.schemas.groups import (
    GroupChangeSchema,
    GroupSchema,
    MemberChangeSchema,
    MemberSchema,
    NewGroupSchema,
    NewMemberSchema,
    NewTeamSchema,
    TeamChangeSchema,
    TeamCodeSchema,
    TeamSchema,
)
from eights_service.http.schemas.rosters import EnrolmentSchema
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.operations.groups import groups, members, teams
from eights_service.operations.groups.groups import Group
from eights_service.operations.groups.members import Member
from eights_service.operations.groups.teams import ShownTeam

blueprint = Blueprint("groups", "Courses: a group exists only for its members and for admins.")

ONE = "/v1/groups/<id>"
MEMBER = f"{ONE}/members/<user_name:name>"
TEAM = f"{ONE}/teams/<team>"


@blueprint.post(
    "/v1/groups",
    Access.ADMIN,
    body=NewGroupSchema,
    example={"name": "Algorithms"},
    answer=GroupSchema,
    status=201,
)
def create_group(ctx: Context, user: User, body: dict[str, Any]) -> object:
    """Make a group"""
    group = groups.create_group(ctx, user, **body)
    return created(group, ".get_group", id=group.id)


@blueprint.get("/v1/groups", Access.USER, query=PageQuery, answer=page_of(GroupSchema))
def list_groups(ctx: Context, user: User, paging: Paging) -> Page[Group]:
    """List your groups, or as an admin all, newest first"""
    return groups.list_groups(ctx, user, paging)


@blueprint.get(ONE, Access.USER, answer=GroupSchema)
def get_group(ctx: Context, user: User, id: str) -> Group:
    """Show a group"""
    return groups.get_group(ctx, user, id)


@blueprint.patch(ONE, Access.USER, body=GroupChangeSchema, answer=GroupSchema, problems=[409])
def change_group(ctx: Context, user: User, id: str, body: dict[str, Any]) -> Group:
    """Rename or archive a group, or set how its teams are made"""
    return groups.change_group(ctx, user, id, **body)


@blueprint.get(f"{ONE}/members", Access.USER, query=PageQuery, answer=page_of(MemberSchema))
def list_members(ctx: Context, user: User, id: str, paging: Paging) -> Page[Member]:
    """List a group's members, for its staff"""
    return members.list_members(ctx, user, id, paging)


@blueprint.post(
    f"{ONE}/members", Access.USER, body=NewMemberSchema, answer=EnrolmentSchema, status=201, problems=[409]
)
def add_member(ctx: Context, user: User, id: str, body: dict[str, Any]) -> object:
    """Add a member

    As a roster of one row would: a new person gets an account, whose token is in the answer.
    """
    added = members.add_member(ctx, user, id, **body)
    return created(added, ".get_member", id=id, name=added.name)


@blueprint.get(MEMBER, Access.USER, answer=MemberSchema)
def get_member(ctx: Context, user: User, id: str, name: str) -> Member:
    """Show a member"""
    return members.get_member(ctx, user, id, name)


@blueprint.patch(MEMBER, Access.USER, body=MemberChangeSchema, answer=MemberSchema, problems=[409])
def change_member(ctx: Context, user: User, id: str, name: str, body: dict[str, Any]) -> Member:
    """Change a member

    Staff can't change the name or the email of an account that has rights outside their groups.
    """
    return members.change_member(ctx, user, id, name, **body)


@blueprint.delete(MEMBER, Access.USER, status=204, problems=[409])
def drop_member(ctx: Context, user: User, id: str, name: str) -> None:
    """Drop a member

    Their account and results stay. An entry of theirs that has not played is taken out.
    """
    members.drop_member(ctx, user, id, name)


@blueprint.get(f"{ONE}/teams", Access.USER, query=PageQuery, answer=page_of(TeamSchema))
def list_teams(ctx: Context, user: User, id: str, paging: Paging) -> Page[ShownTeam]:
    """List a group's teams"""
    return teams.list_teams(ctx, user, id, paging)


@blueprint.post(
    f"{ONE}/teams", Access.USER, body=NewTeamSchema, answer=TeamSchema, status=201, problems=[409]
)
def create_team(ctx: Context, user: User, id: str, body: dict[str, Any]) -> object:
    """Make a team

    Staff name its members. Where students form teams, the caller is its first, and others join by its code.
    """
    team = teams.create_team(ctx, user, id, **body)
    return created(team, ".get_team", id=id, team=team.id)


@blueprint.get(TEAM, Access.USER, answer=TeamSchema)
def get_team(ctx: Context, user: User, id: str, team: str) -> ShownTeam:
    """Show a team"""
    return teams.get_team(ctx, user, id, team)


@blueprint.patch(TEAM, Access.USER, body=TeamChangeSchema, answer=TeamSchema, problems=[409])
def change_team(ctx: Context, user: User, id: str, team: str, body: dict[str, Any]) -> ShownTeam:
    """Rename a team, or replace its members"""
    return teams.change_team(ctx, user, id, team, **body)


@blueprint.delete(TEAM, Access.USER, status=204, problems=[409])
def delete_team(ctx: Context, user: User, id: str, team: str) -> None:
    """Break up a team

    Past marks stand.
    """
    teams.delete_team(ctx, user, id, team)


@blueprint.post(f"{ONE}/my-team", Access.USER, body=TeamCodeSchema, answer=TeamSchema, problems=[409])
def join_team(ctx: Context, user: User, id: str, body: dict[str, Any]) -> ShownTeam:
    """Join a team by its code"""
    return teams.join_team(ctx, user, id, **body)


@blueprint.delete(f"{ONE}/my-team", Access.USER, status=204, problems=[409])
def leave_team(ctx: Context, user: User, id: str) -> None:
    """Leave your team

    It keeps its bots and its entries.
    """
    teams.leave_team(ctx, user, id)
