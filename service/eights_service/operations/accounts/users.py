"""Who is calling, what they may do, and an admin's care of users."""

import hashlib
import secrets
from dataclasses import dataclass, replace

from eights_service.model.errors import Conflict, NotFound, Unauthorized
from eights_service.model.paging import Page, Paging
from eights_service.model.users import PLAYER, User
from eights_service.operations.access import require_admin, require_user
from eights_service.operations.context import Context
from eights_service.store import users as store
from eights_service.store.database import Connection


@dataclass(frozen=True, slots=True)
class Credentials:
    """A user with their token, which is known only at the moment it is made."""

    user: User
    token: str


def new_token() -> str:
    # The prefix keeps a spreadsheet from reading a token as a number, and lets a scanner spot a leaked one.
    return f"eights_{secrets.token_hex(20)}"


def digest(secret: str) -> bytes:
    """What is stored of a token or an invite code. They are random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).digest()


def authenticate(ctx: Context, token: str) -> User:
    """The token's user. Raises Unauthorized."""
    with ctx.db.connection() as conn:
        user = store.find_by_token(conn, digest(token.strip()))
    if user is None:
        raise Unauthorized(
            "This token is not known here. It may have been replaced; an admin can make a new one.",
            field="token",
        )
    if user.disabled:
        raise Unauthorized("This token's user is disabled.", field="token")
    return user


def enrol(conn: Connection, name: str, role: str, email: str | None = None) -> Credentials:
    """Add a user with a new token, inside the caller's transaction."""
    token = new_token()
    added = store.add_user(conn, name, role, email, digest(token))
    if added is None:
        raise Conflict(f"The name '{name}' is taken.", field="name")
    return Credentials(added, token)


def issue_token(conn: Connection, user: User) -> Credentials:
    """Replace a user's token, inside the caller's transaction."""
    token = new_token()
    store.set_token(conn, user.id, digest(token))
    return Credentials(user, token)


def create_user(
    ctx: Context, user: User | None, name: str, role: str = PLAYER, email: str | None = None
) -> Credentials:
    require_admin(user)
    with ctx.db.transaction() as conn:
        return enrol(conn, name, role, email)


def list_users(ctx: Context, user: User | None, paging: Paging) -> Page[User]:
    require_admin(user)
    with ctx.db.connection() as conn:
        return paging.page(store.list_users(conn, paging), lambda listed: listed.id)


def get_user(ctx: Context, user: User | None, name: str) -> User:
    require_admin(user)
    with ctx.db.connection() as conn:
        return _named(conn, name)


def change_user(
    ctx: Context, user: User | None, name: str, *, role: str | None = None, disabled: bool | None = None
) -> User:
    admin = require_admin(user)
    with ctx.db.transaction() as conn:
        store.lock_user(conn, _named(conn, name).id)
        before = _named(conn, name)
        after = replace(
            before, role=role or before.role, disabled=before.disabled if disabled is None else disabled
        )
        if after.id == admin.id and (after.disabled or not after.is_admin):
            raise Conflict("You can't disable or demote yourself; another admin can.")
        store.save_user(conn, after)
    return after


def renew_token(ctx: Context, user: User | None, name: str | None = None) -> Credentials:
    """Replace the caller's own token or, for an admin, a named user's. The old one stops working at once."""
    caller = require_user(user) if name is None else require_admin(user)
    with ctx.db.transaction() as conn:
        return issue_token(conn, caller if name is None else _named(conn, name))


def _named(conn: Connection, name: str) -> User:
    found = store.find_by_name(conn, name)
    if found is None:
        raise NotFound(f"There is no user named '{name}'.")
    return found
