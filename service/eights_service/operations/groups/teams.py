"""Teams, made by a group's staff or by its students."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from eights_service.model.errors import Conflict, Forbidden, Invalid, NotFound
from eights_service.model.names import name_key
from eights_service.model.paging import Page, Paging
from eights_service.model.users import STUDENT, User
from eights_service.operations.access import FORM_TEAM, RUN_GROUP, SEE_GROUP, may, require, require_user
from eights_service.operations.accounts.memberships import find_group
from eights_service.operations.context import Context
from eights_service.operations.groups import groups
from eights_service.store import extensions
from eights_service.store import groups as members
from eights_service.store import teams as store
from eights_service.store.database import Connection
from eights_service.store.groups import Group, Member


@dataclass(frozen=True, slots=True)
class ShownTeam:
    id: int
    name: str
    members: list[str]
    """By name for staff, and as they have chosen for classmates."""
    code: str | None
    """Only for its members and the staff."""


def list_teams(ctx: Context, user: User | None, group_id: str, paging: Paging) -> Page[ShownTeam]:
    with ctx.db.connection() as conn:
        return paging.slice(_shown(conn, require_user(user), find_group(conn, user, group_id)))


def get_team(ctx: Context, user: User | None, group_id: str, team_id: str) -> ShownTeam:
    with ctx.db.connection() as conn:
        return _find(conn, require_user(user), find_group(conn, user, group_id), team_id)


def create_team(
    ctx: Context, user: User | None, group_id: str, name: str, names: Sequence[str] | None = None
) -> ShownTeam:
    """Staff name its members. A student is its first, and the others join with its code."""
    caller = require_user(user)
    with ctx.db.transaction() as conn:
        group = groups.lock(conn, caller, group_id, SEE_GROUP)
        if may(caller, RUN_GROUP, group):
            joining = _students(conn, group, names)
        else:
            require(caller, FORM_TEAM, group)
            if names:
                raise Forbidden("Only staff choose a team's members. Give yours its code.", field="members")
            _refuse_during_extension(conn, group)
            joining = [_without_a_team(conn, group, caller)]
        _require_free(conn, group, name)
        team_id = assign(conn, group, {each.user_id: name for each in joining})[name_key(name)]
        return _find(conn, caller, group, str(team_id))


def change_team(
    ctx: Context,
    user: User | None,
    group_id: str,
    team_id: str,
    name: str | None = None,
    names: Sequence[str] | None = None,
) -> ShownTeam:
    """For staff. `names` replaces its members."""
    caller = require_user(user)
    with ctx.db.transaction() as conn:
        group = groups.lock(conn, caller, group_id)
        team = _find(conn, caller, group, team_id)
        if name:
            _require_free(conn, group, name, but=team.id)
            store.rename(conn, team.id, name)
            store.outdate_standings(conn, group.id)
        if names is not None:
            staying = {each.user_id: name or team.name for each in _students(conn, group, names)}
            assign(conn, group, {**_everyone_out(conn, group, team.id), **staying})
        return _find(conn, caller, group, team_id)


def delete_team(ctx: Context, user: User | None, group_id: str, team_id: str) -> None:
    """Each of its bots stays with its owner. Past marks stand."""
    with ctx.db.transaction() as conn:
        group = groups.lock(conn, user, group_id)
        assign(conn, group, _everyone_out(conn, group, _find(conn, require_user(user), group, team_id).id))


def join_team(ctx: Context, user: User | None, group_id: str, code: str) -> ShownTeam:
    caller = require_user(user)
    with ctx.db.transaction() as conn:
        group = groups.lock(conn, caller, group_id, FORM_TEAM)
        _refuse_during_extension(conn, group)
        wanted = re.sub(r"[\W_]", "", code).lower()
        team = next((each for each in store.of_group(conn, group.id) if each.code == wanted), None)
        if team is None:
            raise Invalid({"code": "No team of this group has this code. Ask one of its members."})
        assign(conn, group, {_without_a_team(conn, group, caller).user_id: team.name}, "code")
        if excess := store.entered_too_often(conn, [team.id]):
            raise Conflict(
                f"Both you and '{excess[0]}' have an entry in '{excess[1]}', and a team has one. "
                "Take yours out first."
            )
        return _find(conn, caller, group, str(team.id))


def leave_team(ctx: Context, user: User | None, group_id: str) -> None:
    """The team keeps its bots and its entries."""
    with ctx.db.transaction() as conn:
        group = groups.lock(conn, user, group_id, FORM_TEAM)
        _refuse_during_extension(conn, group)
        assign(conn, group, {require_user(user).id: None})


def assign(
    conn: Connection, group: Group, teams: Mapping[int, str | None], field: str = "members"
) -> dict[str, int]:
    """Takes a team's name, or None, for each user's id, under the group's lock. New names make new teams.

    Gives the teams' ids by `name_key`.
    """
    ids = store.add_missing(conn, group.id, list(dict.fromkeys(filter(None, teams.values()))))
    store.move(conn, group.id, {user: ids[name_key(name)] if name else None for user, name in teams.items()})
    for team in store.of_group(conn, group.id):
        if group.team_size and team.size > group.team_size:
            reason = f"The team '{team.name}' would have {team.size} members, and may have {group.team_size}."
            raise Conflict(reason, field=field)
    return ids


def _shown(conn: Connection, user: User, group: Group) -> list[ShownTeam]:
    is_staff = may(user, RUN_GROUP, group)
    by_team: defaultdict[int | None, list[Member]] = defaultdict(list)
    for member in members.members(conn, group.id):
        by_team[member.team_id].append(member)
    return [
        ShownTeam(
            team.id,
            team.name,
            # Sorted anew, since the order of the real names would give them away.
            sorted(each.name if is_staff else each.display_name or "" for each in by_team[team.id]),
            team.code if is_staff or any(each.user_id == user.id for each in by_team[team.id]) else None,
        )
        for team in store.of_group(conn, group.id)
    ]


def _find(conn: Connection, user: User, group: Group, team_id: str) -> ShownTeam:
    team = next((each for each in _shown(conn, user, group) if str(each.id) == team_id), None)
    if team is None:
        raise NotFound("There is no such team.")
    return team


def _everyone_out(conn: Connection, group: Group, team_id: int) -> dict[int, None]:
    return {each.user_id: None for each in members.members(conn, group.id) if each.team_id == team_id}


def _refuse_during_extension(conn: Connection, group: Group) -> None:
    """An extension holds for a whole team, so students could pass it on."""
    if name := extensions.running_in(conn, group.id):
        raise Conflict(f"An extension is running in '{name}'. Until it ends, only staff can change teams.")


def _require_free(conn: Connection, group: Group, name: str, but: int | None = None) -> None:
    if any(
        name_key(each.name) == name_key(name) and each.id != but for each in store.of_group(conn, group.id)
    ):
        raise Conflict(f"The group has a team named '{name}'.", field="name")


def _students(conn: Connection, group: Group, names: Sequence[str] | None) -> list[Member]:
    if not names:
        raise Invalid({"members": "Name at least one student."})
    students = {name_key(each.name): each for each in members.members(conn, group.id) if each.role == STUDENT}
    if unknown := [name for name in names if name_key(name) not in students]:
        raise Invalid({"members": f"The group has no student named '{unknown[0]}'."})
    return [students[name_key(name)] for name in names]


def _without_a_team(conn: Connection, group: Group, user: User) -> Member:
    member = members.find_member(conn, group.id, user.name)
    if member is None or member.role != STUDENT:
        raise Forbidden("Only the group's students are in teams.")
    if member.team:
        raise Conflict(f"You are in the team '{member.team}'. Leave it first.")
    return member
