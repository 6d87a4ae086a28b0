"""A group's members, as its staff list, add, change and drop them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from eights_service.model.errors import Conflict, Invalid, NotFound
from eights_service.model.paging import Page, Paging
from eights_service.model.users import STAFF, User
from eights_service.operations.access import ADMINISTER, RUN_GROUP, TAKE_OVER, may, require_user
from eights_service.operations.accounts import users as accounts
from eights_service.operations.accounts.memberships import find_group
from eights_service.operations.accounts.rosters import Enrolment
from eights_service.operations.context import Context
from eights_service.operations.groups import groups, teams
from eights_service.operations.groups.rosters import enrol_in_group
from eights_service.sheets.rosters import Person
from eights_service.store import groups as store
from eights_service.store import teams as stored_teams
from eights_service.store import users
from eights_service.store.database import Connection
from eights_service.store.groups import Group
from eights_service.store.groups import Member as Member


def list_members(ctx: Context, user: User | None, group_id: str, paging: Paging) -> Page[Member]:
    """By name."""
    with ctx.db.connection() as conn:
        return paging.slice(store.members(conn, find_group(conn, user, group_id, RUN_GROUP).id))


def get_member(ctx: Context, user: User | None, group_id: str, name: str) -> Member:
    with ctx.db.connection() as conn:
        return find(conn, find_group(conn, user, group_id, RUN_GROUP).id, name)


def add_member(
    ctx: Context,
    user: User | None,
    group_id: str,
    name: str,
    *,
    email: str | None = None,
    ids: Mapping[str, str] | None = None,
    role: str | None = None,
    team: str | None = None,
) -> Enrolment:
    """As a roster of one row would."""
    caller = require_user(user)
    with ctx.db.transaction() as conn:
        group = _lock(conn, caller, group_id)
        try:
            [added] = enrol_in_group(conn, caller, group, [Person(1, name, email, ids or {}, role, team)])
        except Invalid as refusal:
            raise Invalid({"name": " ".join(refusal.errors.values())}) from None
        if added.status != "new" and "joined" not in added.changes:
            advice = "Change that member or, for another person, give a student id."
            raise Conflict(f"'{added.name}' is in this group already. {advice}", field="name")
        return added


def change_member(
    ctx: Context,
    user: User | None,
    group_id: str,
    member_name: str,
    *,
    past_marks: bool = False,
    **changes: Any,
) -> Member:
    """Takes `name`, `email`, `ids`, `role` and `team`. With `past_marks` they get their team's earlier marks.

    The name and the email are the account's own, so they need the right to act as its user.
    """
    caller = require_user(user)
    with ctx.db.transaction() as conn:
        group = _lock(conn, caller, group_id)
        before = find(conn, group.id, member_name)
        after = replace(before, **changes)
        if after.role != before.role:
            _refuse_own_place(caller, before)
        if after.role == STAFF and changes.get("team"):
            raise Invalid({"team": "Only students are in teams."})
        _require_own_ids(conn, group, before, after)
        account = {
            key: changes[key] for key in ("name", "email") if getattr(after, key) != getattr(before, key)
        }
        if after.ids != before.ids and may(
            caller, TAKE_OVER, store.reach_of(conn, [after.user_id])[after.user_id]
        ):
            account["ids"] = after.ids
        if account:
            accounts.change_account(
                conn, caller, accounts.find_to_take_over(conn, caller, before.name), account
            )
        store.save_members(conn, group.id, [after])
        if after.role == STAFF and before.role != STAFF:
            accounts.end_tokens_known_to_others(conn, [after.user_id])
        if (team := None if after.role == STAFF else after.team) != before.team:
            teams.assign(conn, group, {after.user_id: team}, "team")
        if past_marks:
            stored_teams.share_past_marks(conn, group.id, after.user_id)
        return find(conn, group.id, after.name)


def drop_member(ctx: Context, user: User | None, group_id: str, name: str) -> None:
    """Their account and their results stay. An entry that has not played yet is taken out."""
    caller = require_user(user)
    with ctx.db.transaction() as conn:
        group = groups.lock(conn, caller, group_id)
        member = find(conn, group.id, name)
        _refuse_own_place(caller, member)
        teams.assign(conn, group, {member.user_id: None})
        store.save_members(conn, group.id, [replace(member, dropped=True)])
        store.withdraw_entries(conn, group.id, member.user_id)


def find(conn: Connection, group_id: str, name: str) -> Member:
    member = store.find_member(conn, group_id, name)
    if member is None:
        raise NotFound(f"The group has no member named '{name}'.")
    return member


def _lock(conn: Connection, user: User, group_id: str) -> Group:
    find_group(conn, user, group_id, RUN_GROUP)
    users.hold_all_users(conn)
    return groups.lock(conn, user, group_id)


def _refuse_own_place(user: User, member: Member) -> None:
    if member.user_id == user.id and not may(user, ADMINISTER):
        raise Conflict("You can't drop or demote yourself; other staff or an admin can.")


def _require_own_ids(conn: Connection, group: Group, before: Member, after: Member) -> None:
    new = set(after.identity.keys) - set(before.identity.keys)
    for other in store.members(conn, group.id) if new else ():
        if other.user_id != after.user_id and (shared := new.intersection(other.identity.keys)):
            kind = min(shared)[0]
            raise Conflict(f"'{other.name}' has this {kind}.", field="email" if kind == "email" else "ids")
