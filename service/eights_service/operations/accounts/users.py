"""Who is calling, and the care of accounts by admins, by a group's staff and by their own users."""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from eights_service.model.errors import Conflict, Forbidden, NotFound, Unauthorized
from eights_service.model.identities import Identity
from eights_service.model.names import name_key, random_word
from eights_service.model.paging import Page, Paging
from eights_service.model.users import PLAYER, User
from eights_service.operations.access import (
    ADMINISTER,
    RUN_A_GROUP,
    TAKE_OVER,
    gains_rights,
    may,
    require,
    require_admin,
    require_user,
)
from eights_service.operations.accounts.exposure import note_emails_set, note_tokens_shown
from eights_service.operations.context import Context
from eights_service.store import exposure, groups, links
from eights_service.store import users as store
from eights_service.store.database import Connection

ADMIN_NAME = "admin"
_TOKEN_BYTES = 20


@dataclass(frozen=True, slots=True)
class Credentials:
    """A user with their token, which is known only at the moment it is made."""

    user: User
    token: str


class Names:
    """Hands out names that nobody has, while all users are locked."""

    def __init__(self, conn: Connection) -> None:
        self._taken = store.name_keys(conn)
        self._numbers: dict[str, count[int]] = {}

    def take(self, name: str) -> str:
        """The name itself, or else "name (2)" and so on."""
        numbers, free = self._numbers.setdefault(name_key(name), count(2)), name
        while name_key(free) in self._taken:
            free = f"{name} ({next(numbers)})"
        self._taken.add(name_key(free))
        return free

    def new_user(self, person: Identity, role: str, *, private: bool) -> User:
        """An account to be enrolled. A namesake known only by email has it in a name that no player sees."""
        name, shown = self.take(person.name), None
        if private:
            shown = self.take(f"Player {random_word(5)}")
        elif name != person.name and person.email and not person.ids:
            name, shown = self.take(f"{person.name} ({person.email})"), name
        return User(0, name, role, person.email, ids=person.ids, private=private, display_name=shown)


def new_token() -> str:
    return token_from(secrets.token_bytes(_TOKEN_BYTES))


def token_from(secret: bytes) -> str:
    # The prefix keeps a spreadsheet from reading a token as a number, and lets a scanner spot a leaked one.
    return f"eights_{secret[:_TOKEN_BYTES].hex()}"


def digest(secret: str) -> bytes:
    """What is stored of a token or a code. They are random, so a fast hash is enough."""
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
    added = [] if store.is_shown_as(conn, name, but=0) else enrol_all(conn, [User(0, name, role, email)])
    if not added:
        raise Conflict(f"The name '{name}' is taken.", field="name")
    return added[0]


def enrol_all(conn: Connection, users: Sequence[User]) -> list[Credentials]:
    """Leaves out any whose name is taken."""
    tokens = {user.name: new_token() for user in users}
    added = store.add_users(conn, users, [digest(tokens[user.name]) for user in users])
    return [Credentials(user, tokens[user.name]) for user in added]


def issue_token(conn: Connection, user: User) -> Credentials:
    """Replace a user's token, inside the caller's transaction. Their unused links go with the old one."""
    token = new_token()
    store.set_token(conn, user.id, digest(token))
    links.withdraw_all(conn, user.id)
    return Credentials(user, token)


def end_tokens_known_to_others(conn: Connection, promoted_ids: Sequence[int]) -> None:
    """For those who have been promoted, where staff who may hold their token may no longer act for them."""
    shown = {
        user_id: each.token_shown_to
        for user_id, each in exposure.of_users(conn, promoted_ids).items()
        if each.token_shown_to
    }
    people, reach = store.by_ids(conn, [*shown, *shown.values()]), groups.reach_of(conn, list(shown))
    for user_id, staff_id in shown.items():
        if not may(people.get(staff_id), TAKE_OVER, reach[user_id]):
            issue_token(conn, people[user_id])
            exposure.note_token_shown(conn, [user_id], None)
            links.forget_use(conn, user_id)


def create_user(
    ctx: Context, user: User | None, name: str, role: str = PLAYER, email: str | None = None
) -> Credentials:
    require_admin(user)
    with ctx.db.transaction() as conn:
        _require_free_email(conn, email)
        return enrol(conn, name, role, email)


