"""Invite codes, with which people sign themselves up as players."""

import re
import secrets
from dataclasses import dataclass
from datetime import datetime

from eights_service.model.errors import Forbidden, Invalid, NotFound
from eights_service.model.paging import Page, Paging
from eights_service.model.users import PLAYER, User
from eights_service.operations.access import require_admin
from eights_service.operations.accounts.users import Credentials, digest, enrol
from eights_service.operations.context import Context
from eights_service.store import invites as store
from eights_service.store.database import Connection
from eights_service.store.invites import Invite as Invite

DEFAULT_USES = 1000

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
) -> NewInvite:
    require_admin(user)
    code = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(_GROUP_LENGTH)) for _ in range(_GROUPS))
    with ctx.db.transaction() as conn:
        invite = store.add_invite(conn, _digest(code), note, max_uses, expires_at)
        if invite.expired:
            raise Invalid({"expires_at": "This time has passed."})
    return NewInvite(invite, code)


def list_invites(ctx: Context, user: User | None, paging: Paging) -> Page[Invite]:
    require_admin(user)
    with ctx.db.connection() as conn:
        return paging.page(store.list_invites(conn, paging), lambda invite: invite.id)


def get_invite(ctx: Context, user: User | None, invite_id: str) -> Invite:
    require_admin(user)
    with ctx.db.connection() as conn:
        return _find(conn, invite_id)


def withdraw_invite(ctx: Context, user: User | None, invite_id: str) -> None:
    """Those who signed up with it stay."""
    require_admin(user)
    with ctx.db.transaction() as conn:
        store.delete_invite(conn, _find(conn, invite_id).id)


def sign_up(ctx: Context, code: str, name: str) -> Credentials:
    with ctx.db.transaction() as conn:
        invite = store.lock_by_code(conn, _digest(code))
        if invite is None:
            raise Forbidden("This invite code is not known here. Check it with the organiser.", field="code")
        if invite.expired:
            raise Forbidden("This invite code has expired. Ask the organiser for a new one.", field="code")
        if invite.uses >= invite.max_uses:
            raise Forbidden("This invite code is used up. Ask the organiser for a new one.", field="code")
        store.count_use(conn, invite.id)
        return enrol(conn, name, PLAYER)


def _digest(code: str) -> bytes:
    return digest(re.sub(r"[\W_]", "", code).upper())


def _find(conn: Connection, invite_id: str) -> Invite:
    invite = store.get_invite(conn, int(invite_id)) if re.fullmatch(r"[1-9][0-9]{0,17}", invite_id) else None
    if invite is None:
        raise NotFound(f"There is no invite '{invite_id}'.")
    return invite
