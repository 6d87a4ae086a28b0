"""Invite codes, with which people sign themselves up as players, or join a group as students."""

import re
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from eights_service.model.errors import Conflict, Forbidden, Invalid, NotFound
from eights_service.model.identities import Identity
from eights_service.model.paging import Page, Paging
from eights_service.model.users import PLAYER, STUDENT, User
from eights_service.operations.access import (
    ADMINISTER,
    RUN_A_GROUP,
    RUN_GROUP,
    may,
    require,
    require_admin,
    require_user,
)
from eights_service.operations.accounts.memberships import find_group, require_active
from eights_service.operations.accounts.users import Credentials, Names, digest, enrol, enrol_all
from eights_service.operations.context import Context
from eights_service.store import exposure, users
from eights_service.store import groups as members
from eights_service.store import invites as store
from eights_service.store.database import Connection
from eights_service.store.groups import Group, Member
from eights_service.store.invites import Invite as Invite

DEFAULT_USES = 1000
_REPEAT_WITHIN = timedelta(minutes=1)

# A code is copied from a slide, so it has none of the letters and digits that look alike.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_GROUPS, _GROUP_LENGTH = 4, 4


@dataclass(frozen=True, slots=True)
class NewInvite:
    """An invite with its code, which is known only at the moment it is made."""

    invite: Invite
    code: str


def create_invite(
    ctx: Context,
    user: User | None,
    *,
    note: str | None = None,
    max_uses: int = DEFAULT_USES,
    expires_at: datetime | None = None,
    group: str | None = None,
) -> NewInvite:
    code = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(_GROUP_LENGTH)) for _ in range(_GROUPS))
    with ctx.db.transaction() as conn:
        if invited_to := _require_inviter(conn, user, group):
            require_active(invited_to, "group")
        invite = store.add_invite(conn, _digest(code), note, max_uses, expires_at, group)
        if invite.expired:
            raise Invalid({"expires_at": "This time has passed."})
    return NewInvite(invite, code)


def list_invites(ctx: Context, user: User | None, paging: Paging, group: str | None = None) -> Page[Invite]:
    with ctx.db.connection() as conn:
        _require_inviter(conn, user, group)
        return paging.page(store.list_invites(conn, paging, group), lambda invite: invite.id)


def get_invite(ctx: Context, user: User | None, invite_id: str) -> Invite:
    with ctx.db.connection() as conn:
        return _find(conn, user, invite_id)


def withdraw_invite(ctx: Context, user: User | None, invite_id: str) -> None:
    """Those who signed up with it stay."""
    with ctx.db.transaction() as conn:
        store.delete_invite(conn, _find(conn, user, invite_id).id)


def sign_up(ctx: Context, code: str, name: str, token: str | None = None) -> Credentials:
    """A caller who chooses the `token` can repeat the call for a minute, and gets the same account."""
    with ctx.db.transaction() as conn:
        if token is None:
            return _new_account(conn, code, name)
        # A repeat that arrives meanwhile waits here.
        store.lock_by_code(conn, _digest(code))
        if earlier := users.find_by_token(conn, digest(token)):
            if earlier.disabled or not users.is_younger_than(conn, earlier.id, _REPEAT_WITHIN):
                raise Conflict("This form has made an account already. Sign in with its token.")
            return Credentials(earlier, token)
        user = _new_account(conn, code, name).user
        users.set_token(conn, user.id, digest(token))
        return Credentials(user, token)


def join_group(ctx: Context, user: User | None, code: str) -> User:
    """For someone who has an account. Joining again is harmless, and uses nothing up."""
    caller = require_user(user)
    with ctx.db.transaction() as conn:
        invite = store.lock_by_code(conn, _digest(code))
        if invite and caller.membership(invite.group_id):
            return caller
        if (group_id := _use(conn, code).group_id) is None:
            raise Forbidden("This invite code is for signing up, and leads into no group.", field="code")
        return _admit(conn, group_id, caller)


def _new_account(conn: Connection, code: str, name: str) -> Credentials:
    """In a group a name is never refused as taken, which would tell who else is here."""
    invite = _use(conn, code)
    if invite.group_id is None:
        return enrol(conn, name, PLAYER)
    users.hold_all_users(conn)
    account = Names(conn).new_user(Identity(name), PLAYER, private=True)
    [made] = enrol_all(conn, [account])
    return Credentials(_admit(conn, invite.group_id, made.user), made.token)


def _use(conn: Connection, code: str) -> Invite:
    invite = store.lock_by_code(conn, _digest(code))
    if invite is None:
        raise Forbidden("This invite code is not known here. Check it with the organiser.", field="code")
    if invite.expired:
        raise Forbidden("This invite code has expired. Ask the organiser for a new one.", field="code")
    if invite.uses >= invite.max_uses:
        raise Forbidden("This invite code is used up. Ask the organiser for a new one.", field="code")
    store.count_use(conn, invite.id)
    return invite


def _admit(conn: Connection, group_id: str, user: User) -> User:
    members.lock(conn, group_id)
    group = members.get(conn, group_id)
    if group is None or group.archived:
        raise Forbidden("This invite code is for a group that has been archived.", field="code")
    if members.was_dropped(conn, group_id, user.id):
        raise Forbidden("You were dropped from this group. Only its staff can add you again.", field="code")
    if members.find_member(conn, group_id, user.name) is None:
        # On the list it would vouch for itself, so one that staff set must be shown to be the caller's.
        known = exposure.of_user(conn, user.id)
        email = user.email if known.email_set_by is None or known.token_came_by_mail else None
        members.save_members(conn, group_id, [Member(user.id, user.name, STUDENT, email, user.ids)])
    admitted = users.get_as_caller(conn, user.id) or user
    if admitted.membership(group_id) is None:
        raise Forbidden(
            "Another group's staff handed out your token, so it can't open this group. "
            "Sign in by a link that is mailed to you or that an admin gives you, and try again.",
            field="code",
        )
    return admitted


def _require_inviter(conn: Connection, user: User | None, group_id: str | None) -> Group | None:
    if group_id is None:
        require_admin(user)
        return None
    try:
        return find_group(conn, user, group_id, RUN_GROUP)
    except NotFound as refusal:
        raise Invalid({"group": refusal.detail}) from None


def _digest(code: str) -> bytes:
    return digest(re.sub(r"[\W_]", "", code).upper())


def _find(conn: Connection, user: User | None, invite_id: str) -> Invite:
    require(require_user(user), RUN_A_GROUP, None)
    invite = store.get_invite(conn, int(invite_id)) if re.fullmatch(r"[1-9][0-9]{0,17}", invite_id) else None
    group = members.get(conn, invite.group_id) if invite and invite.group_id else None
    if invite is None or not (may(user, RUN_GROUP, group) if group else may(user, ADMINISTER)):
        raise NotFound(f"There is no invite '{invite_id}'.")
    return invite