def list_users(ctx: Context, user: User | None, paging: Paging) -> Page[User]:
    require_admin(user)
    with ctx.db.connection() as conn:
        return paging.page(store.list_users(conn, paging), lambda listed: listed.id)


def get_user(ctx: Context, user: User | None, name: str) -> User:
    with ctx.db.connection() as conn:
        return find_to_take_over(conn, require_admin(user), name)


def change_user(ctx: Context, user: User | None, user_name: str, **changes: Any) -> User:
    """Takes `name`, `email`, `ids` and `display_name`; and from an admin `role`, `disabled` and `private`."""
    caller = require_user(user)
    require(caller, ADMINISTER if changes.keys() & {"role", "disabled", "private"} else RUN_A_GROUP, None)
    with ctx.db.transaction() as conn:
        store.hold_all_users(conn)
        before = find_to_take_over(conn, caller, user_name)
        after = change_account(conn, caller, before, changes)
        if changes.keys() & {"email", "ids"}:
            groups.follow_account(conn, before, after)
        return after


def choose_display_name(ctx: Context, user: User | None, display_name: str) -> User:
    caller = require_user(user)
    with ctx.db.transaction() as conn:
        store.hold_all_users(conn)
        account = store.get(conn, caller.id) or caller
        changed = change_account(conn, caller, account, {"display_name": display_name})
        return replace(changed, memberships=caller.memberships)


def renew_token(ctx: Context, user: User | None, name: str | None = None) -> Credentials:
    """Replace the caller's own token, or a named user's. The old one stops working at once."""
    caller = require_user(user)
    with ctx.db.transaction() as conn:
        owner = caller if name is None else find_to_take_over(conn, caller, name)
        note_tokens_shown(conn, [owner.id], caller)
        return issue_token(conn, owner)


def find_to_take_over(conn: Connection, caller: User, name: str) -> User:
    """Only an admin learns whether an account that is not theirs to act as exists."""
    require(caller, RUN_A_GROUP, None)
    found = store.find_by_name(conn, name)
    if found is None:
        if may(caller, ADMINISTER):
            raise NotFound(f"There is no user named '{name}'.")
        raise Forbidden(TAKE_OVER.refusal)
    require(caller, TAKE_OVER, groups.reach_of(conn, [found.id])[found.id])
    return found


def change_account(conn: Connection, caller: User, before: User, changes: Mapping[str, Any]) -> User:
    """For a caller who may, while all users are locked."""
    after = replace(before, **changes)
    if after.id == caller.id and (after.disabled or after.role != before.role):
        raise Conflict("You can't disable or demote yourself; another admin can.")
    if name_key(after.name) != name_key(before.name):
        if name_key(before.name) == ADMIN_NAME:
            raise Conflict(f"The server's own user keeps the name '{ADMIN_NAME}'.", field="name")
        if store.find_by_name(conn, after.name) or store.is_shown_as(conn, after.name, but=after.id):
            raise Conflict(f"The name '{after.name}' is taken. For a namesake add (2).", field="name")
    if after.private and after.display_name is None:
        after = replace(after, display_name=f"Player {random_word(7)}")
    if after.display_name != before.display_name and store.is_shown_as(conn, after.shown_name, but=after.id):
        raise Conflict(f"Someone else is shown as '{after.shown_name}'.", field="display_name")
    if after.email != before.email:
        _require_free_email(conn, after.email, but=after.id)
    save_account(conn, caller, before, after)
    if gains_rights(before, after):
        end_tokens_known_to_others(conn, [after.id])
    elif "email" in changes and may(caller, ADMINISTER):
        # By sending the same email again an admin vouches for it.
        note_emails_set(conn, [after.id], caller)
    return after


def _require_free_email(conn: Connection, email: str | None, but: int | None = None) -> None:
    if email and any(each.id != but for each in store.find_by_email(conn, email)):
        raise Conflict("Another account has this email.", field="email")


def save_account(conn: Connection, caller: User, before: User, after: User) -> None:
    store.save_user(conn, after)
    if after.email != before.email:
        note_emails_set(conn, [after.id], caller)
    if before.email and after.email != before.email:
        # One may have gone to the wrong address.
        links.withdraw_all(conn, after.id)
    if (after.name, after.display_name) != (before.name, before.display_name):
        store.outdate_standings(conn, [after.id])
